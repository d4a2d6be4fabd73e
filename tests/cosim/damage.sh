#!/usr/bin/env bash
# Co-simulation must catch wrong hardware and wrong calls, and say what is wrong.
source "$(dirname "$0")/../common.sh"
scale=("$here/inputs/scale.c" --top scale)

# damaged STATUS SED-SCRIPT [OPTION...] co-simulates the generated Verilog after that edit.
damaged() {
    expect 0 extract "${scale[@]}"
    damage hls_out/scale/scale.v -E "$2"
    expect "$1" cosim "${scale[@]}" --rtl damaged.v --no-diagnosis "${@:3}"
}

test_undamaged() {
    damaged 0 '1i // the same hardware'
}

test_wrong_operator() {
    damaged 1 "s/ \^ ([0-9]+'[dh](55|85|550000|5570560))\b/ | \1/" --seed 9
    has err "mismatch in scale, launch 2, cycle [0-9]+: port 'out': out\[1\]\.im is 86 \(0x56\) in the model but 87 \(0x57\) in the RTL"
    has err "^repeat with: .*hwkit cosim .*--rtl damaged.v .*--seed 9$"
}

test_dropped_write() {
    damaged 1 "s/assign (out_we[01]) = .*/assign \1 = 0;/"
    has err "launch 2, .*port 'out': out\[0\]\.re is 1 \(0x1\) in the model but 0 \(0x0\) in the RTL"
}

test_dropped_global_write() {
    damaged 1 "s/assign (peak_we[01]) = .*/assign \1 = 0;/"
    has err "launch 1, .*port 'peak': peak is 1 \(0x1\) in the model but 0"
}

test_misplaced_write() {
    damaged 1 "s/assign (out_address[01]) = ([^;]*);/assign \1 = (\2) - 1;/"
    has err "mismatch in scale, launch 2, .*port 'out'"
}

test_wild_write() {
    damaged 1 "s/assign (out_address[01]) = ([^;]*);/assign \1 = -(1 << 28);/"
    has err "stray write in scale, launch 2, .*port 'out'"
}

test_wrong_return() {
    damaged 1 "s/assign ap_return = ([^;]*);/assign ap_return = ~(\1);/"
    has err "launch 1, .*port 'ap_return': the return value is 0 \(0x0\) in the model but -1"
}

test_never_done() {
    damaged 1 "s/assign ap_done = .*/assign ap_done = 0;/" --json result.json
    has err "hang in scale, launch 1, .*did not raise ap_done"
    has result.json '"pass": false'
}

test_never_ready() {
    damaged 1 "s/assign ap_ready = .*/assign ap_ready = 0;/"
    has err "protocol violation in scale, .*ap_done came before ap_ready"
}

test_register_without_reset() {
    damaged 1 "s/assign ap_return = ([^;]*);/reg [31:0] stale; assign ap_return = (\1) + stale;/"
    has err "mismatch in scale, launch 1, .*port 'ap_return'"
}

test_missing_port() {
    damaged 2 "s/\bin_q0\b/in_data0/g"
    has err "missing port in scale: the RTL has no input 'in_q0'"
}

test_mis_sized_port() {
    damaged 2 "s/(input +wire +)\[31:0\]( +n\b)/\1[39:0]\2/"
    has err "'n' is 40 bits wide in the RTL, but must be 32"
}

test_unreadable_verilog() {
    damaged 2 "s/^endmodule/end/"
    has err "damaged.v:[0-9]+:[0-9]+: syntax error"
    damaged 2 "s/^module scale/module other/"
    has err "has no module 'scale'"
}

test_beyond_declared_size() {
    expect 1 cosim "${scale[@]}" -- long
    has err "the C accesses marks\[8\], beyond the declared size of marks\[8\]"
}

test_overlap() {
    for command in cosim "sim --level rtl" "sim --level timed"; do
        expect 1 $command "$here/inputs/overlap.c" --top smear
        has err "'out' and 'in' overlap in launch 1"
    done
}

test_blames_given_rtl() {
    damaged 1 "s/assign ap_return = ([^;]*);/assign ap_return = ~(\1);/"
    expect 1 cosim "${scale[@]}" --rtl damaged.v --json result.json
    has result.json '"fault": "rtl"'
}

test_blames_undefined_behaviour() {
    expect 1 cosim "$here/inputs/undefined.c" --top shift --json result.json
    has err "undefined.c:5:[0-9]+: error: undefined behaviour: index 4 out of bounds"
    has result.json '"fault": "undefined-behaviour"'
}

test_blames_uninitialized_variable() {
    printf 'int f(int n) {\n  int a[8];\n  a[n] = 1;\n  return a[7 - n];\n}\nint main(void) { return f(2) == 12345; }\n' >f.c
    expect 1 cosim f.c --top f
    has err "f.c:2: error: undefined behaviour: no value was given before the use of 'a'"
}

test_explains_a_crash_of_the_model() {
    printf 'int f(const int *p) {\n  return *p;\n}\nint main(void) { return f(0); }\n' >f.c
    expect 1 cosim f.c --top f
    has err "f.c:2:[0-9]+: error: undefined behaviour: load of null pointer"
}

test_blames_difference_from_extracted_c() {
    expect 1 cosim "$here/inputs/two_compilers.c" --top draw --json result.json
    has result.json '"fault": "stripping"'
    expect 1 cosim "$here/inputs/two_compilers.c" -DCOMPONENT --json result.json
    has result.json '"fault": "stripping"'
}

# A Verilator that damages what it reads stands for a fault in the compiler.
test_blames_code_generation() {
    mkdir bin
    cat >bin/verilator_bin <<END
#!/usr/bin/env bash
if [ "\$1" = -E ]; then
    "$(command -v verilator_bin)" "\$@" | sed -E 's/assign ap_return = /&1 + /'
else
    exec "$(command -v verilator_bin)" "\$@"
fi
END
    chmod +x bin/verilator_bin
    PATH=$PWD/bin:$PATH HWKIT_CACHE=$PWD/cache HWKIT_OPT=0 \
        expect 1 cosim "${scale[@]}" --json result.json
    has result.json '"fault": "code-generation"'
}

test_component_exit() {
    local quits=$here/inputs/quits.c command
    for command in sim "sim --level timed" "cosim --timed"; do
        expect 0 $command "$quits" -- 1
        has out 'after the run: quits exited with status 0'
        expect 1 $command "$quits" --json result.json -- -1
        has out 'after the run: quits exited with status 134'
        [ "$(figure result.json launches)" = 2 ] || fail "$command lost the launch that aborted"
    done
    expect 0 extract "$quits"
    sed -E 's/(assign ap_exit_status = )(.*);/\1(\2) + 1;/' hls_out/quits/quits.v >damaged.v
    expect 1 cosim "$quits" --rtl damaged.v --no-diagnosis -- 1
    has err 'mismatch on quits, launch 2: the model exits with status 0, and the RTL exits with status'
}

test_deadlock_names_the_kernels_line() {
    for level in model timed rtl; do
        expect 1 sim "$here/inputs/starved.c" --level $level
        has err "starved.c:12: service 'starved' waits to read starved.in"
    done
}

test_unrelated_pointers() {
    expect 2 sim "$here/inputs/unrelated.c" --top span --level timed
    has err "measures 'end' against 'begin'"
}

"test_$1"
