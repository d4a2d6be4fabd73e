#!/usr/bin/env bash
# The command line: statuses, messages, --json, and the files that are written.
source "$(dirname "$0")/../common.sh"
scale=("$here/inputs/scale.c" --top scale)
fir=$root/components/fir/fir.c

test_usage() {
    expect 0 --help
    has out "cosim"
    expect 0 sim --help
    has out "--level"
    expect 0 help extract
    has out "--depfile"
    expect 2
    expect 2 simulate
    expect 2 sim
    expect 2 sim missing.c
    has err "cannot read 'missing.c'"
    for option in --bogus --level=gate --clock=0 --clock=fast --clock=2ms --clock=1.2.3ns --clock=nan \
        --device=ecp5 --stall=101 --seed=-1 --rtl=x.v; do
        expect 2 sim "$fir" "$option" --json result.json
        has err "${option%%=*}"
        has result.json '"pass": false'
        rm result.json
    done
    expect 2 sim "$fir" --top nothing
    expect 2 sim "$fir" --level nobody=model
    has err "no instance: 'nobody'"
}

test_clock_spellings() {
    for clock in 3.3333333 3333ps '3.333 ns' 0.003333us; do
        expect 0 extract "${scale[@]}" --clock "$clock"
        has hls_out/scale/vitis/hls_config.cfg '^clock=3.333(ns)?$'
    done
}

test_forgotten_run() {
    sed 's/sim_run(sim)/0/' "$fir" >freed.c
    sed '/sim_free(/d' freed.c >left.c
    for file in freed.c left.c; do
        expect 1 sim $file -I "${fir%/*}"
        has err "never ran.*\[never-ran\]"
    done
}

test_reports_never_replace_sources() {
    cp "$fir" a.c
    expect 2 sim --json a.c "$fir"
    expect 2 sim --transfers a.c "$fir"
    cmp a.c "$fir"
    expect 2 sim "$fir" --json no/such/result.json
}

test_output_and_arguments_pass_through() {
    for command in sim cosim "sim --level rtl" "sim --level scale=timed"; do
        expect 0 $command "${scale[@]}" --json result.json -- "--two words"
        printf '28 37 --two words' | cmp - out
        [ "$(figure result.json launches)" = 2 ] || fail "launches"
    done
    [ "$(figure result.json cycles)" -gt 8 ] || fail "cycles"
}

test_failing_testbench() {
    expect 1 sim "${scale[@]}" --json result.json -- fail
    has err "returned 7"
    has result.json '"pass": false'
    expect 1 cosim "${scale[@]}" -- crash
    has err "signal 6"
    expect 1 cosim "${scale[@]}" -- idle
    has err "compared nothing"
}

test_refused_sources() {
    printf 'int main(void) { return missing; }\n' >bad.c
    expect 2 sim bad.c --json result.json
    has err "^bad.c:1:25: error"
    has result.json '"status": 2'
    printf 'int helper(void) { return 0; }\n' >lonely.c
    expect 2 sim lonely.c
    has err "main"
}

test_model_level_needs_no_extraction() {
    printf 'int f(int n) { return n < 2 ? 1 : n * f(n - 1); }\nint main(void) { return f(4) != 24; }\n' >f.c
    expect 0 sim f.c --top f
    expect 2 check f.c --top f --json result.json
    has result.json '"name": "recursion"'
}

test_whole_program() {
    printf '#include <stdio.h>\nint n = N;\nint main(void) { puts("hi"); while (n > 5) n -= 5; return n - 5; }\n' >whole.c
    expect 0 cosim whole.c --top main -DN=20 --timed
    has out hi
    expect 1 cosim whole.c --top main -D N=21
    has err "returned -4"
}

test_exit_and_abort() {
    printf '#include <stdlib.h>\nvoid f(int n) { if (n == 1) abort(); if (n) exit(n); }\n' >f.c
    printf '#include <stdlib.h>\nvoid f(int);\nint main(int c, char **v) { f(0); f(atoi(v[1])); }\n' >main.c
    for command in cosim "sim --level timed"; do
        expect 1 $command f.c main.c --top f -- 9
        has err "launch 2 of f exited with status 9"
        expect 1 $command f.c main.c --top f -- 1
        has err "launch 2 of f exited with status 134"
    done
}

test_static_function_in_a_header() {
    mkdir "my include"
    printf '\xef\xbb\xbfstatic inline int twice(int n)\r\n{ return 2 * n; } // caf\xe9\r\n' >"my include/twice.h"
    printf 'int other(int (*f)(int)) { return f(3); }\n' >"an other.c"
    printf '#include "twice.h"\nint other(int (*)(int));\nint main(void) { return twice(other(twice)) - 12; }\n' >main.c
    expect 0 cosim main.c "an other.c" "-Imy include" --top twice --json result.json
    [ "$(figure result.json launches)" = 2 ] || fail "a call was missed"
}

test_cycle_limit() {
    for level in rtl timed; do
        expect 1 sim "${scale[@]}" --level $level --max-cycles 6
        has err "hang in scale, launch 2"
    done
}

test_profile_and_transfers() {
    expect 0 sim "${scale[@]}" --level timed --profile profile --transfers timed.log
    has profile "loop .*scale.c:12 +<- bottleneck"
    has timed.log "^[0-9]+ scale.marks\[7\] write 0x07$"
    expect 0 sim "${scale[@]}" --level rtl --transfers rtl.log
    cmp timed.log rtl.log
}

test_missing_tool() {
    mkdir bin
    for tool in gcc as ld; do ln -s "$(command -v $tool)" bin/; done
    printf '#!/bin/sh\nPATH=%s/bin exec "%s" "$@"\n' "$PWD" "$HWKIT" >limited
    chmod +x limited
    HWKIT=./limited expect 3 cosim "${scale[@]}" --json result.json
    has err "install the package verilator"
    has result.json '"status": 3'
    HWKIT=./limited expect 0 sim "${scale[@]}" --level timed
}

test_crash_is_status_3() {
    printf '#include <signal.h>\n#include <unistd.h>\nint main(void) { return kill(getppid(), SIGSEGV); }\n' >f.c
    TMPDIR=$PWD expect 3 sim f.c --json result.json
    has err "hwkit itself crashed"
    has result.json '"status": 3'
}

test_check_writes_nothing() {
    expect 0 check "$fir"
    [ "$(ls -A | xargs)" = "err out" ] || fail "check wrote something"
    expect 0 check "$fir" --dump-ir dumps
    ls dumps/fir.*.schedule
}

test_null_is_refused_where_it_is_tested() {
    cat >null.c <<'END'
int kernel(const int *unused, const int *optional) { return optional ? *optional : 5; }
int main(int argc, char **argv) { return kernel(0, argc > 1 ? 0 : &argc) != 1; }
END
    expect 0 sim null.c --top kernel --level timed
    expect 2 sim null.c --top kernel --level timed -- null
    has err "'optional' is null"
}

test_extract_keeps_others_files() {
    mkdir -p hls_out/fir
    echo mine >hls_out/fir/fir.v
    expect 2 extract "$fir"
    has err "will not overwrite 'hls_out/fir/fir.v'"
    [ "$(ls -A hls_out/fir)" = fir.v ] || fail "a refused run wrote something"
    rm hls_out/fir/fir.v
    echo mine >hls_out/fir/notes
    expect 0 extract "$fir"
    expect 0 extract "$fir" --clock 4
    echo '// my edit' >>hls_out/fir/fir.c
    expect 2 extract "$fir"
    has hls_out/fir/fir.c "my edit"
    has hls_out/fir/notes mine
}

test_extract_is_deterministic() {
    mkdir -p "some where/else"
    for source in "$fir" "$root/tests/kernels/int/packet_parser.c" "$root/tests/kernels/float/biquad_cascade.c"; do
        top=()
        [ "$source" = "$fir" ] || top=(--top kernel)
        rm -rf first second
        cp "$source" "some where/else/"
        expect 0 extract "$source" "${top[@]}" -o first
        (cd "some where" && expect 0 extract "else/$(basename "$source")" "${top[@]}" -o ../second)
        diff -r first second
    done
}

test_hls_out_is_current() {
    for component in "$root"/components/*/; do
        expect 0 extract "$component"*.c -I "$root/components"
    done
    diff -r hls_out "$root/hls_out" >out || fail "refresh it: cmake --build build --target hls_out"
}

test_status_beyond_a_byte() {
    expect 1 sim "$here/inputs/echo_status.c" <<<256
    has err 'the testbench returned 256'
    expect 1 sim "$here/inputs/echo_status.c" -- exit <<<-512
    has err 'the testbench returned -512'
}

test_rerun_reads_input_again() {
    echo 0 >input
    expect 0 cosim "$here/inputs/echo_status.c" --top same --timed <input
}

test_piped_input_reaches_reruns() {
    cat >total.c <<'END'
#include <stdio.h>
#include <unistd.h>
int add(int a, int b) { return a + b; }
int main(void)
{
    int total = 0, count = 0;
    for (char c; read(0, &c, 1) == 1 && c != '.'; count++)
        total = count % 9973 ? total + c : add(total, c);
    return count != 108894;
}
END
    { seq 20000 && echo .rest; } | { expect 0 cosim total.c --top add --timed && cat >left; }
    [ "$(cat left)" = rest ] || fail "hwkit took input that the testbench did not read"
}

test_an_index_past_a_declared_size_fails_without_the_model() {
    cat >a.c <<'END'
void kernel(int a[4], int k) { a[k] = 77; }
int main(void) { STORAGE int a[100] = {0}; kernel(a, INDEX); return 0; }
END
    for storage in static auto; do
        expect 1 sim a.c --top kernel --level timed -DSTORAGE=$storage -DINDEX=65
        has err 'accesses a\[65\], beyond the declared size of a\[4\]'
    done
    expect 0 sim a.c --top kernel --level timed -DSTORAGE=static -DINDEX=3
}

test_compile_errors_are_few_and_at_the_users_line() {
    printf '%s\n' '#include <hwkit/fixed.h>' 'int main(void) {' \
        'return fx_to_int(fx_mul(fx_int(2), 3));' '}' >plain_operand.c
    expect 2 sim plain_operand.c
    has err "^plain_operand.c:3:.* error"
    lacks err "hwkit_fixed"
    (($(wc -l <err) < 20)) || fail "too many lines"
}

test_summary_says_what_its_cycles_are() {
    expect 0 sim "$root"/examples/qpsk/*.c
    has err "^hwkit: sim passed: [0-9]+ cycles, summed over instances$"
}

test_assigning_a_members_register_is_noticed() {
    cp "$root"/examples/qpsk/* .
    sed -i -E 's/host_set\(rx, (.*), (.*)\)/rx->\1 = \2/' testbench.c
    expect 1 sim qpsk.c testbench.c
    has err "warning: .* rx.carrier.phase_shift was assigned before testbench.c"
}

"test_$1"
