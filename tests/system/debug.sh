#!/usr/bin/env bash
# The GDB stub, with gdb-multiarch.
source "$(dirname "$0")/common.sh"

# await FILE PATTERN
await() {
    for _ in {1..1200}; do
        grep -qsE "$2" "$1" && return
        sleep 0.05
    done
    has "$@"
}

# start PROGRAM [RUN_ARG]...: the simulator, and then GDB with the commands on standard input.
start() {
    rm -f printed said seen
    "$HWKIT" run --gdb 0 "${@:2}" >printed 2>said </dev/null &
    simulator=$!
    await said 'target remote 127\.0\.0\.1:[0-9]+$'
    local command commands=(-ex "$(grep -o 'target remote.*' said)")
    while read -r command; do
        commands+=(-ex "$command")
    done
    gdb-multiarch -nx -batch -iex 'set debuginfod enabled off' "${commands[@]}" "$1" >seen 2>&1 &
    debugger=$!
}

# finish STATUS
finish() {
    wait $debugger || true # a command may be meant to fail
    local status=0
    wait $simulator || status=$?
    [[ $status == "$1" ]] || { echo "status $status, not $1" && cat seen said && false; }
}

case $1 in
session)
    bare debugged -O0
    linux debugged -O0
    for program in debugged.elf debugged.linux; do
        start $program $program <<'END'
break weigh
continue
backtrace
print table
print $fa0
set var table[1] = 10
set var weight = 2.5
next
print product
set $before = $pc
stepi
print $pc > $before
set $ft3 = 0.75
set $t4 = 0x123456789
set $frm = 1
maintenance flush register-cache
print $ft3
print/x $t4
print $fcsr
set $frm = 0
x/x 0
finish
continue
backtrace
set var keep_spinning = 0
set var table[3] = 9
continue
END
        await printed 'weighed 25.0'
        kill -INT $debugger
        finish 9
        has seen 'Breakpoint 1, weigh \(index=1, weight=1.5\)' '#1 .* in main' \
            '^\$1 = \{1, 2, 3, 4\}' '^\$2 = .*1\.5' '^\$3 = 25$' '^\$4 = 1$' '^\$5 = .*0\.75' \
            '^\$6 = 0x123456789' '^\$7 = 32$' 'Cannot access memory at address 0x0' \
            'Value returned is \$8 = 25' 'received signal SIGINT' 'exited with code 011'
    done
    ;;
threads)
    bare debugged -O0
    start debugged.elf --harts 3 debugged.elf <<'END'
break weigh if index == 2
continue
info threads
print $mhartid
next
next
thread 2
print $mhartid
delete
set scheduler-locking on
thread 3
set $count = $minstret
thread 2
stepi 20
thread 3
print $minstret - $count
kill
END
    finish 137
    has seen 'Thread 3 hit Breakpoint 1, weigh \(index=2' 'hart 0, ' 'hart 1, ' 'hart 2, ' \
        '^\$1 = 2$' '^\$2 = 1$' '^\$3 = 0$' killed
    ;;
watch)
    bare harts -O0
    start harts.elf --harts 2 harts.elf <<<$'watch finished\ncontinue\ncontinue\ndelete\ncontinue'
    finish 0
    has seen 'Thread 1 hit Hardware watchpoint 1' 'Thread 2 hit Hardware watchpoint 1' \
        'New value = 1' 'New value = 2' 'exited normally'

    bare debugged -O0
    start debugged.elf debugged.elf <<'END'
rwatch table[1]
rwatch table[0]
continue
delete
awatch *(char *)0x10000000
continue
backtrace
delete
awatch keep_spinning
continue
kill
END
    finish 137
    has seen '^Value = 2$' 'weigh \(index=1' '^Value = <unreadable>' '^#.* in main' '^Value = 1$'
    ;;
fault_and_sleep)
    bare faults
    start faults.elf faults.elf store <<<$'continue\nbacktrace\ncontinue'
    finish 139
    has seen 'received signal SIGSEGV' '#0 .*misbehave' 'terminated with signal SIGSEGV'

    linux faults
    start faults.linux faults.linux assert <<<$'continue\nbacktrace\ncontinue'
    finish 134
    has seen 'received signal SIGABRT' '^#.* abort ' 'terminated with signal SIGABRT'

    start faults.elf faults.elf wfi <<<$'continue\ninfo threads\nkill'
    await printed sleeping
    kill -INT $debugger
    finish 137
    has seen 'received signal SIGINT' 'in wfi'
    ;;
checkpoint)
    bare harts -O0
    expect 0 run --checkpoint saved --checkpoint-at 1ms harts.elf
    start harts.elf --restore saved harts.elf <<<$'print total > 1000\ncontinue'
    finish 0
    has seen 'hart_main' '^\$1 = 1$' 'exited normally'
    cmp out printed

    start harts.elf harts.elf <<<kill
    finish 137
    ;;
detach)
    # Stops take no simulated time, and a port that is taken is refused.
    bare harts
    expect 0 run --stats plain.txt harts.elf
    start harts.elf --stats debugged.txt harts.elf <<<$'break set_flag\ncontinue\nstepi 3\ndetach'
    finish 0
    cmp out printed
    diff <(simulated plain.txt) <(simulated debugged.txt | grep -v '^system\.gdb')

    rm said
    "$HWKIT" run --gdb 0 harts.elf 2>said &
    await said '127\.0\.0\.1:[0-9]+$'
    expect 2 run --gdb "$(grep -o '[0-9]*$' said)" harts.elf
    has err 'cannot listen for GDB'
    ;;
*) exit 2 ;;
esac
