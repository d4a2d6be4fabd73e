// Every form of simulation-only code, all of it harmless.
#include <assert.h>
#include <hwkit/hwkit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIMIT 100
#define TRACE(...) SIM_ONLY fprintf(stderr, __VA_ARGS__)
#define DEBUG_ONLY SIM_ONLY
#define CLAMP(v) do { if ((v) > LIMIT) { TRACE("clamped\n"); (v) = LIMIT; } } while (0)
#define SEND(self, v) do { SIM_ONLY (self)->sent++; hw_write((self)->out, v); } while (0)

typedef struct {
    SIM_ONLY const char *label;
    int low, high;
    SIM_ONLY unsigned hits;
} Range;

SIM_ONLY typedef struct {
    const int *watched;
    int *samples;
    int count;
} Log;

typedef struct {
    HwComponent base;
    int32_t x, y;
    HW_STREAM(int32_t) out;
    SIM_ONLY unsigned sent, skipped; // two at once
    int total, SIM_ONLY checks;
    DEBUG_ONLY FILE *file;
    SIM_ONLY struct {
        int history[4];
    } debug;
    Log SIM_ONLY log;
} Marks;

static SIM_ONLY int launches;
static const Range ranges[] = {{"small", 0, 9, 0}, {.label = "large", .low = 10, .high = LIMIT}};

static int square(int v) { return v * v; }
static void add_to(int *sum, const int *term) { *sum += *term; }
static int *slot(int *array, int i) { return &array[i & 3]; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

SIM_ONLY static void record(Log *log);
static void record(Log *log)
{
    log->samples[log->count++ & 3] = *log->watched;
    qsort(log->samples, 4, sizeof(int), compare);
}

static void run(Marks *self)
{
    int value = self->x;
    char text[16];
    SIM_ONLY int before = self->total, sum = 0;

    // This comment is about stripped code.
    SIM_ONLY {
        launches++;
        add_to(&sum, &self->total);
        *slot(self->debug.history, value) = *slot(&self->total, 0);
        self->log = (Log){&self->total, self->debug.history, launches};
        for (int i = 0; i < 4; i++)
            if (i == value)
                break;
    }
    record(&self->log);
    CLAMP(value);
    add_to(&self->total, &value); // the same helper, on hardware state
    snprintf(text, sizeof text, "%d", square(value));
    puts(text);
    assert(self->total == before + value && sum == before);

    if (value < 0)
        SIM_ONLY self->skipped++;
    else if (value == 0)
        printf("zero\n");
    else
        SEND(self, value);
    for (int i = 0; i < 2; i++, SIM_ONLY self->checks++)
        if (value >= ranges[i].low && value <= ranges[i].high)
            self->y = i;
    switch (value) {
    case 1: hw_delay(self, 3);
    default: self->checks++;
    }
    value > 50 && puts("high");
    if (launches > 2 && value) {
        printf("again\n");
    }
    (void)before;
    SIM_ONLY SIM_CHECK(self->base.obj.sim, hw_now(self) > 0);
}

HW_COMPONENT(Marks, HW_ON_START(run), HW_IN(x), HW_OUT(y), HW_STREAM_OUT(out));

static void host(Simulation *sim, void *arg)
{
    Marks *dut = arg;
    for (int x = 1; x < 300; x *= 4) {
        int32_t word = 0;
        host_set(dut, x, x);
        host_start(dut);
        host_recv(dut->out, &word, 1);
        host_wait(dut);
        SIM_CHECK(sim, word == (x > LIMIT ? LIMIT : x) && host_get(dut, y) == (x > 9));
    }
}

int main(void)
{
    Simulation *sim = sim_new();
    SimClock *clk = sim_clock_new(sim, "clk", 10 * SIM_NS);
    sim_spawn(sim, "host", host, HW_NEW(Marks, sim, "marks", clk));
    int status = sim_run(sim);
    sim_free(sim);
    return status;
}
