# All that needs neither libclang nor LLVM.
file(GLOB sources CONFIGURE_DEPENDS base/*.c ir/*.c opt/*.c schedule/*.c emit/*.c synth/*.c cli/*.c
     foreign/*.c trace/*.c report/*.c regress/*.c)
add_library(hwkit_core OBJECT ${sources} ../runtime/hw/regmap.c ../runtime/sim/time_text.c)
target_include_directories(hwkit_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hwkit_core PUBLIC HWKIT_CLANG="${llvm_clang}"
                           HWKIT_LLVM_VERSION="${HWKIT_LLVM_VERSION}" HWKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(hwkit_core PUBLIC PkgConfig::HWKIT_GLIB PkgConfig::HWKIT_JANSSON
                      PkgConfig::HWKIT_GMP m)

file(GLOB sources CONFIGURE_DEPENDS source/*.c lower/*.c)
add_library(hwkit_front_objects OBJECT ${sources})
set_target_properties(hwkit_front_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(hwkit_front_objects SYSTEM PRIVATE ${llvm_includedir})
target_link_libraries(hwkit_front_objects PUBLIC hwkit_core ${llvm_libclang} ${llvm_library})

# The program opens these two folders as a module (front_end.c), which finds the rest in the program.
add_library(hwkit_front_end MODULE)
set_target_properties(hwkit_front_end PROPERTIES OUTPUT_NAME front_end PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hwkit)
target_link_options(hwkit_front_end PRIVATE LINKER:-Bsymbolic)
target_link_libraries(hwkit_front_end PRIVATE hwkit_front_objects)

add_executable(hwkit_cli main.c front_end.c)
add_executable(hwkit::cli ALIAS hwkit_cli)
set_target_properties(hwkit_cli PROPERTIES OUTPUT_NAME hwkit EXPORT_NAME cli)
target_link_options(hwkit_cli PRIVATE LINKER:--export-dynamic)
target_link_libraries(hwkit_cli PRIVATE hwkit_core ${CMAKE_DL_LIBS})
add_dependencies(hwkit_cli hwkit hwkit_run hwkit_front_end hwkit_operators)

# Both halves in one, for tests.
add_library(hwkit_extractor STATIC EXCLUDE_FROM_ALL)
target_link_libraries(hwkit_extractor PUBLIC hwkit_core hwkit_front_objects)
add_subdirectory(operators)

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/source/share
     source/share/*)
foreach(file IN LISTS shipped)
  configure_file(source/share/${file} ${PROJECT_BINARY_DIR}/share/hwkit/${file} COPYONLY)
endforeach()
configure_file(emit/master.v ${PROJECT_BINARY_DIR}/share/hwkit/master.v COPYONLY)
configure_file(lower/library/library.c ${PROJECT_BINARY_DIR}/share/hwkit/library.c COPYONLY)
