foreach(topic ending registers streams)
  hwkit_unit_test(components_${topic} hwkit test_${topic}.c blocks.c ../engine/fixture.c)
endforeach()
hwkit_unit_test(components_layout hwkit test_layout.c)

# Each design checks itself, at the model level as a user's own build would run it.
file(GLOB designs CONFIGURE_DEPENDS designs/*.c)
foreach(design IN LISTS designs)
  cmake_path(GET design STEM name)
  add_executable(design_${name} ${design})
  target_link_libraries(design_${name} PRIVATE hwkit)
  add_dependencies(unit_tests design_${name})
  add_test(NAME components.${name}.model COMMAND design_${name})
  set_tests_properties(components.${name}.model PROPERTIES LABELS unit
                       FAIL_REGULAR_EXPRESSION "warning")
endforeach()

file(STRINGS damage.sh cases REGEX "^[a-z_]+\\)$")
foreach(case IN LISTS cases)
  string(REPLACE ")" "" case ${case})
  add_test(NAME components.damage.${case}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/damage.sh $<TARGET_FILE:hwkit_cli> ${case})
endforeach()

function(compare_levels directory name)
  add_test(NAME components.${name}.levels COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/levels.sh
           $<TARGET_FILE:hwkit_cli> ${directory}/${name}.c ${ARGN})
endfunction()
compare_levels(${PROJECT_SOURCE_DIR}/components/affine affine)
compare_levels(${PROJECT_SOURCE_DIR}/components/fir fir)
compare_levels(${PROJECT_SOURCE_DIR}/components/peak_power peak_power power)
compare_levels(${CMAKE_CURRENT_SOURCE_DIR}/designs control)
compare_levels(${CMAKE_CURRENT_SOURCE_DIR}/designs feedback client)
compare_levels(${CMAKE_CURRENT_SOURCE_DIR}/designs polling first)
compare_levels(${CMAKE_CURRENT_SOURCE_DIR}/designs scale)

add_test(NAME components.profile COMMAND hwkit_cli sim ${CMAKE_CURRENT_SOURCE_DIR}/designs/uneven.c
         --level timed --profile -)
set_tests_properties(components.profile PROPERTIES PASS_REGULAR_EXPRESSION
  "fast +timed +[0-9]+ +[0-9].[0-9]% +0.0% +9[0-9].[0-9]%.*fast.out +200 +0.0[0-9]+ +[0-9]+  4 of 4.*\
bottleneck: slow, busy in (99.[0-9]|100.0)% of its cycles, mostly in the loop at [^\n]*uneven.c:1[0-9]")
