hwkit_unit_test(fixed hwkit test_fixed.c)
hwkit_unit_test(vectors hwkit test_vectors.c)

add_test(NAME library.rates COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rates.sh)
set_tests_properties(library.rates PROPERTIES LABELS cosim TIMEOUT 600 ENVIRONMENT
                     "HWKIT=$<TARGET_FILE:hwkit_cli>;HWKIT_CACHE=${PROJECT_BINARY_DIR}/cache")
