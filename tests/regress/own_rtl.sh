#!/usr/bin/env bash
source "$(dirname "$0")/../common.sh"
cp "$root"/tests/regress/inputs/* .

gain() {
    expect "$1" cosim gain.c --rtl gain.sv --no-diagnosis "${@:2}"
}

test_mapped_ports() {
    gain 0 --rtl-map gain.map
    sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' gain.map >saved.map
    gain 0 --rtl-map saved.map
    gain 2
    has err "unless --rtl has a module for each block"
    gain 2 --rtl-map gain.map -DPOLLS
    has err "the model polls dut.in"
    gain 2 --rtl-map gain.map -DWORD=uint8_t
    has err "pin in_TDATA of dut has 16 bits and not 8"
    sed -i 's/s_tdata \* /s_tdata + /' gain.sv
    gain 1 --rtl-map gain.map
    has err "mismatch on dut.out"
}

test_bad_maps() {
    refused() {
        sed "$1" gain.map >bad.map
        gain 2 --rtl-map bad.map
        has err "$2"
    }
    refused 's/= clock/= clk/' "bad.map:4:1: error: the RTL has no port 'clk'"
    refused 's/absent out_TLAST/absent out_TVALID/' "'out_TVALID' is not optional"
    refused 's/tie enable = 1/tie enable = 2/' "'enable' has 1 bits"
    refused 's/^tie/bind/' "bad.map:9:1: error: this is not a line"
    refused 's/GAIN/LOSS/' LOSS
    refused 's/gain_stage/other/' "no module 'other'"
    refused '/absent/d' "has no pin out_TLAST"
}

test_folder_with_package_and_image() {
    mkdir 'my rtl'
    sed -e 's/16.(GAIN)/factors[types::CHOSEN]/' \
        -e 's/^    assign s_tready/logic [15:0] factors[2]; initial $readmemh(".\/rom.dat", factors);\n&/' \
        gain.sv >'my rtl/gain.sv'
    echo 'package types; localparam CHOSEN = 1; endpackage' >'my rtl/types.sv'
    echo '7 3' >'my rtl/rom.dat'
    expect 0 cosim gain.c --rtl 'my rtl' --rtl-map gain.map
    expect 0 cosim gain.c --rtl 'my rtl'/*.sv --rtl-map gain.map
    mkdir empty
    expect 2 cosim gain.c --rtl empty
    has err "'empty' holds no .v or .sv file"
}

test_verilog_as_saved() {
    cp gain.sv clean.sv
    sed 's/$/\r/' clean.sv >gain.sv
    gain 0 --rtl-map gain.map
    tr '\n' '\r' <clean.sv >gain.sv
    gain 2 --rtl-map gain.map
    has err "line 1 of 'gain.sv' ends in CR alone"
    iconv -t UTF-16 clean.sv >gain.sv
    gain 2 --rtl-map gain.map
    has err "'gain.sv' is UTF-16"
    printf '\n// The comment would swallow this.\r`define FAST\r' >settings.vh
    echo '`include "settings.vh"' | cat - clean.sv >gain.sv
    gain 2 --rtl-map gain.map
    has err "line 2 of '(\./)?settings.vh' ends in CR alone"
}

test_finish_fails() {
    sed -i 's/^endmodule/always @(posedge clock) if (m_tvalid \&\& m_tdata == 30) $finish;\n&/' gain.sv
    gain 1 --rtl-map gain.map
    has err 'the RTL called \$finish'
}

test_assertions() {
    cat >checks.sv <<'END'
    logic [31:0] settled, seen;
    always_ff @(posedge clock) begin
        if (reset) settled <= 0;
        assert (settled == 0); // false at power-up
        unique case (s_tdata) 0: seen <= 1; endcase
    end
    assert property (@(posedge clock) !m_tvalid || m_tdata != 30);
END
    sed -i -e '/^endmodule/i `include "checks.sv"' gain.sv
    gain 1 --rtl-map gain.map
    has out 'checks.sv:7: Assertion failed'
    [ -s hwkit-failure.vcd ] || fail "no window"
}

test_a_map_for_each_block() {
    { sed 's/int main(/int first_main(/' gain.c &&
        sed -e '/^#include\|^enum/d' -e 's/Gain/Boost/g; s/gain_fire/boost_fire/g; s/\* 3/* 5/' \
            -e 's/\bhost\b/other_host/g; s/int status = /&first_main() | /' gain.c; } >both.c
    { echo 'block Gain' && cat gain.map; } >first.map
    { echo 'block boost' && sed 's/GAIN = 3/GAIN = 5/' gain.map; } >second.map
    local command=(cosim both.c --rtl gain.sv --no-diagnosis --json result.json --rtl-map first.map)
    expect 0 "${command[@]}" --rtl-map second.map
    [ "$(figure result.json compared)" = 6000 ] || fail "both blocks must be compared"
    expect 2 "${command[@]}" --rtl-map gain.map
    has err 'each needs a line `block NAME`'
    expect 2 "${command[@]}" --rtl-map first.map
    has err "'Gain' has a port map already"
    sed -i 's/boost/bust/' second.map
    expect 2 "${command[@]}" --rtl-map second.map
    has err "second.map:1:1: error: there is no block 'bust'"
}

test_register_header() {
    expect 0 extract difference.c -DREORDERED -o other
    sed -e 's/HWKIT_TAPS/NEVER/' -e 's/s_axi_control_/s_axi_BUS1_/g' other/difference/difference.v >other.v
    local command=(cosim difference.c --rtl other.v --no-diagnosis)
    expect 1 "${command[@]}"
    cp other/difference/driver/xdifference_hw.h .
    expect 0 "${command[@]}" --rtl-registers xdifference_hw.h
    sed -i 's/\(BITS_B_DATA *\)32/\164/' xdifference_hw.h
    expect 2 "${command[@]}" --rtl-registers xdifference_hw.h
    has err "'b' has 64 bits in the RTL and 32 here"
    sed -i '/_B_DATA/d' xdifference_hw.h
    expect 2 "${command[@]}" --rtl-registers xdifference_hw.h
    has err "the RTL has no register 'b'"
}

test_function_unfit_for_hardware() {
    expect 0 extract sum.c --top sum -o other
    sed -e '1i #include <stdlib.h>' -e 's/total += values\[i\]/total += values[i] + atoi("0")/' sum.c >unfit.c
    expect 2 check unfit.c --top sum
    expect 0 cosim unfit.c --top sum --rtl other/sum/sum.v
}

"test_$1"
