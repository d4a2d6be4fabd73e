#!/usr/bin/env bash
# damage.sh CASE: breaks the AXI4 master of designs/copy.c, and expects `cosim --rtl` to say how.
source "$(dirname "$0")/../common.sh"
design=$here/designs/copy.c

case $1 in
wrong_word)
    edit="s/stored\[put\] <= store_data_TDATA\[9\*BYTES-1:0\]/& ^ (put == 6'd9)/"
    expected='mismatch on copy.mem, launch 7: the word stored at 0x[0-9a-f]+: model 0x[0-9a-f]{8}, RTL 0x' ;;
wrong_address)
    edit="s/ARADDR <= load_command_TDATA\[63:0\]/& + 64'd4/"
    expected='mismatch on copy.mem, launch 3: the model loads from 0x[0-9a-f]+0, and the RTL from 0x[0-9a-f]+4' ;;
early_done)
    edit="s/ && unanswered == 5'h0;/;/"
    expected='protocol violation on copy.mem: ap_done is high while a burst is under way' ;;
long_burst)
    edit="s/assign ARLEN = {4'h0,/assign ARLEN = {ARADDR[11:8] == 4'hf ? 4'hf : 4'h0,/"
    expected='protocol violation on copy.mem: a burst of [0-9]+ words at 0x[0-9a-f]+ crosses a 4 KiB boundary' ;;
unsteady_length)
    edit="s/assign AWLEN = {4'h0,/assign AWLEN = {3'h0, !AWREADY,/"
    expected='protocol violation on copy.mem: AWLEN changed while AWVALID waited for AWREADY' ;;
early_wlast)
    edit="s/assign WLAST = unsent == 4'h0/assign WLAST = unsent <= 4'h1/"
    expected='protocol violation on copy.mem: WLAST is 1 on word 1 of a burst of 2' ;;
esac

expect 0 extract "$design"
damage hls_out/copy/copy.v "$edit"
expect 1 cosim "$design" --rtl damaged.v --stall 50 --max-cycles 50000 --no-diagnosis
has err "$expected"
