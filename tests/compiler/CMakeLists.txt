hwkit_unit_test(passes hwkit_extractor passes_test.c)
