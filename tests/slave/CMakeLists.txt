add_executable(write_top write_top.c)
target_link_libraries(write_top PRIVATE hwkit_extractor)
hwkit_case_tests(slave check $<TARGET_FILE:write_top>)
