#!/usr/bin/env bash
# damage.sh CASE: breaks the Verilog of designs/scale.c, and expects `cosim --rtl` to say how.
source "$(dirname "$0")/../common.sh"
design=$here/designs/scale.c

# `fault` is high in every eighth cycle.
fault='reg [2:0] tick = 0; always @(posedge ap_clk) tick <= tick + 1; wire fault = tick == 0;'
no_taps='s/ifdef HWKIT_TAPS/ifdef NO_TAPS/'
wrong_operator='/^ *assign .* - /s/ - / + /'
status=1
stall=60
exercised='scale, in the exercise of its control interface'
case $1 in
wrong_operator)
    edit=$wrong_operator
    expected='mismatch on scale.out, launch 2, index 0, field im: model -3 \(0xfffd\), RTL 3 \(0x3\), in cycle [0-9]+ +repeat with: .*cosim.*--rtl' ;;
dropped_word)
    edit='s/assign out_TVALID = \(.*\);/assign out_TVALID = (\1) \&\& out_TDATA[15:0] != 5;/' stall=0
    expected='mismatch on scale.out, launch 1, index 4, field re: model 5 .*RTL 6 ' ;;
dropped_last_word)
    edit='s/assign out_TVALID = \(.*\);/assign out_TVALID = (\1) \&\& !out_TLAST;/'
    expected='mismatch on scale.out, launch 1, index 59: the model writes a word that the RTL does not' ;;
dropped_register_write)
    edit='s/if (ap_done) count_held <= count;//'
    expected='mismatch on scale.count as the host reads it, launch 1: model 60 .*RTL 0 ' ;;
dropped_window_write)
    edit="s/assign history_we0 = .*;/assign history_we0 = 1'b0;/"
    expected='mismatch on scale.history\[7\] as the host reads it, launch 1: model 8 .*RTL 0 ' ;;
wrong_output)
    edit='s/assign count = \(.*\);/assign count = (\1) + 1;/'
    expected='mismatch on scale.count, launch 1: model 60 .*RTL 61 ' ;;
lost_tlast)
    edit="s/assign {out_TLAST, out_TDATA} = \(.*\);/wire lost; assign {lost, out_TDATA} = \1; assign out_TLAST = 1'b0;/"
    expected='mismatch on scale.out, launch 1, index 59, TLAST: model 1, RTL 0' ;;
valid_withdrawn)
    edit="s/assign out_TVALID = \(.*\);/$fault assign out_TVALID = (\1) \&\& (out_TREADY || !fault);/"
    expected='protocol violation on scale.out: TVALID was withdrawn before TREADY' ;;
data_changed)
    edit='s/assign {out_TLAST, out_TDATA} = \(.*\);/assign {out_TLAST, out_TDATA} = (\1) ^ !out_TREADY;/'
    expected='protocol violation on scale.out: TDATA changed while TVALID waited' ;;
valid_waits_for_ready)
    edit='s/assign out_TVALID = \(.*\);/assign out_TVALID = (\1) \&\& out_TREADY;/'
    expected='hang in scale, launch 1: the model writes index [0-9]+ of scale.out, and the RTL never does' ;;
valid_in_reset)
    edit='s/assign out_TVALID = \(.*\);/assign out_TVALID = (\1) || ap_rst;/'
    expected='protocol violation on scale.out: VALID is high during reset' ;;
answer_withdrawn)
    edit="s/if (s_axi_control_RREADY) rvalid <= 1'b0;/rvalid <= 1'b0;/"
    expected='protocol violation on scale.s_axi_control: RVALID was withdrawn' ;;
never_answers)
    edit="s/assign s_axi_control_BVALID = .*;/assign s_axi_control_BVALID = 1'b0;/"
    expected='hang in scale: the AXI4-Lite slave never completes the write of offset 0x10' ;;
never_done)
    edit="s/assign ap_done = .*;/assign ap_done = 1'b0;/"
    expected='hang in scale: .*never raised ap_done' ;;
never_starts)
    edit="s/assign ap_start = .*;/assign ap_start = 1'b0;/"
    expected='hang in scale: the RTL has stopped in launch 1 and never raises ap_done' ;;
done_bit_lost)
    edit="s/if (ap_done && !auto_restart) done <= 1'b1;//"
    expected='mismatch on ap_done of scale at offset 0x00, launch 1' ;;
no_reset)
    edit="s/if (ap_rst) count_held <= .*;//; s/{start, done, ready, auto_restart, gie, interrupting, ier, isr} <= .*;//"
    expected='mismatch|protocol violation' ;;
# The testbench uses none of these.
interrupt_ignores_enable)
    edit='s/gie && isr/isr/'
    expected="mismatch on $exercised: interrupt: model 0x0, RTL 0x1" ;;
restart_lost)
    edit="s/start <= auto_restart/start <= 1'b0/"
    expected="mismatch on $exercised" ;;
valid_flag_sticks)
    edit='s/count_ap_vld && .*/count_ap_vld);/'
    expected="mismatch on $exercised: the word read at offset 0x1c, of count: model 0x0, RTL 0x1" ;;
strobe_ignored)
    edit='s/if (wstrb\[1\]) offset/offset/'
    expected="mismatch on $exercised: the word read at offset 0x10, of offset" ;;
window_strobes_ignored)
    edit='s/host_write ? {wstrb\[3:0\]}/host_write ? 15/'
    expected="mismatch on $exercised: the word read at offset 0x[0-9a-f]+, of history" ;;
window_port_shared)
    edit='s/awaiting_data && !read_window/awaiting_data/'
    expected="mismatch on $exercised: WREADY: model 0x0, RTL 0x1" ;;
not_exercised)
    edit='s/gie && isr/isr/' options=--no-exercise status=0
    expected='passed: 2 launches' ;;
missing_pin)
    edit='s/out_TLAST/out_END/g' status=2
    expected='has no pin out_TLAST' ;;
# Without taps the RTL is a black box, like any that hwkit did not write.
foreign)
    edit=$no_taps status=0
    expected='passed: 2 launches' ;;
foreign_wrong_operator)
    edit="$no_taps; $wrong_operator"
    expected='mismatch on scale.out, launch 2, index 0, field im' ;;
foreign_wrong_output)
    edit="$no_taps; s/assign count = \(.*\);/assign count = (\1) + 1;/"
    expected='mismatch on scale.count as the host reads it, launch 1: model 60 .*RTL 61 ' ;;
foreign_overlap)
    edit="$no_taps; s/if (read && !read_window/if (!write \&\& read \&\& !read_window/"
    expected="protocol violation on $exercised: RVALID never comes" ;;
foreign_never_done)
    edit="$no_taps; s/if (ap_done && !auto_restart) done <= 1'b1;//"
    expected='hang in scale: the RTL is idle again, and never raised ap_done' ;;
esac

expect 0 extract "$design"
damage hls_out/scale/scale.v "$edit"
expect "$status" cosim "$design" --rtl damaged.v --stall $stall --max-cycles 50000 --no-diagnosis \
    ${options-}
tr '\n' ' ' <err >messages
has messages "$expected"
