// C = A B, for square matrices that lie in memory row by row. A and B hold int16_t, and C int32_t,
// which wraps. A whole row of B is multiplied in each clock.
#include <hwkit/hwkit.h>

#ifndef SIZE
#define SIZE 4
#endif

enum { HW_OWN(size) = SIZE };

typedef struct {
    HwComponent base;
    uint64_t a, b, c; // addresses
    HW_MASTER(int16_t) source;
    HW_MASTER(int32_t) result;
} HW_SELF;

static void HW_OWN(on_start)(HW_SELF *self)
{
    int16_t b[SIZE][SIZE];
#pragma HLS array_partition variable = b complete dim = 2
    hw_load_begin(self->source, self->b, SIZE * SIZE);
    for (unsigned n = 0; n < SIZE * SIZE; n++)
        b[n / SIZE][n % SIZE] = hw_load_next(self->source);

    hw_load_begin(self->source, self->a, SIZE * SIZE);
    hw_store_begin(self->result, self->c);
    for (int i = 0; i < SIZE; i++) {
        int32_t row[SIZE] = {0};
#pragma HLS array_partition variable = row complete
        for (int k = 0; k < SIZE; k++) {
            int16_t a = hw_load_next(self->source);
            for (int j = 0; j < SIZE; j++) {
#pragma HLS unroll
                row[j] += a * b[k][j];
            }
        }
        for (int j = 0; j < SIZE; j++)
            hw_store_next(self->result, row[j]);
    }
    hw_store_end(self->result);
}

HW_COMPONENT(HW_SELF, HW_ON_START(HW_OWN(on_start)), HW_IN(a), HW_IN(b), HW_IN(c),
             HW_MASTER_PORT(source), HW_MASTER_PORT(result));

#undef HW_VARIANT
#undef SIZE
