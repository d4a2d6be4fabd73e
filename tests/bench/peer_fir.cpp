// bench_fir in SystemC: peer_fir PACKETS. The kernel takes a sample a cycle, between sc_fifos of
// the default depth; the DMA and the host move words in no time.
#include "peer_launched.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

enum { TAPS = 16, PACKET = 1000 };

template <typename T> struct Beat {
    T data = 0;
    bool last = false;
};

template <typename T> std::ostream &operator<<(std::ostream &out, const Beat<T> &beat)
{
    return out << beat.data;
}

struct Fir : Launched {
    int16_t taps[TAPS] = {}, delay[TAPS] = {};
    uint32_t count = 0;
    sc_core::sc_fifo<Beat<int16_t>> in;
    sc_core::sc_fifo<Beat<int32_t>> out;

    explicit Fir(const sc_core::sc_module_name &name) : Launched(name)
    {
    }

    void on_start() override
    {
        bool last = false;
        for (count = 0; !last; count++) {
            for (int k = TAPS - 1; k > 0; k--)
                delay[k] = delay[k - 1];
            const Beat<int16_t> beat = in.read();
            delay[0] = beat.data;
            last = beat.last;

            int32_t sum = 0;
            for (int k = 0; k < TAPS; k++)
                sum += taps[k] * delay[k];
            wait(period);
            out.write({sum, last});
        }
        std::printf("filtered %u samples\n", count);
    }
};

int sc_main(int argc, char **argv)
{
    const uint64_t packets = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
    uint64_t checksum = 0;
    Fir dut("fir");
    int16_t x[PACKET];
    sc_core::sc_event sent;
    sc_core::sc_spawn([&] {
        for (;;) {
            sc_core::wait(sent);
            for (int i = 0; i < PACKET; i++)
                dut.in.write({x[i], i == PACKET - 1});
        }
    });
    sc_core::sc_spawn([&] {
        for (int k = 0; k < TAPS; k++)
            dut.set(dut.taps[k], int16_t(100 * k - 731));
        for (uint64_t p = 0; p < packets; p++) {
            for (int i = 0; i < PACKET; i++)
                x[i] = int16_t((p + i) * 7919);
            dut.start();
            sent.notify();
            for (Beat<int32_t> beat = {}; !beat.last;) {
                beat = dut.out.read();
                checksum = checksum * 31 + uint32_t(beat.data);
            }
            dut.await();
            sc_assert(dut.get(dut.count) == PACKET);
        }
    });
    sc_core::sc_start();
    std::printf("checksum=%" PRIu64 "\n", checksum);
    return 0;
}
