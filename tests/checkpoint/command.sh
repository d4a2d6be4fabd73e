#!/usr/bin/env bash
# What `hwkit sim` refuses of --checkpoint and --restore, and a run in phases.
source "$(dirname "$0")/../common.sh"
library=$root/components

# refused STATUS TEXT ARGUMENT...
refused() {
    expect "$1" sim "${@:3}"
    has err "$2"
}

cic=$library/cic/cic.c
"$HWKIT" sim "$cic" --checkpoint 'a b.ckpt' --checkpoint-at 1us
head -c 100 'a b.ckpt' >short.ckpt
refused 2 'needs --checkpoint-at' "$cic" --checkpoint x
refused 2 'truncated' "$cic" --restore short.ckpt
refused 2 'No such file' "$cic" --restore absent.ckpt
refused 2 'another design' "$library/crc32/crc32.c" --restore 'a b.ckpt'
refused 1 'ended before' "$cic" --checkpoint late.ckpt --checkpoint-at 1s
test ! -e late.ckpt
refused 0 'give the testbench safe points' "$library/fir/fir.c" --checkpoint end.ckpt --checkpoint-at 1us
echo 'int main(void) { return 0; }' >plain.c
refused 2 'calls sim_new' plain.c --restore end.ckpt

# RTL runs on a little after the end of a run, which must not delay the next phase.
for level in timed rtl; do
    "$HWKIT" sim "$here/designs/phases.c" --level $level -- save $level.ckpt
    "$HWKIT" sim "$here/designs/phases.c" --level $level -- restore $level.ckpt >$level.out
done
grep '^36 at' rtl.out
diff timed.out rtl.out

# This design starts at a period of 33 ns, and is at 10 ns by then.
naps=$library/../tests/power/naps.c
"$HWKIT" sim "$naps" --checkpoint fast.ckpt --checkpoint-at 400ns >out
refused 2 'clocked too fast: the period of clk is 10 ns' "$naps" --restore fast.ckpt --level timed --clock 12

# An edit that keeps the struct's size and ports.
"$HWKIT" sim "$here/designs/storage.c" --checkpoint store.ckpt --checkpoint-at 1us >out
sed 's/odd : 3, even : 9/even : 9, odd : 3/' "$here/designs/storage.c" >edited.c
refused 2 "'odd: uint32 of 3 bits at bit [0-9]*' there and 'even:" edited.c -I "$here/designs" --restore store.ckpt

# A firing that begins again neither counts its overflows twice nor loses a write into its struct.
for saver in sim cosim; do
    expect 0 $saver "$here/designs/decay.c" --checkpoint $saver.ckpt --checkpoint-at 1.7us
    has out '^[67] overflows, verbose'
    mv out $saver.out
done
for saver in sim cosim; do
    for restorer in sim cosim; do
        expect 0 $restorer "$here/designs/decay.c" --restore $saver.ckpt
        same $restorer.out out
    done
done
