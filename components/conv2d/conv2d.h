// A 2-D filter of 8-bit pixels, one a clock, with line buffers. A launch takes one image, row by
// row, and gives a pixel wherever the whole window fits, with TLAST at the end of each row.
// weights[0][0] is for the window's top left. The sum is shifted right and clamped.
#include <hwkit/hwkit.h>

#ifndef MAX_WIDTH
#define MAX_WIDTH 64
#endif
#ifndef WINDOW
#define WINDOW 3 // at least 2
#endif

enum { HW_OWN(max_width) = MAX_WIDTH, HW_OWN(window) = WINDOW };

typedef struct {
    HwComponent base;
    uint16_t width, height;
    int8_t weights[WINDOW][WINDOW];
    uint8_t shift; // from 0 to 15
    bool refused;  // `width` was above MAX_WIDTH, and nothing was done
    HW_STREAM(uint8_t) in, out;
    uint8_t lines[MAX_WIDTH][WINDOW - 1];
    uint8_t window[WINDOW][WINDOW];
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
#pragma HLS array_partition variable = self->lines complete dim = 2
    self->refused = self->width > MAX_WIDTH;
    uint32_t pixels = self->refused ? 0 : (uint32_t)self->width * self->height;
    for (uint16_t x = 0, y = 0; pixels > 0; pixels--) {
#pragma HLS pipeline
        uint8_t pixel = hw_read(self->in);
        int32_t sum = 0;
        for (int row = 0; row < WINDOW; row++) {
            uint8_t newest = row < WINDOW - 1 ? self->lines[x][row] : pixel;
            if (row > 0)
                self->lines[x][row - 1] = newest;
            for (int k = 0; k < WINDOW; k++) {
                self->window[row][k] = k < WINDOW - 1 ? self->window[row][k + 1] : newest;
                sum += self->weights[row][k] * self->window[row][k];
            }
        }
        sum >>= self->shift % 16;
        bool ends_row = x + 1 == self->width;
        if (x >= WINDOW - 1 && y >= WINDOW - 1)
            hw_write_last(self->out, sum < 0 ? 0 : sum > 255 ? 255 : sum, ends_row);
        x = ends_row ? 0 : x + 1;
        y += ends_row;
    }
}

HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(width), HW_IN(height), HW_IN(weights),
             HW_IN(shift), HW_OUT(refused), HW_STREAM_IN(in), HW_STREAM_OUT(out));

#undef HW_VARIANT
#undef MAX_WIDTH
#undef WINDOW
