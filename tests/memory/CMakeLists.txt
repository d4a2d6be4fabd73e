foreach(topic memory crossbar master)
  hwkit_unit_test(memory_${topic} hwkit test_${topic}.c mover.c ../engine/fixture.c)
endforeach()

# Each design checks itself, and its timed level must make the same bursts as its RTL.
file(GLOB designs CONFIGURE_DEPENDS designs/*.c)
foreach(design IN LISTS designs)
  cmake_path(GET design STEM name)
  add_executable(memory_design_${name} ${design})
  target_link_libraries(memory_design_${name} PRIVATE hwkit)
  add_dependencies(unit_tests memory_design_${name})
  add_test(NAME memory.${name}.model COMMAND memory_design_${name})
  set_tests_properties(memory.${name}.model PROPERTIES LABELS unit)
  add_test(NAME memory.${name}.levels
           COMMAND ${PROJECT_SOURCE_DIR}/tests/components/levels.sh $<TARGET_FILE:hwkit_cli> ${design})
endforeach()

foreach(word uint8_t __uint128_t)
  add_test(NAME memory.copy.${word} COMMAND hwkit_cli cosim --timed -DWORD=${word}
           ${CMAKE_CURRENT_SOURCE_DIR}/designs/copy.c)
endforeach()

file(STRINGS damage.sh cases REGEX "^[a-z_]+\\)$")
foreach(case IN LISTS cases)
  string(REPLACE ")" "" case ${case})
  add_test(NAME memory.damage.${case}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/damage.sh $<TARGET_FILE:hwkit_cli> ${case})
endforeach()
