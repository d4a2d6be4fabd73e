#!/usr/bin/env bash
# A master that hears SLVERR or DECERR says so until the host clears that.
source "$(dirname "$0")/../common.sh"
designs=$here/designs
export HWKIT_OPT=0

expect 0 extract "$designs/copy.c"
cat >drive.c <<'END'
#define HWKIT_SIMULATION
#define main design_main
#include "copy.c"
#undef main
#include "hls_out/copy/driver/xcopy.c"

static void drive(Simulation *sim, void *bench)
{
    XCopy driver;
    XCopy_Initialize(&driver, (uintptr_t)((Bench *)bench)->dut);
    check_copy(sim, bench, 0, 0, 20);
    if (CLEARS)
        XCopy_ClearBusError(&driver);
    SIM_CHECK(sim, !XCopy_HasBusError(&driver));
    XCopy_Set_count(&driver, 0); // cosim goes on to launch it by itself
}

int main(void)
{
    Simulation *sim = sim_new();
    Bench bench = {HW_NEW(Copy, sim, "copy", sim_clock_new(sim, "clk", 10 * SIM_NS)),
                   hw_memory_new(sim, "dram", (HwMemoryOptions){0})};
    hw_attach(bench.dut->mem, bench.memory);
    sim_spawn(sim, "drive", drive, &bench);
    return sim_run(sim);
}
END

# responds STATUS PIN VALUE CLEARS. The model hears no errors, so a flag that is set shows as a
# mismatch.
responds() {
    damage hls_out/copy/copy.v "s/\.$2(m_axi_mem_$2)/.$2(count == 20 ? 2'd$3 : 2'd0)/"
    expect "$1" cosim drive.c -I "$designs" -DCLEARS="$4" --rtl damaged.v --no-diagnosis
}
flagged='mismatch on ISR.*RTL 0x80000000'
responds 1 RRESP 2 0
has err "$flagged"
responds 1 BRESP 3 0
has err "$flagged"
responds 0 BRESP 3 1
