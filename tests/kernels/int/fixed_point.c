// <hwkit/fixed.h> in a plain function: gcc's limbs in the model meet clang's _BitInt in hardware.
#include <hwkit/fixed.h>

typedef FX_FIXED(12, 3, FX_RND_CONV, FX_SAT_SYM) Short;
typedef FX_UFIXED(60, 20) Long;
typedef FX_FIXED(150, 80, FX_RND) Total;

static Short mix(Short a, Short b)
{
    return fx_to(Short, fx_add(fx_mul(a, b), fx_abs(fx_sub(a, b))));
}

Short kernel(const Short x[8], Long gain, double bias, Total *total)
{
    Short y = fx_from_double(Short, bias);
    for (int i = 0; i < 8; i++) {
        fx_accumulate(*total, fx_mul(fx_mul(x[i], gain), gain));
        y = mix(mix(y, x[i]), fx_shr(x[i], i));
        if (fx_gt(x[i], y) && x[i].raw)
            fx_set(y, fx_div(y, x[i]));
    }
    printf("%g\n", fx_to_double(fx_neg(y)));
    return y;
}

int main(void)
{
    Total total = {{0}};
    uint64_t seed = 1, checksum = 0;
    for (int call = 0; call < 20; call++) {
        Short x[8];
        for (int i = 0; i < 8; i++)
            x[i] = fx_from_raw(Short, (seed = seed * 6364136223846793005U + 1) >> 40);
        Short y = kernel(x, fx_from_raw(Long, seed), call * 0.47 - 5, &total);
        checksum = checksum * 31 + y.raw + total.raw[0] + total.raw[2];
    }
    printf("checksum=%llx\n", (unsigned long long)checksum);
    return 0;
}
