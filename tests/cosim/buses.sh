#!/usr/bin/env bash
# `#pragma HLS interface` on plain functions: pins, bursts and their speed, and misuse.
source "$(dirname "$0")/common.sh"
kernels=$root/tests/kernels/buses

test_pins_follow_the_pragmas() {
    expect 0 extract "$kernels/vector_add.c" --top kernel -o .
    sed -n '/^module kernel (/,/^);/p' kernel/kernel.v >pins
    for pin in m_axi_gmem0_ARADDR m_axi_gmem1_RDATA m_axi_gmem_WSTRB s_axi_control_AWADDR interrupt ap_rst_n; do
        has pins "$pin"
    done
    ! grep -E 'ap_start|_ce0|\bn,' pins || fail "a pin is left that the registers replace"
    has kernel/driver/xkernel_hw.h "ADDR_RETURN_DATA 0x10"
    has kernel/driver/xkernel_hw.h "ADDR_B_DATA 0x24"
    cc -c -Wall -Wextra -Werror kernel/driver/xkernel.c kernel/vitis/kernel_top.c -Wno-unknown-pragmas
}

test_sequential_loops_move_a_word_each_clock() {
    expect 0 sim "$kernels/vector_add.c" --top kernel --level timed --json result.json
    (($(figure result.json cycles) < 1136 + 7 * 25)) || fail "too slow for 1,136 words in 7 launches"
}

# The words that the bursts of one kind add up to, in the transfer log.
words() {
    local sum=0
    for count in $(grep -oP "$1 burst of \K0x[0-9a-f]+" log); do ((sum += count)); done
    echo $sum
}

test_bursts_hold_no_more_than_the_c_touches() {
    cat >a.c <<'END'
void kernel(const short *in, int *out, unsigned n) {
#pragma HLS interface m_axi port=in
#pragma HLS interface m_axi port=out
    for (unsigned i = 1; i + 1 < n; i += 2)
        out[i / 2] = in[i - 1] + in[i] + in[i + 1];
}
short in[101];
int out[50];
int main(void) { kernel(in, out, 101); return 0; }
END
    expect 0 sim a.c --top kernel --level timed --transfers log
    [ "$(words load) $(words store)" = "101 50" ] || fail "$(words load) words loaded, $(words store) stored"
    [ "$(grep -c burst log)" = $((7 + 4)) ] || fail "short bursts"
}

test_a_stream_out_of_order_fails() {
    cat >a.c <<'END'
int kernel(const int in[8]) {
#pragma HLS interface axis port=in
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum = 3 * sum + in[i ^ 1];
    return sum;
}
int main(void) { return kernel((int[8]){0}); }
END
    for level in timed rtl; do
        expect 1 sim a.c --top kernel --level $level
        has err "'in' is an axis port, so the kernel must access its elements once each"
    done
}

"test_$1"
