hwkit_unit_test(fixed hwkit test_fixed.c)
hwkit_unit_test(vectors hwkit test_vectors.c)

hwkit_script_test(library.rates rates)
