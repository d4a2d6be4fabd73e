if(HWKIT_STRICT)
  set(required REQUIRED)
endif()
find_library(HWKIT_CMOCKA cmocka ${required})

# A cmocka program, hwkit_unit_test(<name> <library> <source>...). `./run test` builds and runs these
# a second time, under AddressSanitizer and UndefinedBehaviorSanitizer.
add_custom_target(unit_tests)
function(hwkit_unit_test name library)
  if(HWKIT_CMOCKA)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE ${library} ${HWKIT_CMOCKA})
    add_dependencies(unit_tests test_${name})
    add_test(NAME unit.${name} COMMAND test_${name})
    set_tests_properties(unit.${name} PROPERTIES LABELS unit)
  endif()
endfunction()

# Each file in the suite's designs/ checks itself, at the model level as a user's own build would run
# it. Sets `designs` to their names.
function(hwkit_design_tests suite)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/designs designs/*.c)
  list(TRANSFORM names REPLACE "\\.c$" "")
  foreach(name IN LISTS names)
    add_executable(${suite}_design_${name} designs/${name}.c)
    target_link_libraries(${suite}_design_${name} PRIVATE hwkit)
    add_dependencies(unit_tests ${suite}_design_${name})
    add_test(NAME ${suite}.${name}.model COMMAND ${suite}_design_${name})
    set_tests_properties(${suite}.${name}.model PROPERTIES LABELS unit
                         FAIL_REGULAR_EXPRESSION "warning")
  endforeach()
  set(designs ${names} PARENT_SCOPE)
endfunction()

# Runs the suite's <script>.sh, which sources common.sh.
function(hwkit_script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS cosim TIMEOUT 600 ENVIRONMENT
                       "HWKIT=$<TARGET_FILE:hwkit_cli>;HWKIT_CACHE=${PROJECT_BINARY_DIR}/cache")
endfunction()

# Each function named test_* in the script is a test.
function(hwkit_script_tests script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sh)
  file(STRINGS ${script}.sh functions REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS functions)
    hwkit_script_test(${script}.${name} ${script} ${name})
  endforeach()
endfunction()

# Each `case` label of the script is a test, <prefix>.<label>. The script gets the label, and then any
# further arguments.
function(hwkit_case_tests prefix script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sh)
  file(STRINGS ${script}.sh cases REGEX "^[a-z_]+\\)$")
  list(TRANSFORM cases REPLACE "\\)" "")
  foreach(case IN LISTS cases)
    hwkit_script_test(${prefix}.${case} ${script} ${case} ${ARGN})
    if(case MATCHES checkpoint)
      set_property(TEST ${prefix}.${case} APPEND PROPERTY LABELS checkpoint)
    endif()
  endforeach()
endfunction()

if(HWKIT_STRICT)
  foreach(check format tidy layers symbols)
    add_test(NAME lint.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint ${check} ${PROJECT_BINARY_DIR})
    set_tests_properties(lint.${check} PROPERTIES LABELS lint)
  endforeach()
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
