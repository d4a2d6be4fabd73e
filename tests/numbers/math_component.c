// A kernel gets hwkit's math library at every level, even for constant arguments, while its
// testbench, running in turns with it, keeps libm.
#include <hwkit/hwkit.h>
#include <hwkit/hwkit_math.h>
#include <math.h>

// Where the library's result is not the nearest, so that neither libm nor a compiler gives it.
#define TELLING (-0x1.afa0d6p-21F)

typedef struct {
    double wide[4];
    float narrow[5];
} Results;

typedef struct {
    HwComponent base;
    HW_STREAM(double) in;
    HW_STREAM(Results) out;
} Functions;

static void functions_step(Functions *self)
{
    double x = hw_read(self->in);
    float f = (float)x;
    Results results = {{sin(x), cos(x), exp(x), log(x)},
                       {sinf(f), cosf(f), expf(f), logf(f), expf(TELLING)}};
    hw_write(self->out, results);
}

HW_COMPONENT(Functions, HW_FREE_RUNNING(functions_step), HW_STREAM_IN(in), HW_STREAM_OUT(out));

static bool same(double x, double y)
{
    return x == y || (isnan(x) && isnan(y));
}

static void testbench(Simulation *sim, void *block)
{
    Functions *functions = block;
    static const double edges[] = {0,    -0.0,  1,    0x1p-1074, 0x1p-140, -740,
                                   -100, 709.7, 1e22, 1e300,     INFINITY, NAN};
    enum { EDGES = sizeof edges / sizeof *edges };
    for (int i = 0; i < 300; i++) {
        double x = i < EDGES ? edges[i] : ldexp(sin(i), i % 23 - 12);
        float f = (float)x;
        Results got;
        host_send(functions->in, &x, 1);
        host_recv(functions->out, &got, 1);
        double wide[] = {hwkit_sin(x), hwkit_cos(x), hwkit_exp(x), hwkit_log(x)};
        float narrow[] = {hwkit_sinf(f), hwkit_cosf(f), hwkit_expf(f), hwkit_logf(f)};
        for (int k = 0; k < 4; k++)
            SIM_CHECK(sim, same(got.wide[k], wide[k]) && same(got.narrow[k], narrow[k]));
        SIM_CHECK(sim, got.narrow[4] == hwkit_expf(TELLING));
        SIM_CHECK(sim, got.narrow[4] != expf(TELLING));
    }
}

int main(void)
{
    Simulation *sim = sim_new();
    Functions *functions =
        HW_NEW(Functions, sim, "functions", sim_clock_new(sim, "clk", 10 * SIM_NS));
    sim_spawn(sim, "testbench", testbench, functions);
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
