set(HWKIT_LLVM_VERSION 19 CACHE STRING "Major version of clang and LLVM, 19 or later")
find_program(HWKIT_LLVM_CONFIG llvm-config-${HWKIT_LLVM_VERSION} REQUIRED)
foreach(query bindir includedir libdir)
  execute_process(COMMAND ${HWKIT_LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(HWKIT_LIBCLANG clang PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(HWKIT_LIBLLVM LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EXTRACTOR_LIBS REQUIRED IMPORTED_TARGET glib-2.0 jansson gmp)

file(GLOB sources CONFIGURE_DEPENDS base/*.c source/*.c lower/*.c ir/*.c opt/*.c schedule/*.c
     emit/*.c synth/*.c cli/*.c foreign/*.c trace/*.c report/*.c regress/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(hwkit_extractor STATIC ${sources} ../runtime/hw/regmap.c)
target_include_directories(hwkit_extractor PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(hwkit_extractor SYSTEM PRIVATE ${llvm_includedir})
target_compile_definitions(hwkit_extractor PUBLIC HWKIT_CLANG="${llvm_bindir}/clang"
                           HWKIT_LLVM_VERSION="${HWKIT_LLVM_VERSION}" HWKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(hwkit_extractor PUBLIC PkgConfig::EXTRACTOR_LIBS ${HWKIT_LIBCLANG}
                      ${HWKIT_LIBLLVM} m)
add_subdirectory(operators)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/cli/compile.c)
add_executable(hwkit_cli cli/main.c)
add_executable(hwkit::cli ALIAS hwkit_cli)
set_target_properties(hwkit_cli PROPERTIES OUTPUT_NAME hwkit)
target_link_libraries(hwkit_cli PRIVATE hwkit_extractor)
add_dependencies(hwkit_cli hwkit hwkit_operators)
endif()

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/source/share
     source/share/*)
foreach(file IN LISTS shipped)
  configure_file(source/share/${file} ${PROJECT_BINARY_DIR}/share/hwkit/${file} COPYONLY)
endforeach()
configure_file(emit/master.v ${PROJECT_BINARY_DIR}/share/hwkit/master.v COPYONLY)
configure_file(lower/library/library.c ${PROJECT_BINARY_DIR}/share/hwkit/library.c COPYONLY)
