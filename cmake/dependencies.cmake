# What building the `hwkit` program needs. All that is missing is named at once, with its package.
set(HWKIT_LLVM_VERSION 19 CACHE STRING "Major version of clang and LLVM, 19 or later")
if(NOT HWKIT_LLVM_VERSION GREATER_EQUAL 19)
  message(FATAL_ERROR "hwkit needs LLVM 19 or later, and HWKIT_LLVM_VERSION is ${HWKIT_LLVM_VERSION}")
endif()

set(missing "")
macro(hwkit_need found what package)
  if(NOT ${found})
    string(APPEND missing "  ${what}: install the package ${package}\n")
  endif()
endmacro()

# None of this is cached, so a build tree follows a change of version.
find_program(HWKIT_LLVM_CONFIG NAMES llvm-config-${HWKIT_LLVM_VERSION} llvm-config NO_CACHE)
if(HWKIT_LLVM_CONFIG)
  foreach(query version bindir includedir libdir)
    execute_process(COMMAND ${HWKIT_LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
if(llvm_version MATCHES "^${HWKIT_LLVM_VERSION}\\.")
  find_program(llvm_clang clang PATHS ${llvm_bindir} NO_DEFAULT_PATH NO_CACHE)
  find_library(llvm_libclang clang PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE)
  find_library(llvm_library LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE)
endif()
hwkit_need(llvm_library "LLVM ${HWKIT_LLVM_VERSION}" llvm-${HWKIT_LLVM_VERSION}-dev)
hwkit_need(llvm_libclang libclang libclang-${HWKIT_LLVM_VERSION}-dev)
hwkit_need(llvm_clang clang clang-${HWKIT_LLVM_VERSION})

find_package(PkgConfig QUIET)
hwkit_need(PKG_CONFIG_FOUND pkg-config pkg-config)
pkg_check_modules(HWKIT_GLIB QUIET IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(HWKIT_JANSSON QUIET IMPORTED_TARGET jansson)
pkg_check_modules(HWKIT_GMP QUIET IMPORTED_TARGET gmp)
hwkit_need(HWKIT_GLIB_FOUND "GLib 2.74 or later" libglib2.0-dev)
hwkit_need(HWKIT_JANSSON_FOUND Jansson libjansson-dev)
hwkit_need(HWKIT_GMP_FOUND GMP libgmp-dev)
hwkit_need(HWKIT_LIBELF_INCLUDE libelf libelf-dev)

if(missing)
  message(FATAL_ERROR "hwkit cannot find:\n${missing}-DHWKIT_LLVM_VERSION=N picks a later LLVM, and "
                      "-DHWKIT_RUNTIME_ONLY=ON builds the runtime, which needs none of these.")
endif()
