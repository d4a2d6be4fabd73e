#!/usr/bin/env bash
# What passes a limit of docs/limits.md is refused by name, in 2 GB. The limit on CPU time only ends
# a run that has failed to stop.
source "$(dirname "$0")/../common.sh"
ulimit -v 2000000 -t 60

# repeat COUNT TEXT, in which %d counts from 1, and @ is that count less one.
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        for (i = 1; i <= count; i++) { line = text; gsub("%d", i, line); gsub("@", i - 1, line); print line }
    }'
}

# refused PATTERN [COMMAND] and accepted take the source from standard input.
refused() {
    local top=(--top kernel)
    cat >k.c
    ! grep -q HW_COMPONENT k.c || top=()
    expect 2 "${2-check}" k.c "${top[@]}"
    has err "$1"
}

accepted() {
    cat >k.c
    expect 0 check k.c --top kernel
}

# component FIELDS ENTRIES
component() {
    echo "#include <hwkit/hwkit.h>
        typedef struct { HwComponent base; int result; $1 } Block;
        static void start(Block *self) { self->result = 1; }
        HW_COMPONENT(Block, HW_ON_START(start), HW_OUT(result), $2);"
}

test_file_sizes() {
    truncate -s 65M big.c big.map
    expect 2 check big.c
    has err "more than 64 MiB \[too-large\]"
    expect 2 sim big.c
    has err "more than 64 MiB \[too-large\]"

    local gain=$root/tests/regress/inputs/gain
    expect 2 cosim "$gain.c" --rtl "$gain.sv" --rtl-map big.map
    has err "at most 16 MiB"
    expect 2 cosim "$gain.c" --rtl big.map
    has err "more than 64 MiB \[too-large\]"
    repeat 20001 'tie pin%d = 1' >long.map
    expect 2 cosim "$gain.c" --rtl "$gain.sv" --rtl-map long.map
    has err "at most 20000 lines"
}

test_verilog_macros() {
    { echo '`define M0(x) x'; repeat 12 '`define M%d(x) `M@(x x x x x x x x x x x x x x x x)'; } >macros.v
    echo 'module gain; `M12(wire) endmodule' >>macros.v
    expect 2 cosim "$root/tests/regress/inputs/gain.c" --rtl macros.v
    has err "'macros.v' .* more than .*\[too-large\]"
}

test_line_endings_of_a_map() {
    local gain=$root/tests/regress/inputs/gain
    printf '\xef\xbb\xbfmodule gain_stage\r\n# a comment\rnonsense\r' >old.map
    expect 2 cosim "$gain.c" --rtl "$gain.sv" --rtl-map old.map
    has err '^old.map:3:1: error'
    has err '^ +3 \| nonsense$'
    [ "$(grep -c error: err)" = 1 ] || fail "a good line was refused"
}

test_vector_sizes() {
    echo '#include <hwkit/hwkit.h>
        int main(int argc, char **argv) {
            Simulation *sim = sim_new();
            size_t count;
            hw_vector_load(sim, argv[1], int, &count);
            printf("%zu\n", count);
            return sim_run(sim);
        }' >load.c
    truncate -s 513M big.bin
    truncate -s 64M large.bin
    ln -s /dev/zero endless.bin
    for file in big.bin endless.bin; do
        expect 1 sim load.c -- $file
        has err "larger than 512 MiB"
    done
    expect 0 sim load.c -- large.bin
    has out '^16777216$'
}

test_macros() {
    for command in check sim; do
        { echo "#define A0 $(printf '%0999d' 1)"; repeat 40 '#define A%d A@ A@'; echo A40; } |
            refused "expands to more than 64 MiB" $command
    done
    { echo '#define D(x) x x'; repeat 40 'D('; echo 1; repeat 40 ')'; } |
        refused "preprocessor use more than 1024 MiB"
    { echo '#define A0 1,1,1,1,'; repeat 19 '#define A%d A@ A@'; echo 'int table[] = {A19};'; } |
        refused "more than 4000000 tokens"
    { echo '#define A0 x++;'; repeat 18 '#define A%d A@ A@'; echo 'void kernel(int x) {A18}'; } |
        refused "more than 200000 statements"
}

test_nesting() {
    echo "#if $(printf '(%.0s' {1..100000})" | refused "\[too-deep\]"
    echo '#include "k.c"' | refused "nested too deeply"
    { echo 'int kernel(int x) { return'; repeat 300 '('; echo x; repeat 300 ')'; echo ';}'; } |
        refused "nesting level exceeded"
    { echo 'int kernel(int x) { return x'; repeat 3000 '+ x'; echo ';}'; } | refused "\[too-deep\]"
    { echo 'int kernel(int x) {'; repeat 257 'for (int i%d = 0; i%d < x; i%d++)'; echo 'x--; return x; }'; } |
        refused "loops nest more than 256 deep"
    { echo 'int f0(int x) { return x; }'; repeat 1001 'int f%d(int x) { return f@(x); }'
      echo 'int kernel(int x) { return f1001(x); }'; } | refused "\[too-deep\]"
    { echo 'typedef char T0;'; repeat 300 'typedef struct { T@ a; } T%d;'; echo 'void kernel(T300 *t) {}'; } |
        refused "nests more than 256 deep"
    { echo 'typedef int T0;'; repeat 20000 'typedef T@ T%d;'; } | refused "more than 20000 typedefs"
    { echo 'int kernel(int x) { switch (x) {'; repeat 20001 'case %d: return 1;'; echo '} return 0; }'; } |
        refused "more than 20000 case labels"
    { echo 'struct s0 { int a; };'; repeat 50000 'struct s%d { struct s@ a; };'
      echo 'void kernel(void) { struct s50000 s = {0}; }'; } | refused "parser ran out of stack"
    { echo 'typedef char T0;'; repeat 26 'typedef struct { T@ a, b; } T%d;'; echo 'void kernel(T26 *t) {}'; } |
        refused "more than 100000 members"
}

# unrolled TRIPS [OPTION] opens a loop.
unrolled() {
    echo "for (int i = 0; i < $1; i++) { _Pragma(\"HLS unroll ${2-}\") x = (x + i) * x;"
}

test_unrolling() {
    local open='int kernel(int x, int n) {' close='return x; }' message="unrolling would make more"
    echo "$open $(unrolled 100000000) } $close" | refused "$message"
    echo "$open $(unrolled n factor=1000000000) } $close" | refused "$message"
    echo "$open $(unrolled 1000) $(unrolled 1000) } } $close" | refused "$message"
    echo "$open $(for _ in {1..50}; do unrolled 5000 && echo '}'; done) $close" | refused "$message"
    echo "$open $(unrolled 100000000 factor=4) } $close" | accepted
    echo "$open $(unrolled 2) for (int k = 0; k < n; k++) x ^= x >> k; } $close" | accepted
    lacks err warning
}

test_inlining() {
    local always='static inline __attribute__((always_inline))'
    { echo "$always int f0(int x) { return x * x + 1; }"
      repeat 40 "$always int f%d(int x) { return f@(f@(x)); }"
      echo 'int kernel(int x) { return f40(x); }'; } | refused "more than 5000000 instructions"
}

test_storage() {
    local uses='int kernel(long i, int x) { a[i] = x; return a[i ^ 1]; }' message="more than 512 MiB"
    echo "static long a[1 << 24]; $uses" | accepted
    echo "static int a[1L << 36]; $uses" | refused "$message"
    echo "int kernel(int i) { char a[300 << 20] = {0}, b[300 << 20] = {0}; return a[i] + b[i]; }" |
        refused "$message"
    component 'int in[1L << 32];' 'HW_IN(in)' | refused "$message"
    echo "static char a[1 << 24] = {1}; $uses" | accepted
    echo "static char a[400 << 20] = \"text\"; $uses" | refused "more than 64 MiB of initial values"
    echo "static int a[1 << 30] = {[(1 << 30) - 1] = 1}; $uses" |
        refused "parser use more than 1024 MiB"
    echo "static char a[9 << 20]; $uses" | refused "more than 8 MiB of RAM" synth
    echo "int kernel(const int a[1L << 40], long i) { return a[i]; }" | accepted
}

test_widths() {
    echo 'int kernel(int a) { _BitInt(8000000) b = a; return b * b; }' | refused "more than 32768 bits"
    echo 'typedef _BitInt(8192) T; T kernel(T a, T b) { return a / b; }' | refused "at most 4096 bits"
    echo 'typedef struct { int a[1 << 24]; } S; S kernel(S s) { return s; }' | refused "32768 bits at once"
    component 'struct { int a[1 << 20]; } in;' 'HW_IN(in)' | refused "32768 bits at once"
    component 'HW_STREAM(int) in[1000000];' 'HW_STREAM_IN(in)' | refused "more than 10000 ports"
}

test_intervals() {
    echo 'int kernel(int x) { for (int i = 0; i < x; i++) { _Pragma("HLS pipeline II=2000000000") x ^= i; } return x; }' |
        accepted
    has err "more than 10000, so it is ignored"
}

test_many_errors() {
    { echo 'void *malloc(unsigned long); void kernel(void **p) {'; repeat 20000 '*p = malloc(%d);'; echo '}'; } |
        refused "at most 200 of each are shown"
}

"test_$1"
