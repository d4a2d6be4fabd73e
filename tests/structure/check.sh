#!/usr/bin/env bash
# check.sh CASE, or check.sh DESIGN for one of designs/.
source "$(dirname "$0")/../common.sh"
export HWKIT_OPT=0

# fails STATUS PATTERN ARGUMENT...: hwkit ends so, with that message and no output of the testbench.
fails() {
    expect "$1" "${@:3}"
    has err "$2"
    [ ! -s out ] || fail "the testbench has printed something"
}

# Both the model and the extractor refuse a composite with these entries.
refused_by_both() {
    fails 2 "$1" sim "$here/faults.c" "-DENTRIES=$2"
    fails 2 "faults.c:[0-9]+:[0-9]+: error: .*($1)" check "$here/faults.c" "-DENTRIES=$2"
}

case $1 in
mixed)
    run() { expect 0 sim "$here/designs/nested.c" --stall 40 --transfers "$@"; }
    run whole --level timed
    run inner --level timed --level studio.filter=rtl
    run parts --level rtl --level 'studio.filter.relays[1]=timed'
    test "$(wc -l <whole)" -gt 1000
    cmp whole inner
    cmp whole parts
    ;;
damage)
    expect 0 extract "$here/designs/nested.c" --top Studio
    damaged() {
        damage hls_out/studio/studio.v "$2"
        fails 1 "$1" cosim "$here/designs/nested.c" --rtl damaged.v --no-diagnosis
    }
    damaged 'mismatch on pin out_TREADY of studio.filter.relays\[1\]' 's/DEPTH(5)/DEPTH(6)/'
    damaged 'mismatch on the interrupt of studio' 's/| adder_interrupt//'

    # The diagnosis runs each member's extracted C, which here is not what the model ran.
    sed 's/first + second, last/first + second + OFFSET, last/' "$here/designs/nested.c" >differs.c
    printf '#ifdef __clang__\n#define OFFSET 1\n#else\n#define OFFSET 0\n#endif\n' |
        cat - differs.c >compilers.c
    fails 1 'agrees with the RTL' cosim compilers.c -I "$here/designs"
    ;;
files)
    expect 0 extract "$here/designs/variants.c" -DDEPTH=7
    grep -q '^#define DEPTH 7$' hls_out/first_sum/first_sum.c
    grep -q '^#define DEPTH 3$' hls_out/wide_sum/wide_sum.c
    expect 0 sim "$here/designs/variants.c" -DDEPTH=7 --level timed

    expect 0 extract "$here/designs/nested.c" --top studio
    grep -q '^#define XSTUDIO_CONTROL_OFFSET_FILTER_SUM 0x840$' hls_out/studio/driver/xstudio_hw.h

    expect 0 extract "$here/designs/side_signals.c" --top Unit
    sed -n '/^module unit /,/^);/p' hls_out/unit/unit.v >pins
    has pins '\[23:0\] in_TDATA' '\[2:0\] out_TKEEP' 'wire in_TUSER' 'wire timer_expired'

    expect 0 extract "$here/designs/registers.c" --top Ledger
    cat >drive.c <<'END'
#define HWKIT_SIMULATION
#define main design_main
#include "registers.c"
#undef main
#include "hls_out/ledger/driver/xledger.c"

static void drive(Simulation *sim, void *dut)
{
    XLedger ledger;
    XLedger_Initialize(&ledger, (uintptr_t)dut);
    SIM_CHECK(sim, XLedger_Get_total(&ledger) == XLEDGER_CONTROL_RESET_TOTAL);
    XLedger_Set_total(&ledger, 1ULL << 40);
    XLedger_Clear_events(&ledger, 1);
    XLedger_Set_requests(&ledger, 0x20);
    XLedger_Set_requests(&ledger, 0x40);
    SIM_CHECK(sim, XLedger_Get_total(&ledger) == 1ULL << 40);
    SIM_CHECK(sim, XLedger_Get_events(&ledger) == (XLEDGER_CONTROL_RESET_EVENTS & ~1));
    SIM_CHECK(sim, XLedger_Get_requests(&ledger) == 0x60);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "drive", drive, HW_NEW(Ledger, sim, "ledger", sim_clock_new(sim, "clk", SIM_US)));
    return sim_run(sim);
}
END
    expect 0 sim drive.c -I "$here/designs"
    ;;
driver)
    expect 0 extract "$here/designs/nested.c" --top Studio
    cat >drive.c <<'END'
#define HWKIT_SIMULATION
#define main design_main
#include "nested.c"
#undef main
#include "hls_out/studio/driver/xstudio.c"

static void drive(Simulation *sim, void *arg)
{
    Studio *dut = arg;
    XStudio studio;
    XStudio_Initialize(&studio, (uintptr_t)dut);
    for (int i = 0; i < COUNT; i++)
        XStudio_Write_player_table_Words(&studio, i, &(u32){entry(i)}, 1);
    XStudio_Set_player_count(&studio, COUNT);
    XStudio_Set_filter_sum_gain(&studio, 3);
    XStudio_adder_InterruptEnable(&studio, 1);
    XStudio_Start(&studio);
    SIM_CHECK(sim, !XStudio_IsDone(&studio));
    check_packet(sim, dut, 0);
    while (!XStudio_IsDone(&studio))
        continue;
    SIM_CHECK(sim, XStudio_adder_InterruptGetStatus(&studio) == 1);
    SIM_CHECK(sim, XStudio_player_InterruptGetStatus(&studio) == 0);
    sim_wait(sim, SIM_US);
    SIM_CHECK(sim, XStudio_Get_filter_relays_1_passed(&studio) == COUNT);
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "drive", drive, HW_NEW(Studio, sim, "studio", clk));
    return sim_run(sim);
}
END
    cc -c -Wall -Wextra -Werror hls_out/studio/driver/xstudio.c
    expect 0 sim drive.c -I "$here/designs"
    ;;
connections)
    expect 0 sim "$here/faults.c"
    has out started
    joined() { fails 2 "$1" sim "$here/faults.c" "-DJOIN=$2"; }
    fifo='hw_connect(pair->out, single->in, 2)'
    wire='hw_connect_wire(pair, a.busy, single, enable)'
    joined 'pair.b.out is not connected' "$wire"
    joined 'single.enable is not connected' "$fifo"
    joined 'the input is connected already' "$fifo, $wire, hw_connect(single->out, single->in, 1)"
    joined 'the input is connected already' "$fifo, $wire, $wire"
    joined 'the host cannot claim pair.a.in' "$fifo, $wire, hw_connect(single->out, pair->in, 1)"
    joined 'from an output to an input' 'hw_connect(single->in, pair->out, 2)'
    joined 'wires of different types' 'hw_connect_wire(pair, a.busy, single, gain)'
    joined 'no wire of single' 'host_drive(single, gain, 1)'

    # Without hw_require_connections, it shows once the words have come to a halt.
    sed '/hw_require_connections\|puts(\|host_claim/d' "$here/faults.c" >lenient.c
    for level in model timed; do
        fails 2 'connection is missing: pair.b.out has a word to give and single.in waits' \
            sim lenient.c "-DJOIN=$wire" --level $level
    done
    ;;
tables)
    out='HW_EXPORT(out, b.out)'
    refused_by_both "a.out'? is not connected" "$out"
    refused_by_both "a.out'? is connected twice" "HW_FIFO(a.out, b.in, 2), HW_EXPORT(out, a.out)"
    refused_by_both 'from an output to an input' "HW_FIFO(b.in, a.out, 2), $out"
    refused_by_both 'the depth must be' "HW_FIFO(a.out, b.in, 0), $out"
    refused_by_both 'connected (already|twice)' "HW_FIFO(a.out, b.in, 2), $out, HW_WIRE(b.busy, b.enable)"
    refused_by_both 'is listed twice' "HW_FIFO(a.out, b.in, 2), $out, HW_MEMBER(Stage, b)"

    sed 's/Stage a, b;/Stage a, b, unlisted;/' "$here/faults.c" >unlisted.c
    for use in 'host_start(&pair->unlisted)' 'host_drive(&pair->unlisted, enable, 1)'; do
        fails 2 "unlisted.c:[0-9]+: error: this component is not in its composite's table" \
            sim unlisted.c "-DJOIN=$use"
    done

    mistyped=(mistyped.c -DWORD=char "-DENTRIES=HW_FIFO(a.spare[0], b.in, 2)")
    sed 's/HW_EXPORT(spare.0., a.spare.0.),//' "$here/faults.c" >mistyped.c
    fails 2 'HW_FIFO joins streams of different types' sim "${mistyped[@]}"
    fails 2 "this joins 'char' to 'int'" check "${mistyped[@]}"
    fails 2 "window 'table' cannot have a reset value" check "$here/faults.c" '-DRESET=.table[9] = 1'
    sed 's/^#define WORD int/typedef struct { short data; unsigned TKEEP : 3; } Word;\n#define WORD Word/' \
        "$here/faults.c" >keep.c
    fails 2 'TKEEP of .spare. has 3 bits, and TDATA has 2 bytes' check keep.c
    ;;
*)
    for stall in 0 30 85; do
        expect 0 cosim --timed --stall $stall --seed $((stall + 1)) "$here/designs/$1.c"
    done
    expect 0 extract "$here/designs/$1.c"
    for verilog in hls_out/*/*.v; do
        verilator --lint-only -Wall "$verilog"
    done
    ;;
esac
