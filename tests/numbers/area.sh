#!/usr/bin/env bash
# What `hwkit synth` counts.
source "$(dirname "$0")/../common.sh"

# Its 256 flip-flops share one inverted reset, and its reads need about a LUT for each four bits.
test_one_inverter_for_a_reset() {
    cat >k.c <<'C'
#include <hwkit/hwkit.h>
typedef struct { HwComponent base; uint64_t a, b, c, sum; } Block;
static void start(Block *self) { self->sum = self->a ^ self->b ^ self->c; }
HW_COMPONENT(Block, HW_ON_START(start), HW_IN(a), HW_IN(b), HW_IN(c), HW_OUT(sum));
C
    expect 0 synth k.c --json k.json
    (($(figure k.json ffs) > 256 && $(figure k.json luts) < 400)) || fail "$(head k.json)"
}

test_a_large_ram_without_its_zeros() {
    echo 'unsigned kernel(unsigned short i) { static unsigned counts[65536]; return counts[i]++; }' >k.c
    expect 0 synth k.c --top kernel --json k.json
    [ "$(figure k.json brams)" = 128 ] || fail "$(head k.json)"
    expect 0 extract k.c --top kernel
    has hls_out/kernel/kernel.v '^`ifndef HWKIT_NO_ZERO_FILL'
}

"test_$1"
