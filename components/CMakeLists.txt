set(HWKIT_TEST_ENVIRONMENT HWKIT_CACHE=${PROJECT_BINARY_DIR}/cache)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  if(sources)
    hwkit_add_component(${name} SOURCES ${sources} INCLUDE_DIRECTORIES .)
  endif()
endforeach()
