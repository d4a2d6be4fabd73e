#!/usr/bin/env bash
# The ways to install hwkit, from the build tree that holds HWKIT.
source "$(dirname "$0")/project.sh"
build=${HWKIT%/bin/*}
fir=$root/components/fir/fir.c
prefix="$PWD/moved here"

install_and_move() {
    quietly cmake --install "$build" --prefix "$PWD/first place"
    mv "first place" "$prefix"
    HWKIT=$prefix/bin/hwkit
}

test_moved() {
    install_and_move
    use_installation "$prefix"
    ! grep -rIlF -e "$root/" -e "$build/" -e "first place" "$prefix" "my project" >out ||
        fail "these name the checkout, the build tree or the first prefix"
    expect 0 --version
    has out '^hwkit [0-9]+\.[0-9]+\.[0-9]+$'
}

test_prefix_with_quotes() {
    prefix=$PWD/'a "quoted" \name'
    install_and_move
    cp "$root"/tests/regress/inputs/gain.* .
    expect 0 cosim gain.c --rtl gain.sv --rtl-map gain.map
    expect 0 extract "$fir"
    same hls_out/fir/fir.v "$root/hls_out/fir/fir.v"
}

test_library() {
    install_and_move
    mkdir project
    sed 's|"\.\./|"|' "$root/components/tutorial/tutorial.c" >project/tuner.c
    cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(tuner LANGUAGES C)
find_package(hwkit REQUIRED)
hwkit_add_component(tuner SOURCES tuner.c INCLUDE_DIRECTORIES ${HWKIT_LIBRARY_DIR})
END
    quietly cmake -S project -B build -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build build
    has build/hls_out/tuner/tuner/tuner.v '^module tuner_filter\b'
    expect 0 check "$prefix"/share/doc/hwkit/examples/qpsk/*.c -I "$prefix/share/hwkit/components"
}

test_pkg_config() {
    install_and_move
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    # xargs undoes the quoting of the spaces.
    pkg-config --cflags --libs hwkit | quietly xargs cc "$root/examples/producer_consumer.c" -o model
    quietly ./model
    printf '#include <hwkit/hw_elf.h>\nint main(void) { return !!hw_elf_read("/", &(HwElfFault){0}); }\n' >elf.c
    pkg-config --cflags --libs hwkit-system | quietly xargs cc elf.c -o elf
    quietly ./elf
    [ "hwkit $(pkg-config --modversion hwkit)" = "$("$HWKIT" --version)" ] || fail "the versions differ"
}

test_man_page() {
    local command option
    groff -man -ww -Tascii -P-cbou -rLL=200n "$build/share/man/man1/hwkit.1" >page 2>err
    [ ! -s err ] || fail "groff has warnings"
    for command in $("$HWKIT" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        expect 0 "$command" --help
        sed -n "/^   hwkit $command /,/^   hwkit \|^[A-Z]/p" page >section
        has section "hwkit $command"
        for option in $(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' out | grep -v -e --help); do
            has section "^       (-., )?$option"
        done
    done
}

test_packages() {
    quietly cpack --config "$build/CPackConfig.cmake" -B packages
    dpkg-deb --field packages/hwkit_*.deb Depends >depends
    for package in 'clang-[0-9]+' 'libclang1-[0-9]+' 'libllvm[0-9]+' libglib2.0-0 libjansson4 \
        libgmp10 libelf-dev libc6-dev gcc 'g\+\+' verilator; do
        has depends "(^|, )$package(t64)?( |,|$)"
    done
    dpkg-deb --extract packages/hwkit_*.deb deb
    tar -xf packages/hwkit-*.tar.gz
    diff -r deb/usr hwkit-*/ >out || fail "the packages differ"
    HWKIT=$PWD/deb/usr/bin/hwkit expect 0 sim "$fir" --level timed
}

# Only configured, since building the program takes minutes.
test_fetched_leaves_the_parent_alone() {
    fetching_project outside SOURCE_DIR "\"$root\""
    quietly cmake -S outside -B build -G Ninja
    has build/CMakeCache.txt '^CMAKE_BUILD_TYPE:STRING=$'
    ninja -C build -t commands own >commands
    lacks commands ' -(W|O|f|std|DNDEBUG)'
    ninja -C build -t commands hwkit_cli >commands
    lacks commands pedantic
    ninja -C build -t targets all >targets
    lacks targets 'unit_tests|fir_extract|^package:'
    ctest --test-dir build -N >out
    has out '^Total Tests: 4$'
}

test_runtime_alone() {
    fetching_project outside SOURCE_DIR "\"$root\""
    quietly cmake -S outside -B build -DHWKIT_RUNTIME_ONLY=ON -DHWKIT_LLVM_VERSION=99 \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_C_FLAGS_RELEASE=-O0
    lacks build/CMakeCache.txt '^CMAKE_CXX_COMPILER'
    quietly cmake --build build --target model
    quietly build/model
}

test_missing_libraries_are_named() {
    ! PKG_CONFIG_LIBDIR=$PWD cmake -S "$root" -B build -DHWKIT_LLVM_VERSION=99 >out 2>err ||
        fail "it found LLVM 99"
    for package in llvm-99-dev libclang-99-dev clang-99 libglib2.0-dev libjansson-dev libgmp-dev; do
        has err "install the package $package"
    done
}

# without PROGRAM PACKAGE ARGUMENT...
without() {
    mv "bin/$1" .
    PATH=$PWD/bin "$HWKIT" "${@:3}" >out 2>err && fail "it ran without $1" || [ $? = 3 ] ||
        fail "the status without $1 is not 3"
    grep -qF "'$1'; install the package $2" err || fail "$2 is not named"
    mv "$1" bin/
}

test_missing_tools_are_named() {
    mkdir bin
    for program in gcc g++ as ld verilator_bin yosys berkeley-abc vcd2fst cmake make; do
        ln -s "$(command -v $program)" bin/$program
    done
    without gcc gcc sim "$fir"
    HWKIT_CACHE=$PWD/cache without as binutils sim "$fir"
    HWKIT_CACHE=$PWD/cache without ld binutils sim "$fir"
    without g++ g++ cosim "$fir"
    without verilator_bin verilator cosim "$fir"
    without vcd2fst gtkwave sim "$fir" --wave wave.fst
    without yosys yosys synth "$fir"
    without berkeley-abc berkeley-abc synth "$fir"
    expect 0 new project
    cd project
    mv ../bin .
    CMAKE_GENERATOR="Unix Makefiles" without make make regress
}

"test_$1"
