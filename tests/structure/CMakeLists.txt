# Each design is co-simulated too, with the timed level held against the RTL.
hwkit_design_tests(structure)
foreach(name IN LISTS designs)
  hwkit_script_test(structure.${name}.cosim check ${name})
endforeach()

hwkit_case_tests(structure check)
