add_executable(fuzz fuzz.c trial.c csmith.c loops.c streams.c expressions.c statements.c
               stencils.c)
target_link_libraries(fuzz PRIVATE hwkit_extractor)

function(fuzz_slice name)
  add_test(NAME fuzz_${name} COMMAND fuzz ${ARGN})
endfunction()
fuzz_slice(csmith csmith --count 96)
fuzz_slice(csmith_large csmith-large --count 6)
fuzz_slice(loops loops --count 80 -- --timed)
fuzz_slice(loops_ice40 loops --seed 1001 --count 30 -- --device ice40 --clock 12)
fuzz_slice(buses buses --count 16 -- --timed)
fuzz_slice(streams streams --count 16)

# A reduced failure's first line holds the options that it needs: `// cosim: --top kernel`.
file(GLOB regressions CONFIGURE_DEPENDS regressions/*.c)
foreach(source IN LISTS regressions)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} line LIMIT_COUNT 1)
  string(REGEX REPLACE "^// cosim:" "" line "${line}")
  separate_arguments(options UNIX_COMMAND "${line}")
  add_test(NAME fuzz_regression_${name}
           COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hwkit cosim ${source} ${options})
  set_tests_properties(fuzz_regression_${name} PROPERTIES ENVIRONMENT HWKIT_OPT=0)
endforeach()
