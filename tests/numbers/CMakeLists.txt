# The very bitcode that becomes hardware, compiled for the host.
set(bitcode ${PROJECT_BINARY_DIR}/share/hwkit/operators.bc)
add_custom_command(OUTPUT operators.o DEPENDS hwkit_operators ${bitcode} VERBATIM
                   COMMAND ${llvm_clang} -O1 -fPIC -c ${bitcode} -o operators.o)
add_executable(operators_test operators_test.c operators.o)
target_include_directories(operators_test PRIVATE ${PROJECT_SOURCE_DIR}/extractor)
target_compile_options(operators_test PRIVATE -fno-builtin -ffp-contract=off)
target_link_libraries(operators_test m)
add_test(NAME numbers/operators COMMAND operators_test 1000000)

add_executable(math_test math_test.c)
target_include_directories(math_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(math_test m)
add_test(NAME numbers/math COMMAND math_test 200000)

# As in a user's own build, and with libm first, where it would otherwise win.
add_executable(math_component math_component.c)
target_link_libraries(math_component m hwkit)
add_test(NAME numbers/math_model COMMAND math_component)
add_test(NAME numbers/math_rtl COMMAND hwkit_cli cosim ${CMAKE_CURRENT_SOURCE_DIR}/math_component.c)
foreach(bits 32 64)
  add_test(NAME numbers/operators_rtl_f${bits}
           COMMAND hwkit_cli cosim ${CMAKE_CURRENT_SOURCE_DIR}/operators_kernel.c --top kernel
                   -DBITS=${bits} -- 20000)
endforeach()

hwkit_unit_test(numbers_timing hwkit_extractor timing_test.c)
function(add_synth_test device clock dsps brams)
  add_test(NAME numbers/synth_${device}
           COMMAND ${CMAKE_COMMAND} -DHWKIT=$<TARGET_FILE:hwkit_cli> -DDEVICE=${device}
                   -DCLOCK=${clock} -DDSPS=${dsps} -DBRAMS=${brams}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/synth.cmake)
endfunction()
add_synth_test(xc7 10 1 1)
add_synth_test(ice40 20 0 4)
hwkit_script_tests(area)
