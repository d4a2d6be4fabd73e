#!/usr/bin/env bash
# check.sh CASE WRITE_TOP
source "$(dirname "$0")/../common.sh"
write_top=$2

case $1 in
behaviour)
    "$write_top" unit > behaviour.v
    iverilog -g2012 -o behaviour.vvp behaviour.v "$here/slave_tb.v"
    vvp behaviour.vvp | tee behaviour.log
    grep -q passed behaviour.log
    ;;
lint)
    # `table` is free-running, has no registers, and is named with a keyword.
    for name in unit awkward many table; do
        "$write_top" $name > lint.v
        verilator --lint-only -Wall -Wno-DECLFILENAME lint.v
        verilator --lint-only -Wall -Wno-DECLFILENAME -DHWKIT_TAPS lint.v
        iverilog -g2005 -t null lint.v
        yosys -q -e . -p "read_verilog lint.v; hierarchy -check -top $name"
    done
    ;;
block_ram)
    "$write_top" unit > ram.v
    common="read_verilog ram.v; blackbox unit_core"
    yosys -q -p "$common; synth_ice40 -top unit -run :map_ffram; select -assert-none t:\$mem_v2"
    ;;
esac
