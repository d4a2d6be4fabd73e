// Tokens: where they are, when they stall, and where they go next. schedule.h has the rules.
#include "emit/verilog_core.h"
#include "schedule/dependences.h"
#include "schedule/schedule.h"

void name_stages(Core *core, RegionWriter *writer)
{
    const Region *region = writer->region;
    FOR_EACH (Op, op, region->ops)
        for (unsigned stage = region->ii ? 0 : op->stage; op_blocks(op) && stage <= op->stage;
             stage++)
            writer->stages[stage].can_wait = true;
    for (unsigned i = 0; i < region->depth; i++) {
        Stage *stage = &writer->stages[i];
        stage->moves = g_string_new("");
        if (!core->design->kernel) {
            stage->advances = i + 1 < region->depth ? text(core, "enable[%u]", i + 1) : NULL;
            continue;
        }
        stage->occupied = stage->advances = reading(
            core, declare(core, "reg", 1, namer_take(core->namer, "%s_in%u", writer->name, i)));
        if (stage->can_wait)
            stage->advances =
                reading(core, declare(core, "wire", 1,
                                      namer_take(core->namer, "%s_leaves%u", writer->name, i)));
    }
}

// Some token further on is out of step with one that would leave this stage.
static const char *out_of_step(Core *core, const RegionWriter *writer, unsigned stage,
                               int last_shared)
{
    const char *any = NULL;
    for (unsigned later = stage + 1; (int)later <= last_shared; later++)
        if ((later - stage) % writer->region->ii)
            any = or_of(core, any, writer->stages[later].occupied);
    return any ? and_of(core, writer->stages[stage].occupied, any) : NULL;
}

void write_stalls(Core *core, RegionWriter *writer)
{
    const Region *region = writer->region;
    g_autofree const char **waits = g_new0(const char *, region->depth);
    FOR_EACH (Op, op, region->ops) {
        const char *wait =
            op_has(op, TRAIT_STREAM) ? write_stream_op(core, writer, op, waits[op->stage]) : NULL;
        waits[op->stage] = or_of(core, waits[op->stage], wait);
    }
    int last_shared = writer->stages[0].can_wait ? region_last_shared_stage(region) : -1;
    const char *held = NULL;
    for (unsigned i = region->depth; i-- > 0;) {
        const Stage *stage = &writer->stages[i];
        if (waits[i]) {
            const char *stalls = or_of(core, waits[i], out_of_step(core, writer, i, last_shared));
            held = reading(core, define_wire(core, text(core, "%s_held%u", writer->name, i), 1,
                                             or_of(core, stalls, region->ii ? held : NULL),
                                             (SourcePos){0}));
        }
        if (stage->can_wait)
            assign(core, stage->advances, and_of(core, stage->occupied, not_of(core, held)));
    }
}

static const char *first_stage(const Core *core, const Region *region)
{
    return region ? core->regions[region->id].stages[0].occupied : "idle";
}

// Gathers, as sources of each stage bit, the ways in which a token comes to it.
static void route_tokens(Core *core, RegionWriter *writer)
{
    const Region *region = writer->region;
    g_autofree const char **leaves = g_new0(const char *, region->depth);
    const Op *stop = NULL;
    FOR_EACH (Op, op, region->ops) {
        stop = op->kind == OP_STOP ? op : stop;
        if (op->kind != OP_GOTO || (region->ii && op->target == region))
            continue;
        add_source(core, first_stage(core, op->target), when_happens(core, writer, op), NULL);
        if (op->stage + 1 < region->depth)
            leaves[op->stage] =
                or_of(core, leaves[op->stage], op->guard ? operand(core, writer, op, 0) : "1'b1");
    }
    const char *goes_on =
        stop ? not_of(core, reading(core, define_wire(core, text(core, "%s_stops", writer->name), 1,
                                                      when_happens(core, writer, stop), stop->pos)))
             : NULL;
    for (unsigned i = 0; i < region->depth; i++) {
        const Stage *stage = &writer->stages[i];
        const char *survives = stop && i < stop->stage ? goes_on : NULL;
        if (i + 1 < region->depth)
            add_source(
                core, stage[1].occupied,
                and_of(core, and_of(core, stage->advances, not_of(core, leaves[i])), survives),
                NULL);
        if (i + 1 == region->ii)
            add_source(core, writer->stages[0].occupied, and_of(core, stage->advances, goes_on),
                       NULL);
        if (stage->can_wait)
            add_source(core, stage->occupied,
                       and_of(core, and_of(core, stage->occupied, not_of(core, stage->advances)),
                              survives),
                       NULL);
        add_source(core, "tap_active", stage->advances, NULL);
    }
}

static void write_token_bit(Core *core, GString *reset, GString *next, const char *bit,
                            const char *first)
{
    const char *any = any_source(core, bit);
    g_string_append_printf(reset, "            %s <= 1'b%d;\n", bit, g_str_equal(bit, first));
    g_string_append_printf(next, "            %s <= %s;\n", bit, any ? any : "1'b0");
}

static void write_handshake(Core *core)
{
    const Design *design = core->design;
    const char *waiting = "idle";
    for (unsigned i = 0; design->boot && i < design->boot->depth; i++)
        waiting = or_of(core, waiting, core->regions[design->boot->id].stages[i].occupied);
    add_source(core, first_stage(core, design->entry), "idle & ap_start", NULL);
    add_source(core, "idle", "idle & !ap_start", NULL);
    add_source(core, "tap_active", "idle & ap_start", NULL);
    assign(core, "ap_idle", and_of(core, waiting, not_of(core, reading(core, "ap_start"))));
    assign(core, "ap_ready", "ap_done");
}

void write_control(Core *core)
{
    const Design *design = core->design;
    bool is_launched = design->kernel->kind != KERNEL_FREE_RUNNING;
    g_string_append(core->logic, "\n    // Control\n");
    FOR_EACH (Region, region, design->regions)
        route_tokens(core, &core->regions[region->id]);
    g_autoptr(GString) reset = g_string_new("");
    g_autoptr(GString) next = g_string_new("");
    const char *first = first_stage(core, design->boot);
    if (is_launched) {
        write_handshake(core);
        write_token_bit(core, reset, next, reading(core, declare(core, "reg", 1, "idle")), first);
    }
    FOR_EACH (Region, region, design->regions)
        for (unsigned i = 0; i < region->depth; i++)
            write_token_bit(core, reset, next, core->regions[region->id].stages[i].occupied, first);
    g_string_append_printf(core->logic,
                           "    always @(posedge ap_clk) begin\n        if (ap_rst) begin\n%s"
                           "        end else begin\n%s        end\n    end\n",
                           reset->str, next->str);
}
