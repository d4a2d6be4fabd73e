// cosim: --top kernel
// An installed header whose text depends on the user's macros.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <csmith/safe_math.h>

int32_t kernel(int32_t a, int32_t b)
{
    return safe_add_func_int32_t_s_s(a, b);
}

int main(void)
{
    return kernel(2, 3) != 5 || kernel(INT32_MAX, 1) != INT32_MAX;
}
