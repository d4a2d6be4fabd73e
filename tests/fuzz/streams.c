// Networks of stream components, which by construction cannot deadlock at any FIFO depth.
//
// Packets pass down a chain of stages, launched or free-running. For each word of `in` a stage may
// read `side`, which the host keeps supplied; write `out` any number of times; write `tap`, which
// the host or a polling component drains; and send a word round a loop from `ask` to `reply`. The
// end of a packet always goes on to `out` and `tap`.
#include "family.h"
#include "generator.h"

#include "base/each.h"

enum { MAX_STAGES = 3 };

typedef struct {
    const char *type;
    const char *in_type, *out_type;
    bool launched, has_side, has_tap, has_poller, has_loop, has_windows, polls;
    unsigned side_count; // streams in the array `side`
} Stage;

static const char PRELUDE[] =
    "#include <hwkit/hwkit.h>\n"
    "#include <string.h>\n"
    "enum { PACKETS = 3, MOST = 4096 };\n"
    "typedef struct { uint8_t tag; int32_t value; } Padded;\n"
    "static uint64_t state;\n"
    "static uint64_t draw(void)\n{\n"
    "    state = state * 6364136223846793005 + 1442695040888963407;\n"
    "    return state >> 63 ? state >> 60 & 7 : state ^ state >> 31;\n}\n"
    "#define SEND(T, stream, count) do { \\\n"
    "    static T words[MOST]; \\\n"
    "    size_t size = (count); \\\n"
    "    for (size_t k = 0; k < size; k++) memcpy(&words[k], &(uint64_t){draw()}, sizeof(T)); \\\n"
    "    host_send(stream, words, size); \\\n"
    "} while (0)\n"
    "#define RECEIVE(T, stream) do { \\\n"
    "    static T words[MOST]; \\\n"
    "    for (int p = 0; p < PACKETS; p++) SIM_CHECK(sim, host_recv(stream, words, MOST) < MOST); "
    "\\\n"
    "} while (0)\n";

static bool is_padded(const char *type)
{
    return g_str_equal(type, "Padded");
}

static const char *word_type(Generator *g)
{
    return gen_chance(g, 15) ? "Padded" : gen_type(g);
}

static const char *out_word(Generator *g, const Stage *stage)
{
    const char *value = gen_expression(g, gen_below(g, 3));
    if (is_padded(stage->out_type))
        return gen_text(g, "((Padded){%s, %s})", gen_variable(g), value);
    return gen_text(g, "(%s)%s", stage->out_type, value);
}

static void write_out(Generator *g, const Stage *stage)
{
    const char *word = out_word(g, stage);
    if (stage->polls && gen_chance(g, 40))
        gen_line(g, "while (!hw_try_write(self->out, %s)) %s++;", word, gen_variable(g));
    else
        gen_line(g, "hw_write(self->out, %s);", word);
}

static void read_side(Generator *g, const Stage *stage)
{
    const char *side = "self->side";
    if (stage->side_count)
        side = gen_text(g, "self->side[%s & 1]", gen_expression(g, 0));
    const char *target = gen_variable(g);
    if (stage->polls && gen_chance(g, 50))
        gen_line(g, "if (hw_try_read(%s, &polled)) %s += polled;", side, target);
    else if (stage->polls && gen_chance(g, 40))
        gen_line(g, "while (!hw_try_read(%s, &polled)) %s ^= 5;", side, target);
    else if (gen_chance(g, 30))
        gen_line(g, "%s ^= %s_pull(%s);", target, stage->type, side);
    else
        gen_line(g, "%s %s= hw_read(%s);", target, gen_operator(g), side);
}

static void write_tap(Generator *g, const Stage *stage)
{
    const char *word = gen_expression(g, 1);
    if (stage->polls && gen_chance(g, 60))
        gen_line(g, "if (!hw_try_write(self->tap, (uint32_t)%s)) %s++;", word, gen_variable(g));
    else
        gen_line(g, "hw_write(self->tap, (uint32_t)%s);", word);
}

static void ask_and_reply(Generator *g, G_GNUC_UNUSED const Stage *stage)
{
    gen_line(g, "hw_write(self->ask, (int32_t)%s);", gen_expression(g, 1));
    if (gen_chance(g, 30))
        gen_line(g, "%s++;", gen_variable(g));
    gen_line(g, "%s += hw_read(self->reply);", gen_variable(g));
}

// Runs `operation` always, under a condition, or up to three times.
static void place(Generator *g, const Stage *stage, void (*operation)(Generator *, const Stage *))
{
    unsigned form = gen_below(g, 100);
    if (form < 35) {
        operation(g, stage);
        return;
    }
    if (form < 80)
        gen_line(g, "if (%s) {", gen_condition(g));
    else
        gen_line(g, "for (int left = %s & 3; left > 0; left--) {", gen_expression(g, 0));
    operation(g, stage);
    if (gen_chance(g, 30))
        gen_statement(g);
    gen_line(g, "}");
}

static void define_step(Generator *g, const Stage *stage)
{
    gen_line(g, "%s word = hw_read_last(self->in, &last);", stage->in_type);
    g->inputs[g->input_count++] = is_padded(stage->in_type) ? "word.tag" : "word";
    g->inputs[g->input_count++] = is_padded(stage->in_type) ? "word.value" : "word";
    gen_line(g, "%s %s= %s;", g->variables[0], gen_chance(g, 50) ? "+" : "",
             g->inputs[g->input_count - 1]);

    void (*operations[])(Generator *, const Stage *) = {
        gen_chance(g, 40) ? write_out : NULL,
        stage->has_side ? read_side : NULL,
        stage->has_tap ? write_tap : NULL,
        stage->has_loop ? ask_and_reply : NULL,
    };
    unsigned first = gen_below(g, G_N_ELEMENTS(operations));
    for (unsigned k = 0; k < G_N_ELEMENTS(operations); k++) {
        if (gen_chance(g, 50))
            gen_statement(g);
        if (operations[(first + k) % G_N_ELEMENTS(operations)])
            place(g, stage, operations[(first + k) % G_N_ELEMENTS(operations)]);
    }
    if (gen_chance(g, 35))
        gen_line(g, "if (last || (%s))", gen_condition(g));
    gen_line(g, "hw_write_last(self->out, %s, last);", out_word(g, stage));
    if (stage->has_tap)
        gen_line(g, "if (last) hw_write_last(self->tap, (uint32_t)%s, true);", gen_variable(g));
    g->input_count -= 2;
}

static void declare_array_field(Generator *g, const char *name, const char *type, unsigned size,
                                bool is_const)
{
    gen_line(g, "%s %s[%u];", type, name, size);
    g->arrays[g->array_count++] = (Array){gen_text(g, "self->%s", name), type, size, 0, is_const};
}

static void define_struct(Generator *g, const Stage *stage)
{
    gen_line(g, "typedef struct {");
    gen_line(g, "HwComponent base;");
    gen_line(g, "HW_STREAM(%s) in;", stage->in_type);
    gen_line(g, "HW_STREAM(%s) out;", stage->out_type);
    if (stage->has_side)
        gen_line(g, "HW_STREAM(int16_t) side%s;", stage->side_count ? "[2]" : "");
    if (stage->has_tap)
        gen_line(g, "HW_STREAM(uint32_t) tap;");
    if (stage->has_loop)
        gen_line(g, "HW_STREAM(int32_t) ask, reply;");
    gen_line(g, "%s setting;", gen_type(g));
    g->inputs[g->input_count++] = "self->setting";
    gen_line(g, "%s result;", gen_type(g));
    g->variables[g->variable_count++] = "self->result";
    gen_line(g, "%s kept;", gen_type(g));
    g->variables[g->variable_count++] = "self->kept";
    declare_array_field(g, "weights", gen_type(g), 4, true);
    if (gen_chance(g, 70)) {
        const char *type = gen_type(g);
        declare_array_field(g, "history", type, 4U << gen_below(g, 6), false);
    }
    if (stage->has_windows) {
        declare_array_field(g, "table", gen_chance(g, 50) ? "int16_t" : "uint64_t", 256, true);
        declare_array_field(g, "log", gen_chance(g, 50) ? "uint8_t" : "int32_t", 512, false);
    }
    gen_line(g, "} %s;", stage->type);
}

static void define_stage(Generator *g, const Stage *stage)
{
    define_struct(g, stage);
    if (stage->has_side)
        gen_line(
            g,
            "static inline int %s_pull(HW_STREAM_REF(int16_t) from) { return hw_read(from) >> 1; }",
            stage->type);
    gen_line(g, "static void %s_run(%s *self) {", stage->type, stage->type);
    gen_line(g, "bool last;");
    gen_line(g, "int16_t polled = 0;");
    g->inputs[g->input_count++] = "polled";
    gen_declare_variable(g);
    if (stage->launched) {
        if (gen_chance(g, 30))
            gen_statement(g);
        gen_line(g, "do {");
        define_step(g, stage);
        gen_line(g, "} while (!last);");
        if (gen_chance(g, 30))
            gen_statement(g);
    } else {
        define_step(g, stage);
    }
    gen_line(g, "}");
    gen_line(g,
             "HW_COMPONENT(%s, %s(%s_run), HW_IN(setting), HW_IN(weights), HW_OUT(result), "
             "HW_STREAM_IN(in), HW_STREAM_OUT(out)%s%s%s%s);",
             stage->type, stage->launched ? "HW_ON_START" : "HW_FREE_RUNNING", stage->type,
             stage->has_side ? ", HW_STREAM_IN(side)" : "",
             stage->has_tap ? ", HW_STREAM_OUT(tap)" : "",
             stage->has_loop ? ", HW_STREAM_OUT(ask), HW_STREAM_IN(reply)" : "",
             stage->has_windows ? ", HW_IN(table), HW_OUT(log)" : "");
    generator_leave_scope(g);
}

// It changes nothing while no word comes, so that the run can end.
static void define_poller(Generator *g, const Stage *stage)
{
    gen_line(g,
             "typedef struct { HwComponent base; HW_STREAM(uint32_t) in; uint32_t sum; } %sPoller;",
             stage->type);
    gen_line(g, "static void %s_poll(%sPoller *self) {", stage->type, stage->type);
    gen_line(g, "uint32_t word;");
    gen_line(g, "if (hw_try_read(self->in, &word)) {");
    g->variables[g->variable_count++] = "self->sum";
    g->variables[g->variable_count++] = "word";
    gen_statement(g);
    gen_line(g, "self->sum += word;");
    gen_line(g, "}");
    gen_line(g, "}");
    gen_line(g, "HW_COMPONENT(%sPoller, HW_FREE_RUNNING(%s_poll), HW_STREAM_IN(in), HW_OUT(sum));",
             stage->type, stage->type);
    generator_leave_scope(g);
}

static void define_processes(Generator *g, const Stage *stage)
{
    gen_line(g, "static void %s_host(Simulation *sim, void *arg) {", stage->type);
    gen_line(g, "%s *dut = arg;", stage->type);
    for (unsigned k = 0; stage->has_side && k < MAX(stage->side_count, 1); k++)
        gen_line(g, "SEND(int16_t, dut->side%s, MOST);",
                 stage->side_count ? gen_text(g, "[%u]", k) : "");
    gen_line(g, "for (int p = 0; p < PACKETS; p++) {");
    gen_line(g, "host_set(dut, setting, draw());");
    gen_line(g, "for (int k = 0; k < 4; k++) host_set(dut, weights[k], draw());");
    if (stage->has_windows)
        gen_line(g, "for (int k = 0; k < 24; k++) host_set(dut, table[k * (p + 1)], draw());");
    if (stage->launched) {
        gen_line(g, "host_start(dut);");
        gen_line(g, "host_wait(dut);");
    } else {
        gen_line(g, "sim_wait(sim, %u * SIM_NS);", gen_below(g, 300));
    }
    gen_line(g, "(void)host_get(dut, result);");
    if (stage->has_windows)
        gen_line(g, "for (int k = 0; k < 12; k++) (void)host_get(dut, log[k]);");
    gen_line(g, "}");
    gen_line(g, "}");
    if (stage->has_tap && !stage->has_poller)
        gen_line(g,
                 "static void %s_drain(Simulation *sim, void *arg) { RECEIVE(uint32_t, ((%s "
                 "*)arg)->tap); }",
                 stage->type, stage->type);
}

static unsigned fifo_depth(Generator *g)
{
    return gen_chance(g, 70) ? 1 + gen_below(g, 3) : 4 + gen_below(g, 30);
}

static void instantiate(Generator *g, const Stage *stage, unsigned k)
{
    gen_line(g, "%s *s%u = HW_NEW(%s, sim, \"s%u\", %s);", stage->type, k, stage->type, k,
             gen_chance(g, 15) ? "slow" : "fast");
    gen_line(g, "sim_spawn(sim, \"host%u\", %s_host, s%u);", k, stage->type, k);
    if (k > 0)
        gen_line(g, "hw_connect(s%u->out, s%u->in, %u);", k - 1, k, fifo_depth(g));
    if (stage->has_loop)
        gen_line(g, "hw_connect(s%u->ask, s%u->reply, %u);", k, k, fifo_depth(g));
    if (stage->has_poller) {
        gen_line(g, "%sPoller *poller%u = HW_NEW(%sPoller, sim, \"poller%u\", fast);", stage->type,
                 k, stage->type, k);
        gen_line(g, "hw_connect(s%u->tap, poller%u->in, %u);", k, k, fifo_depth(g));
    } else if (stage->has_tap) {
        gen_line(g, "sim_spawn(sim, \"drain%u\", %s_drain, s%u);", k, stage->type, k);
    }
}

static void define_network(Generator *g, uint32_t seed, const Stage *stages, unsigned count)
{
    const Stage *first = &stages[0], *last = &stages[count - 1];
    gen_line(g, "static void p%u_feed(Simulation *sim, void *arg) {", seed);
    gen_line(g, "for (int p = 0; p < PACKETS; p++) {");
    gen_line(g, "sim_wait(sim, draw() %% 400 * SIM_NS);");
    gen_line(g, "SEND(%s, ((%s *)arg)->in, 1 + draw() %% %u);", first->in_type, first->type,
             36 / count / count);
    gen_line(g, "}");
    gen_line(g, "}");
    gen_line(
        g, "static void p%u_collect(Simulation *sim, void *arg) { RECEIVE(%s, ((%s *)arg)->out); }",
        seed, last->out_type, last->type);
    gen_line(g, "static int p%u_run(void) {", seed);
    gen_line(g, "Simulation *sim = sim_new();");
    gen_line(g, "SimClock *fast = sim_clock_new(sim, \"fast\", 10 * SIM_NS);");
    gen_line(g, "SimClock *slow = sim_clock_new(sim, \"slow\", %u * SIM_NS);",
             11 + gen_below(g, 25));
    gen_line(g, "state = %u;", seed);
    for (unsigned k = 0; k < count; k++)
        instantiate(g, &stages[k], k);
    gen_line(g, "sim_spawn(sim, \"feed\", p%u_feed, s0);", seed);
    gen_line(g, "sim_spawn(sim, \"collect\", p%u_collect, s%u);", seed, count - 1);
    gen_line(g, "int status = sim_run(sim);");
    gen_line(g, "sim_free(sim);");
    gen_line(g, "return status;");
    gen_line(g, "}");
}

static Stage choose_stage(Generator *g, const char *type, const char *in_type)
{
    Stage stage = {.type = type, .in_type = in_type, .out_type = word_type(g)};
    stage.launched = gen_chance(g, 50);
    stage.polls = gen_chance(g, 35);
    stage.has_side = gen_chance(g, 45);
    stage.side_count = gen_chance(g, 25) ? 2 : 0;
    stage.has_tap = gen_chance(g, 35);
    stage.has_poller = stage.has_tap && gen_chance(g, 25);
    stage.has_loop = gen_chance(g, 20);
    stage.has_windows = stage.launched && gen_chance(g, 20);
    return stage;
}

static char *generate(uint32_t seed, G_GNUC_UNUSED const char *work_dir)
{
    g_autoptr(Generator) g = generator_new(seed);
    g->max_trips = 4;
    if (gen_chance(g, 20))
        gen_define_helper(g, gen_text(g, "p%u_helper", seed));
    Stage stages[MAX_STAGES];
    unsigned count = gen_chance(g, 55) ? 1 : gen_chance(g, 75) ? 2 : MAX_STAGES;
    for (unsigned k = 0; k < count; k++) {
        const char *in_type = k == 0 ? word_type(g) : stages[k - 1].out_type;
        stages[k] = choose_stage(g, gen_text(g, "P%uStage%u", seed, k), in_type);
        define_stage(g, &stages[k]);
        if (stages[k].has_poller)
            define_poller(g, &stages[k]);
        define_processes(g, &stages[k]);
    }
    define_network(g, seed, stages, count);
    return g_strdup(g->out->str);
}

static char *assemble(const GPtrArray *programs)
{
    GString *out = g_string_new(PRELUDE);
    FOR_EACH (Program, program, programs)
        g_string_append(out, program->text);
    g_string_append(out, "int main(void)\n{\n    int status = 0;\n");
    FOR_EACH (Program, program, programs)
        g_string_append_printf(out, "    status |= p%u_run();\n", program->seed);
    g_string_append(out, "    return status;\n}\n");
    return g_string_free(out, FALSE);
}

const Family streams_family = {"streams", NULL, 4, generate, NULL, assemble};
