file(GLOB cases CONFIGURE_DEPENDS *.c)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME refuse.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:hwkit_cli> ${case})
  set_tests_properties(refuse.${name} PROPERTIES LABELS refuse)
endforeach()
