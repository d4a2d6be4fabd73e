foreach(topic checkpoint clock hardware state)
  hwkit_unit_test(power_${topic} hwkit test_${topic}.c ../components/blocks.c ../engine/fixture.c)
endforeach()
hwkit_unit_test(power_steady hwkit test_steady.c ../engine/fixture.c)

# As a unit test too, so that the sanitizers see processes dropped in mid-run.
add_executable(power_storm storm.c)
target_link_libraries(power_storm PRIVATE hwkit)
add_dependencies(unit_tests power_storm)
add_test(NAME power.storm.model COMMAND power_storm)
set_tests_properties(power.storm.model PROPERTIES LABELS unit)

add_test(NAME power.example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example.sh $<TARGET_FILE:dvfs>)
hwkit_script_test(power.storm storm)

# The example's fastest point is 10 ns, which it asks for in mid-run.
add_test(NAME power.too_fast COMMAND hwkit_cli sim ${PROJECT_SOURCE_DIR}/examples/dvfs.c
         --level timed --clock 20)
set_tests_properties(power.too_fast PROPERTIES PASS_REGULAR_EXPRESSION
  "at 2 us: checksum is clocked too fast: the period of clk is 10 ns, and it was built for a --clock of 20 ns")

# What a power-off loses depends on the level's timing, so each level is restored only at itself.
foreach(level model timed rtl)
  hwkit_script_test(power.checkpoint.${level} ../checkpoint/resume ${level} ${CMAKE_CURRENT_SOURCE_DIR}/naps.c)
  set_tests_properties(power.checkpoint.${level} PROPERTIES LABELS checkpoint)
  set_property(TEST power.checkpoint.${level} APPEND PROPERTY ENVIRONMENT STOPS=6)
endforeach()
