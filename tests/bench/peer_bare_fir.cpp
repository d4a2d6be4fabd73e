// The FIR's Verilog in a bare Verilator loop: peer_bare_fir CYCLES. It is started once and fed one
// endless packet, with no checks.
#include "Vfir.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

static void tick(Vfir &top)
{
    top.ap_clk = 0;
    top.eval();
    top.ap_clk = 1;
    top.eval();
}

static void write_register(Vfir &top, uint32_t offset, uint32_t value)
{
    top.s_axi_control_AWADDR = offset;
    top.s_axi_control_WDATA = value;
    top.s_axi_control_WSTRB = 0xf;
    top.s_axi_control_AWVALID = top.s_axi_control_BREADY = 1;
    tick(top);
    top.s_axi_control_AWVALID = 0;
    top.s_axi_control_WVALID = 1;
    tick(top);
    top.s_axi_control_WVALID = 0;
    tick(top);
}

int main(int argc, char **argv)
{
    const uint64_t cycles = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
    VerilatedContext context;
    context.threads(1);
    Vfir top(&context);
    tick(top);
    top.ap_rst_n = 1;
    for (uint32_t offset = 0x20; offset < 0x40; offset += 4)
        write_register(top, offset, offset * 0x10203);
    write_register(top, 0, 1);

    uint64_t checksum = 0;
    top.in_TVALID = top.out_TREADY = 1;
    for (uint64_t cycle = 0; cycle < cycles; cycle++) {
        top.in_TDATA = uint16_t(cycle * 7919);
        tick(top);
        if (top.out_TVALID)
            checksum = checksum * 31 + top.out_TDATA;
    }
    std::printf("checksum=%" PRIu64 "\n", checksum);
    return checksum == 0;
}
