// Counts float samples in memory into bins, as numpy.histogram does. Bin k holds those from edge k
// up to edge k + 1, and the last bin its upper edge too. NaNs and samples outside are left out.
#include <hwkit/hwkit.h>

#ifndef MAX_BINS
#define MAX_BINS 8
#endif

enum { HW_OWN(max_bins) = MAX_BINS };

typedef struct {
    HwComponent base;
    uint64_t samples, edges, counts; // addresses: floats, bins + 1 rising floats, and uint32_t
    uint32_t sample_count, bins;
    bool refused; // `bins` was 0 or above MAX_BINS, and nothing was done
    HW_MASTER(float) mem;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    uint32_t bins = self->bins;
    self->refused = bins == 0 || bins > MAX_BINS;
    if (self->refused)
        return;
    float edges[MAX_BINS + 1] = {0};
#pragma HLS array_partition variable = edges complete
    uint32_t counts[MAX_BINS] = {0};
    hw_burst_read(self->mem, self->edges, edges, bins + 1);
    float top = edges[bins];

    hw_load_begin(self->mem, self->samples, self->sample_count);
    for (uint32_t i = 0; i < self->sample_count; i++) {
        float x = hw_load_next(self->mem);
        uint32_t bin = 0;
        for (uint32_t k = 1; k < MAX_BINS; k++) {
#pragma HLS unroll
            bin += (k < bins) & (x >= edges[k]);
        }
        if (x >= edges[0] && x <= top)
            counts[bin]++;
    }
    hw_burst_write(self->mem, self->counts, counts, bins);
}

HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(samples), HW_IN(edges), HW_IN(counts),
             HW_IN(sample_count), HW_IN(bins), HW_OUT(refused), HW_MASTER_PORT(mem));

#undef HW_VARIANT
#undef MAX_BINS
