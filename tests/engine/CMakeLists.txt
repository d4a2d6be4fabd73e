foreach(topic control event eventlog object order params process run stats store)
  hwkit_unit_test(engine_${topic} hwkit test_${topic}.c fixture.c)
endforeach()

hwkit_script_tests(watching)

set(expected "")
foreach(time RANGE 1 5)
  math(EXPR item "${time} - 1")
  string(APPEND expected "t=${time} producer produced item ${item}\n"
                         "t=${time} consumer consumed item ${item}\n")
endforeach()
add_test(NAME engine.example COMMAND producer_consumer)
set_tests_properties(engine.example PROPERTIES PASS_REGULAR_EXPRESSION "^${expected}$")

set(scenarios registers big_array chosen_size huge_array recursion threads crowd_recursion
    crowd_array)

add_executable(engine_stacks stacks.c)
target_link_libraries(engine_stacks PRIVATE hwkit)
target_compile_options(engine_stacks PRIVATE -g)
foreach(scenario IN LISTS scenarios ITEMS crowd_memory)
  add_test(NAME engine.stacks.${scenario} COMMAND engine_stacks ${scenario})
endforeach()

if(NOT HWKIT_STRICT)
  return()
endif()

# The backtrace reaches the process's start and stops there; going on delivers the fault.
add_test(NAME engine.gdb
         COMMAND gdb -nx -batch -ex run -ex backtrace -ex continue -ex continue
                 --args $<TARGET_FILE:engine_stacks> crash)
set_tests_properties(engine.gdb PROPERTIES FAIL_REGULAR_EXPRESSION "corrupt stack| in \\?\\?"
  PASS_REGULAR_EXPRESSION
  "#1 [^\n]* crashing_process .*sim_process_start \\(\\)\n\nProgram.*terminated with signal SIGSEGV")

# As users meet AddressSanitizer: in their testbench, with the library built without it.
add_executable(engine_stacks_asan stacks.c)
target_link_libraries(engine_stacks_asan PRIVATE hwkit -fsanitize=address)
target_compile_options(engine_stacks_asan PRIVATE -g -fsanitize=address)
foreach(scenario registers big_array huge_array recursion abandoned crash)
  add_test(NAME engine.asan.${scenario} COMMAND engine_stacks_asan ${scenario})
  set_tests_properties(engine.asan.${scenario} PROPERTIES FAIL_REGULAR_EXPRESSION "WARNING")
endforeach()
set_tests_properties(engine.asan.abandoned PROPERTIES ENVIRONMENT
                     ASAN_OPTIONS=detect_stack_use_after_return=1:quarantine_size_mb=1)
set_tests_properties(engine.asan.crash PROPERTIES PASS_REGULAR_EXPRESSION
                     "AddressSanitizer: SEGV.*#1 [^\n]* crashing_process ")

# qemu-user has no guard markers, so these also cover the stacks of kernels before Linux 6.13.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(runtime ${PROJECT_SOURCE_DIR}/runtime)
  get_target_property(runtime_sources hwkit SOURCES)
  get_target_property(runtime_options hwkit INTERFACE_COMPILE_OPTIONS)
  file(GLOB_RECURSE runtime_headers ${runtime}/*.h)
  set(cross_cc aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Werror ${runtime_options}
      -I${runtime}/include)
  foreach(source IN LISTS runtime_sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${runtime} OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER ${name} name)
    add_custom_command(OUTPUT ${name}.o DEPENDS ${source} ${runtime_headers} VERBATIM
                       COMMAND ${cross_cc} -D_GNU_SOURCE -I${runtime} -c ${source} -o ${name}.o)
    list(APPEND objects ${name}.o)
  endforeach()
  add_custom_command(OUTPUT hwkit_aarch64.a DEPENDS ${objects} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E rm -f hwkit_aarch64.a
                     COMMAND aarch64-linux-gnu-ar rcs hwkit_aarch64.a ${objects})
  foreach(source tests/engine/stacks.c components/fir/fir.c)
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT ${name}_aarch64 DEPENDS ${PROJECT_SOURCE_DIR}/${source} hwkit_aarch64.a
      COMMAND ${cross_cc} -static ${PROJECT_SOURCE_DIR}/${source} hwkit_aarch64.a -lm
              -o ${name}_aarch64 VERBATIM)
    list(APPEND programs ${name}_aarch64)
  endforeach()
  add_custom_target(engine_aarch64 ALL DEPENDS ${programs})
  foreach(scenario IN LISTS scenarios)
    add_test(NAME engine.aarch64.${scenario} COMMAND qemu-aarch64 stacks_aarch64 ${scenario})
  endforeach()
  add_test(NAME engine.aarch64.fir COMMAND qemu-aarch64 fir_aarch64)
endif()
