hwkit_unit_test(checkpoint hwkit engine.c files.c hardware.c main.c)
if(TARGET test_checkpoint)
  target_compile_definitions(test_checkpoint PRIVATE _GNU_SOURCE
                             FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/version1/engine.checkpoint")
  set_property(TEST unit.checkpoint APPEND PROPERTY LABELS checkpoint)
endif()

function(resume_test name source levels)
  hwkit_script_test(checkpoint.${name} resume ${levels} ${source})
  set_tests_properties(checkpoint.${name} PROPERTIES LABELS checkpoint)
  set_property(TEST checkpoint.${name} APPEND PROPERTY ENVIRONMENT ${ARGN})
endfunction()

# The testbenches of the three examples have no safe points, so designs/examples.c drives those.
file(GLOB library CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/components/*/*.c)
list(FILTER library EXCLUDE REGEX "/(fir|affine|peak_power)\\.c$")
foreach(source IN LISTS library)
  cmake_path(GET source STEM name)
  resume_test(${name} ${source} "model timed rtl" STOPS=1)
endforeach()

foreach(name examples storage network pipelines)
  resume_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/designs/${name}.c "model timed rtl cosim" STOPS=2)
endforeach()
resume_test(eager ${CMAKE_CURRENT_SOURCE_DIR}/designs/eager.c "model timed rtl cosim" EXACT_ONLY=1 STOPS=2)

hwkit_script_test(checkpoint.command command)
hwkit_script_test(checkpoint.version1 version1)
set_tests_properties(checkpoint.command checkpoint.version1 PROPERTIES LABELS checkpoint)
if(NOT HWKIT_SANITIZE) # it links the library by hand
  hwkit_script_test(checkpoint.edits edits $<TARGET_FILE:hwkit>)
  set_tests_properties(checkpoint.edits PROPERTIES LABELS checkpoint)
endif()
