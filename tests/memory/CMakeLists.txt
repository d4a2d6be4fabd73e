foreach(topic memory crossbar master)
  hwkit_unit_test(memory_${topic} hwkit test_${topic}.c mover.c ../engine/fixture.c)
endforeach()

# Each design's timed level must make the same bursts as its RTL.
hwkit_design_tests(memory)
# Its mailbox is polled for ever, so the run ends with one warning that the poller was stopped.
set_tests_properties(memory.system.model PROPERTIES FAIL_REGULAR_EXPRESSION "warning.*warning")
foreach(name IN LISTS designs)
  hwkit_script_test(memory.${name}.levels ../components/levels
                    ${CMAKE_CURRENT_SOURCE_DIR}/designs/${name}.c)
endforeach()

foreach(word uint8_t __uint128_t)
  add_test(NAME memory.copy.${word} COMMAND hwkit_cli cosim --timed -DWORD=${word}
           ${CMAKE_CURRENT_SOURCE_DIR}/designs/copy.c)
endforeach()

hwkit_case_tests(memory.damage damage)
hwkit_script_test(memory.error_responses error_responses)
