foreach(topic ending registers streams)
  hwkit_unit_test(components_${topic} hwkit test_${topic}.c blocks.c ../engine/fixture.c)
endforeach()
hwkit_unit_test(components_layout hwkit test_layout.c)

hwkit_design_tests(components)
hwkit_case_tests(components.damage damage)

function(compare_levels directory name)
  hwkit_script_test(components.${name}.levels levels ${directory}/${name}.c ${ARGN})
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
