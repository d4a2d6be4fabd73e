# Each design checks itself: at the model level as a user's own build would run it, and then in
# co-simulation, with the timed level held against the RTL.
file(GLOB designs CONFIGURE_DEPENDS designs/*.c)
foreach(design IN LISTS designs)
  cmake_path(GET design STEM name)
  add_executable(structure_${name} ${design})
  target_link_libraries(structure_${name} PRIVATE hwkit)
  add_dependencies(unit_tests structure_${name})
  add_test(NAME structure.${name}.model COMMAND structure_${name})
  set_tests_properties(structure.${name}.model PROPERTIES LABELS unit
                       FAIL_REGULAR_EXPRESSION "warning")
  add_test(NAME structure.${name}.cosim
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:hwkit_cli> cosim ${name})
endforeach()

foreach(case mixed damage files connections tables)
  add_test(NAME structure.${case}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:hwkit_cli> ${case})
endforeach()
