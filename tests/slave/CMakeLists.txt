add_executable(write_top write_top.c)
target_link_libraries(write_top PRIVATE hwkit_extractor)
foreach(check behaviour lint block_ram)
  add_test(NAME slave_${check}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:write_top> ${check})
endforeach()
