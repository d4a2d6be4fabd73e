// bench_affine in SystemC: peer_affine LAUNCHES
#include "peer_launched.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

struct Affine : Launched {
    int32_t x = 0, a = 0, b = 0, y = 0;
    unsigned clamped = 0;

    explicit Affine(const sc_core::sc_module_name &name) : Launched(name)
    {
    }

    void on_start() override
    {
        int32_t raw = a * x + b;
        clamped += raw < 0;
        wait(2 * period);
        y = raw < 0 ? 0 : raw;
    }
};

int sc_main(int argc, char **argv)
{
    const uint64_t launches = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
    uint64_t checksum = 0;
    Affine dut("affine");
    sc_core::sc_spawn([&] {
        for (uint64_t i = 0; i < launches; i++) {
            dut.set(dut.x, int32_t(i % 1000));
            dut.set(dut.a, int32_t(i % 7) - 3);
            dut.set(dut.b, 500);
            dut.start();
            dut.await();
            checksum = checksum * 31 + uint32_t(dut.get(dut.y));
        }
    });
    sc_core::sc_start();
    std::printf("checksum=%" PRIu64 " clamped=%u\n", checksum, dut.clamped);
    return 0;
}
