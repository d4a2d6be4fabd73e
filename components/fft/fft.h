// A streaming FFT: radix 2, with one delay line for each stage. A launch transforms `frames` frames
// at a point a clock. Results are divided by the size, and leave in order with TLAST on each frame.
#include "butterfly.h"

#include <hwkit/hwkit.h>

#ifndef LOG2_POINTS
#define LOG2_POINTS 3 // from 1 to 10
#endif

enum { HW_OWN(points) = 1 << LOG2_POINTS };

// The fewest steps between two uses of one place in the spectrum.
#define FFT_REUSE ((2 << LOG2_POINTS / 2) - 1)

typedef struct {
    HwComponent base;
    uint16_t frames;
    HW_STREAM(Iq) in, out;
    // The last three stages keep their few points in registers, so a RAM's word rests 8 steps or
    // more.
    uint64_t delays[HW_OWN(points) / 2][8], short_delays[3][4];
    Sample spectrum_re[HW_OWN(points)], spectrum_im[HW_OWN(points)];
    // Every stage reads a twiddle in each clock, so the first launch gives each a copy of its own.
    FftTwiddle twiddles[LOG2_POINTS][HW_OWN(points) / 2];
    bool has_twiddles;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
#if LOG2_POINTS > 3
#pragma HLS array_partition variable = self->delays complete dim = 2
#endif
#pragma HLS array_partition variable = self->short_delays complete dim = 1
#pragma HLS array_partition variable = self->twiddles complete dim = 1
    const uint32_t points = HW_OWN(points), total = self->frames * points, latency = 2 * points - 1;
    for (int stage = 0; stage < LOG2_POINTS; stage++) {
        uint32_t span = points >> (stage + 1);
        for (uint32_t place = 0; !self->has_twiddles && place < span; place++)
            self->twiddles[stage][place] = fft_twiddle(place, span);
    }
    self->has_twiddles = true;

    for (uint32_t step = 0; step < total + latency; step++) {
#pragma HLS pipeline
#if LOG2_POINTS > 3
#pragma HLS dependence variable = self->delays inter true distance = 8
#pragma HLS dependence variable = self->spectrum_re inter true distance = FFT_REUSE
#pragma HLS dependence variable = self->spectrum_im inter true distance = FFT_REUSE
#endif
        Iq sample = {{.raw = 0}, {.raw = 0}};
        if (step < total)
            sample = hw_read(self->in);
        FftPoint x = cfx_to(FftPoint, sample);
        for (int stage = 0; stage < LOG2_POINTS; stage++) {
#pragma HLS unroll
            int later = LOG2_POINTS - 1 - stage;
            uint32_t span = 1U << later, place = step & (span - 1);
            uint64_t *delayed =
                later < 3 ? &self->short_delays[later][place] : &self->delays[place][stage];
            x = fft_stage(x, delayed, self->twiddles[stage][place], step & span);
        }

        // The stages reverse the bits of the index. Reversing them in every other frame undoes that
        // with one buffer, since each point is written where one has just been read.
        uint32_t index = (step + 1) % points, reversed = 0;
        for (int bit = 0; bit < LOG2_POINTS; bit++)
            reversed |= (index >> bit & 1) << (LOG2_POINTS - 1 - bit);
        uint32_t place = (step + 1) & points ? reversed : index;
        Iq result = {self->spectrum_re[place], self->spectrum_im[place]};
        fx_set(self->spectrum_re[place], x.re);
        fx_set(self->spectrum_im[place], x.im);
        if (step >= latency)
            hw_write_last(self->out, result, index == points - 1);
    }
}

_Static_assert(LOG2_POINTS >= 1 && HW_OWN(points) <= (int)FFT_MAX_POINTS,
               "LOG2_POINTS is from 1 to 10");
HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(frames), HW_STREAM_IN(in),
             HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef LOG2_POINTS
#undef FFT_REUSE
