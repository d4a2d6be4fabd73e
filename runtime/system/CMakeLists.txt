# The RISC-V host. It is a library of its own so that only a testbench that uses it needs libelf.
find_library(HWKIT_LIBELF elf)
find_path(HWKIT_LIBELF_INCLUDE gelf.h)
if(NOT HWKIT_LIBELF OR NOT HWKIT_LIBELF_INCLUDE)
  message(STATUS "Leaving out the RISC-V host, which needs libelf (Debian: libelf-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c cpu/*.c devices/*.c gdb/*.c linux/*.c)
add_library(hwkit_system STATIC ${sources})
add_library(hwkit::system ALIAS hwkit_system)
set_target_properties(hwkit_system PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME system)
target_include_directories(hwkit_system PRIVATE .. ${HWKIT_LIBELF_INCLUDE})
target_compile_definitions(hwkit_system PRIVATE _GNU_SOURCE HWKIT_RUNTIME)
target_compile_options(hwkit_system PRIVATE -fno-semantic-interposition)
target_link_libraries(hwkit_system PUBLIC hwkit
                      PRIVATE $<BUILD_INTERFACE:${HWKIT_LIBELF}> $<INSTALL_INTERFACE:elf>)
# It only combines steps that cpu/integer.c has under the sanitizers, and would take minutes.
set_source_files_properties(cpu/pairs.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-g0")

add_executable(hwkit_run run/main.c)
set_target_properties(hwkit_run PROPERTIES OUTPUT_NAME hwkit-run EXPORT_NAME run)
target_include_directories(hwkit_run PRIVATE ..)
target_compile_definitions(hwkit_run PRIVATE _GNU_SOURCE)
target_link_libraries(hwkit_run PRIVATE hwkit_system)

# What bare-metal programs are built with.
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/guest guest/[a-z]*)
foreach(file IN LISTS shipped)
  configure_file(guest/${file} ${PROJECT_BINARY_DIR}/share/hwkit/riscv/${file} COPYONLY)
endforeach()
