// Holds a type of its own in each place that a checkpoint saves. -DEDIT=<n> changes one of them and
// keeps its size; any other n changes only the code.
#include <hwkit/hwkit.h>

#ifndef EDIT
#define EDIT 0
#endif

typedef struct {
    HwComponent base;
    HW_STREAM(int32_t) in, out;
    unsigned low : 3, : 2, high : 9;
    struct {
#if EDIT == 1
        int32_t product, sum;
#else
        int32_t sum, product;
#endif
    } totals[2];
} Totals;

static void totals_fire(Totals *self)
{
    int32_t word = hw_read(self->in);
    self->totals[word & 1].sum += word;
    self->totals[word & 1].product += word * self->low++ + self->high--;
    hw_write(self->out, self->totals[0].sum * 3 + self->totals[1].product);
}

HW_COMPONENT(Totals, HW_FREE_RUNNING(totals_fire), HW_STREAM_IN(in), HW_STREAM_OUT(out));

// An int32_t, but a float after this edit.
#define NUMBER(edit) __typeof__(__builtin_choose_expr(EDIT == (edit), 0.0F, 0))

static struct {
    NUMBER(2) total;
    const int32_t *last;
    int32_t words[2];
} kept;

typedef struct {
    SimObj obj;
    NUMBER(3) count;
    SimStore *waiting, *spare;
    Totals *dut;
} Bench;

static void bench_checkpoint(SimObj *obj, SimArchive *archive)
{
    SIM_ARCHIVE(archive, (Bench *)obj, count);
}

static void test(Simulation *sim, void *arg)
{
    Bench *bench = arg;
    struct {
        NUMBER(4) round;
    } at = {0};
    SIM_RESUME(sim, at);
    NUMBER(5) item = 1;
    float spare;
    sim_stats_schedule(sim, SIM_STATS_RESET, 6 * SIM_US, 0);
    sim_exit_at(sim, 9 * SIM_US, 0, "enough");
    for (; at.round < 8; at.round++) {
        SIM_SAFE_WAIT(sim, sim_wait(sim, SIM_US));
        sim_store_try_get(bench->spare, &spare);
        sim_store_try_get(bench->waiting, &item);
        host_send(bench->dut->in, &(int32_t){item + bench->count++}, 1);
        host_recv(bench->dut->out, kept.words, 1);
        kept.total += kept.last ? *kept.last : 0;
        kept.last = kept.words;
        item = kept.words[0] % 100;
        sim_store_put(bench->waiting, &item);
    }
    printf("total %d\n", (int)kept.total);
    sim_wait(sim, 5 * SIM_US);
}

int main(void)
{
    static const SimObjOps ops = {.checkpoint = bench_checkpoint};
    Simulation *sim = sim_new();
    Bench *bench = SIM_OBJ_NEW(Bench, sim, "bench", &ops);
    bench->waiting = sim_store_new(sim, "waiting", sizeof(int32_t), 1);
    bench->spare = sim_store_new(sim, "spare", sizeof(float), 1);
    bench->dut = HW_NEW(Totals, sim, "totals", sim_clock_new(sim, "clk", 10 * SIM_NS));
    SIM_KEEP(sim, kept);
    sim_spawn(sim, "test", test, bench);
    fprintf(stderr, "edit %d\n", EDIT);
    return sim_run(sim);
}
