#!/usr/bin/env bash
# `hwkit run` and `hwkit cc`.
source "$(dirname "$0")/common.sh"

case $1 in
hello)
    bare hello -Wno-format-truncation
    linux hello -w
    cc -w "$here/guests/hello.c" -o native
    arguments=(3 'two words' --harts '')
    printf 'some\ninput\0\377' >input
    exits 3 ./native "${arguments[@]}" <input
    mv out expected
    for program in hello.elf hello.linux; do
        for mode in atomic timing; do
            expect 3 run --memory-mode $mode $program "${arguments[@]}" < <(cat input)
            cmp expected out
            test ! -s err
        done
    done
    # A program that reads nothing leaves its input alone.
    { expect 0 run hello.elf && cat >rest; } <input
    cmp input rest
    exits 1 bash -c '"$0" run hello.elf >/dev/full' "$HWKIT"
    has err 'cannot write the output'
    ;;
library)
    bare library -Wno-stringop-truncation -lm
    linux library -w -lm
    expect 0 run library.linux <<<$'one line\nanother'
    mv out expected
    expect 0 run --memory '8 MiB' --clock 3.3333333 --harts 2 library.elf <<<$'one line\nanother'
    diff expected out
    expect 0 cc -E -P -x c - <<<'__linux__ __STDC_HOSTED__'
    has out '^__linux__ 0$'
    ;;
own_start)
    cat >own.ld <<<'ENTRY(_start) SECTIONS { . = 0x80000000; .all : { *(.text* .*data*) }
                    .bss : { *(.*bss*) } _end = .; }'
    cat >own.s <<<'.globl _start; _start: li sp, 0x80100000; call begin; call exit'
    cat >own.c <<<'int printf(const char *, ...); int begin(void) { return printf("%d", 123); }'
    "$HWKIT" cc own.s own.c -o both.elf -Wl,-T,own.ld
    "$HWKIT" cc own.s own.c -o start.elf
    "$HWKIT" cc -Dbegin=main own.c -o script.elf -T own.ld
    "$HWKIT" cc -Dbegin=main own.c -o moved.elf -Wl,-Ttext=0x80200000
    for program in both start script moved; do
        expect 3 run $program.elf
        test "$(cat out)" = 123
    done
    ;;
harts)
    bare harts
    for options in '--harts 1' '--harts 4' '--harts 3 --memory-mode timing --memory 4M'; do
        read -r _ count _ <<<"$options"
        expect 0 run $options --stats first.txt harts.elf
        diff out <(for ((hart = 0; hart < count; hart++)); do
            echo "hart $hart of $count woke on time"
        done && echo "$count harts added $((count * 20000))")
        expect 0 run $options --stats second.txt harts.elf
        diff <(simulated first.txt) <(simulated second.txt)
    done
    ;;
input_interrupt)
    bare echo
    expect 2 run --harts 3 echo.elf < <(printf 'early ' && sleep 0.2 && printf 'late.')
    test "$(cat out)" = 'EARLY LATE'
    expect 1 run echo.elf <<<'no dot'
    has err deadlock
    ;;
faults)
    bare faults
    expect 139 run faults.elf store
    has err 'pc 0x8000' misbehave 0x5000
    test "$(cat out)" = before
    expect 139 run --max-time 1ms faults.elf pointer
    has err 'misbehave.*store to address 0x8;'
    expect 139 run --memory 1M faults.elf recurse
    has err 'misbehave.*__stack_guard'
    expect 132 run faults.elf illegal
    has err illegal misbehave
    expect 134 run faults.elf assert
    has out 'faults.c:[0-9]+: misbehave: assertion failed: how == 0'
    expect 1 run faults.elf wfi
    has err deadlock wfi
    expect 1 run --max-time 1ms faults.elf loop
    has err 'time limit' 'hart0 is at pc .*misbehave'
    expect 1 run --max-instructions 1234567 --stats a.txt --stats b.json faults.elf loop
    has err 'limit of 1234567 instructions, at pc .*misbehave'
    has a.txt 'hart0.instructions +1234567 '
    has b.json 1234567
    expect 1 run --param system.max_instructions=9 faults.elf loop
    has err 'limit of 9 instructions'
    ;;
tohost)
    for status in 0 5 256; do
        riscv64-linux-gnu-gcc -nostdlib -static -Ttext=0x80000000 -DSTATUS=$status \
            "$here/guests/tohost.S" -o tohost.elf
        expect $((status < 255 ? status : 255)) run --max-time 1ms tohost.elf
        test "$(cat out)" = abc
    done
    ;;
finisher)
    echo 'int main(void) { for (;;) *(volatile int *)0x100000 = 256 << 16 | 0x3333; }' >stop.c
    "$HWKIT" cc stop.c -o stop.elf
    expect 255 run stop.elf
    ;;
refusals)
    refused() { expect 2 run "${@:2}" && has err "$1"; }
    bare faults
    riscv64-linux-gnu-gcc "$here/guests/faults.c" -o dynamic
    riscv64-linux-gnu-gcc -c "$here/guests/faults.c" -o object
    riscv64-linux-gnu-gcc -nostdlib -static -march=rv32i -mabi=ilp32 -x assembler - -o narrow \
        <<<'.globl _start; _start: j _start'
    head -c 5000 faults.elf >short
    refused 'cannot run dynamic: it is dynamically linked' dynamic
    refused 'object file' object
    refused 32-bit narrow
    refused truncated short
    refused 'not RISC-V' "$HWKIT"
    refused 'not an ELF file' "$here/run.sh"
    refused 'No such file' missing
    refused 'it is a folder' .
    refused 'does not fit the memory' --memory 4K faults.elf
    refused 'multiple of 4 KiB' --memory 5000 faults.elf
    refused "harts cannot be '65'" --harts 65 faults.elf
    refused "cannot be 'fast'" --memory-mode fast faults.elf
    refused 'clock takes a period' --clock 0 faults.elf
    refused 'unknown option --fast' --fast faults.elf
    refused 'needs --checkpoint' --checkpoint-at 1ms faults.elf
    refused 'stats-period takes a time with its unit' --stats-period 5 faults.elf
    refused 'shuffle takes a whole number' --shuffle -1 faults.elf
    refused "seed cannot be 'x'" --seed x faults.elf
    refused "would write over the source file 'faults.c'" --stats faults.c faults.elf
    refused 'needs a program'
    cp faults.elf kept
    refused 'that is a program' --stats faults.elf faults.elf
    refused 'that is a program' --checkpoint faults.elf --checkpoint-at 0 faults.elf
    cmp kept faults.elf
    ;;
checkpoint)
    bare harts
    bare faults
    expect 0 run --harts 3 --stats whole.txt harts.elf
    mv out whole
    for time in 0 100us 700us 1.3ms; do
        expect 0 run --harts 3 --checkpoint saved --checkpoint-at $time harts.elf
        cmp whole out
        expect 0 run --harts 3 --restore saved --stats restored.txt harts.elf
        cmp whole out
        diff <(simulated whole.txt) <(simulated restored.txt)
    done
    expect 0 run --harts 3 --restore saved --memory-mode timing harts.elf
    cmp whole out
    expect 2 run --harts 2 --restore saved harts.elf
    expect 2 run --harts 3 --restore saved faults.elf
    has err program
    ;;
checkpoint_on_a_busy_bus)
    bare contending
    for harts in 2 7; do
        run=(run --harts $harts --memory-mode timing --memory-latency 75ns)
        expect 0 "${run[@]}" --stats whole.txt contending.elf
        mv out whole
        for time in 300us 375.005us 401.01us 530us; do
            expect 0 "${run[@]}" --checkpoint saved --checkpoint-at $time --stats saving.txt contending.elf
            cmp whole out
            diff <(simulated whole.txt) <(simulated saving.txt)
            cat saved >>all_saved
            expect 0 "${run[@]}" --restore saved --stats restored.txt contending.elf
            cmp whole out
            diff <(simulated whole.txt) <(simulated restored.txt)
        done
        has all_saved is_answered # some access was under way
        rm all_saved
        expect 0 run --harts $harts --restore saved contending.elf
        has out "^$((harts * 3000)) additions"
    done
    ;;
*) exit 2 ;;
esac
