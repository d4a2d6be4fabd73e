// The model is compiled by gcc and the hardware by clang, so the model differs from the extracted C
// although nothing is undefined.
#include <hwkit/hwkit.h>

#ifdef __clang__
enum { STEP = 2 };
#else
enum { STEP = 1 };
#endif

int draws;

int draw(void)
{
    return draws += STEP;
}

#ifdef COMPONENT
typedef struct {
    HwComponent base;
    SIM_ONLY char spacer[40];
    int start;
    HW_STREAM(int) out[2];
} Drawer;

static void on_start(Drawer *self)
{
    hw_write(self->out[1], self->start + STEP);
}

HW_COMPONENT(Drawer, HW_ON_START(on_start), HW_IN(start), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Drawer *drawer = arg;
    int word;
    host_set(drawer, start, 4);
    host_start(drawer);
    host_recv(drawer->out[1], &word, 1);
    host_wait(drawer);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "host", host, HW_NEW(Drawer, sim, "drawer", sim_clock_new(sim, "clk", 10 * SIM_NS)));
    return sim_run(sim);
}
#else
int main(void)
{
    return draw() < 0 || !draws;
}
#endif
