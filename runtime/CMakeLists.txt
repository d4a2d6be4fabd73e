# The library that testbenches link. It needs only libc.
file(GLOB sources CONFIGURE_DEPENDS sim/*.c sim/*.S hw/*.c cosim/*.c data/*.c)
add_library(hwkit STATIC ${sources})
add_library(hwkit::hwkit ALIAS hwkit)
set_target_properties(hwkit PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(hwkit PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(hwkit PRIVATE _GNU_SOURCE HWKIT_RUNTIME)
target_compile_options(hwkit PRIVATE -fno-semantic-interposition)
# Pairing the pointers of a list into vectors slows the engine down, and so do its short functions
# when they straddle cache lines.
file(GLOB engine_sources CONFIGURE_DEPENDS sim/*.c)
set_source_files_properties(${engine_sources} PROPERTIES COMPILE_OPTIONS
                            "-fno-tree-slp-vectorize;-falign-functions=64;-falign-loops=32")
# It defines hooks that AddressSanitizer declares for itself.
set_source_files_properties(cosim/function_hooks.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)

# The first three give a kernel the meaning that its hardware has. The last makes a large stack
# frame touch the guard below a process's stack instead of leaping over it.
target_compile_options(hwkit PUBLIC -fwrapv -fno-strict-aliasing -ffp-contract=off
                       -fstack-clash-protection)

# A checkpoint learns the fields of a user's structs from the first, and knows its program by the
# second.
target_compile_options(hwkit INTERFACE -g)
target_link_options(hwkit INTERFACE LINKER:--build-id)

# Kernels get these functions from hw/kernel_math.c, so the compiler must not supply its own.
foreach(function sin cos exp log fmin fmax)
  target_compile_options(hwkit PUBLIC -fno-builtin-${function} -fno-builtin-${function}f)
endforeach()
target_link_options(hwkit INTERFACE LINKER:-u,hw_kernel_math)
target_link_libraries(hwkit INTERFACE -lm) # plain `m` could be one of the user's targets

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()

add_subdirectory(system)
