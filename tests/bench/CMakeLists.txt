add_executable(bench_kernel bench_kernel.c)
target_link_libraries(bench_kernel PRIVATE hwkit)

foreach(case IN ITEMS
    "pingpong 10 10 145993966860" "pingpong 5000000 5000000 13207804059631194432"
    "prodcons 10 10 145993966836" "prodcons 5000000 5000000 13207804059750430400"
    "chain 10 25 544159330960" "chain 300000 300015 8781487929039915008"
    "timers 10 8545 730641555171678538" "timers 200 115492 8785873059700686429"
    "hold 10 8016 73330146968693842" "hold 5000 2572037 7712450136822629748")
  separate_arguments(case)
  list(POP_FRONT case workload n end_time checksum)
  add_test(NAME bench.${workload}.${n} COMMAND bench_kernel ${workload} ${n})
  set_tests_properties(bench.${workload}.${n} PROPERTIES
                       PASS_REGULAR_EXPRESSION "^end_time=${end_time} checksum=${checksum}\n$")
endforeach()
