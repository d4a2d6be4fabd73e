// The control block's side effects and every shape of register, through raw and typed accesses.
#include <hwkit/hwkit.h>

typedef struct {
    uint8_t r, g, b;
} Pixel;

typedef struct {
    int8_t shift;
    int64_t bias; // after padding
} Config;

typedef struct {
    HwComponent base;
    uint16_t rounds;
    Config config;
    Pixel palette[3];
    int16_t samples[200]; // a window
    int64_t total;
    uint32_t launches;
    uint8_t levels[3];
    Pixel image[10][10]; // a window
} Mixer;

static void mix(Mixer *self)
{
    self->total = self->config.bias;
    for (int i = 0; i < self->rounds; i++) {
        self->total += self->samples[i] >> self->config.shift;
        hw_delay(self, 1);
    }
    for (int i = 0; i < 3; i++) {
        self->levels[i] = self->palette[i].r + self->palette[i].b;
        self->image[9][7 + i] = self->palette[i];
    }
    self->launches++;
}

HW_COMPONENT(Mixer, HW_ON_START(mix), HW_IN(rounds), HW_IN(config), HW_IN(palette), HW_IN(samples),
             HW_OUT(total), HW_OUT(launches), HW_OUT(levels), HW_OUT(image));

#define CYCLES(n) ((n) * 10 * SIM_NS)

static void check_values(Simulation *sim, Mixer *dut)
{
    int16_t samples[200];
    for (int i = 0; i < 200; i++)
        samples[i] = (int16_t)(4 * i - 400);
    host_set_array(dut, samples, samples, 200);
    host_set(dut, samples[1], 0);
    host_set(dut, rounds, 200);
    host_set(dut, config, (Config){2, 1LL << 40});
    host_set(dut, palette[1], (Pixel){1, 2, 3});
    host_set(dut, palette[2].b, 9);
    host_start(dut);
    host_set(dut, config.bias, 0); // too late for this launch
    SIM_CHECK(sim, host_get(dut, launches) == 0);
    host_wait(dut);
    SIM_CHECK(sim, host_get(dut, total) == (1LL << 40) - 1);
    SIM_CHECK(sim, host_get(dut, levels[1]) == 4 && host_get(dut, levels[2]) == 9);
    SIM_CHECK(sim, host_get(dut, image[9][8]).g == 2 && host_get(dut, image[0][0].r) == 0);
    SIM_CHECK(sim, host_get(dut, samples[199]) == 396 && host_get(dut, config).shift == 2);
    SIM_CHECK(sim, host_read32(dut, host_offset(dut, palette[1])) == 0x030201);

    uint32_t valid = host_offset(dut, launches) + 4;
    SIM_CHECK(sim, host_read32(dut, valid) == 1);
    SIM_CHECK(sim, host_read32(dut, valid) == 0);
}

static void check_status(Simulation *sim, Mixer *dut)
{
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) == HW_CONTROL_IDLE);
    host_write32(dut, HW_CONTROL, HW_CONTROL_START);
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) == HW_CONTROL_START);
    host_write32(dut, HW_CONTROL, HW_CONTROL_START); // dropped
    sim_wait(sim, CYCLES(5000));
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) == 0xe);
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) == HW_CONTROL_IDLE);
    SIM_CHECK(sim, host_get(dut, launches) == 2);

    // Polling from each phase meets done in every position against the read.
    host_set(dut, rounds, 5);
    for (int phase = 0; phase < 6; phase++) {
        host_start(dut);
        sim_wait(sim, CYCLES(phase));
        while (!(host_read32(dut, HW_CONTROL) & HW_CONTROL_DONE))
            ;
    }
}

static void check_interrupt(Simulation *sim, Mixer *dut)
{
    host_write32(dut, HW_IER, HW_INTERRUPT_DONE);
    host_start(dut);
    host_wait(dut);
    SIM_CHECK(sim, host_read32(dut, HW_ISR) == HW_INTERRUPT_DONE && !host_interrupt(dut));
    host_write32(dut, HW_GIE, 1);
    host_wait_interrupt(dut);
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) & HW_CONTROL_INTERRUPT);
    host_write32(dut, HW_ISR, HW_INTERRUPT_DONE | HW_INTERRUPT_READY); // toggles both
    SIM_CHECK(sim, host_read32(dut, HW_ISR) == HW_INTERRUPT_READY && host_interrupt(dut));
    host_write32(dut, HW_ISR, HW_INTERRUPT_READY);
    SIM_CHECK(sim, host_read32(dut, HW_ISR) == 0 && !host_interrupt(dut));
    host_start(dut);
    host_wait_interrupt(dut);
    SIM_CHECK(sim, host_read32(dut, HW_CONTROL) == (0xe | HW_CONTROL_INTERRUPT));
}

static void check_auto_restart(Simulation *sim, Mixer *dut)
{
    uint32_t before = host_get(dut, launches);
    host_write32(dut, HW_CONTROL, HW_CONTROL_START | HW_CONTROL_AUTO_RESTART);
    for (int i = 0; i < 40; i++) {
        host_write32(dut, HW_ISR, HW_INTERRUPT_DONE);
        SIM_CHECK(sim, !(host_read32(dut, HW_CONTROL) & (HW_CONTROL_DONE | HW_CONTROL_READY)));
        host_read32(dut, HW_ISR);
    }
    host_write32(dut, HW_CONTROL, 0);
    host_wait(dut);
    SIM_CHECK(sim, host_get(dut, launches) > before + 2);
}

static void host(Simulation *sim, void *arg)
{
    check_values(sim, arg);
    check_status(sim, arg);
    check_interrupt(sim, arg);
    check_auto_restart(sim, arg);
}

int main(void)
{
    Simulation *sim = sim_new();
    sim_spawn(sim, "host", host, HW_NEW(Mixer, sim, "mixer", sim_clock_new(sim, "clk", CYCLES(1))));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
