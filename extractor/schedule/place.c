// List scheduling with operator chaining, most critical op first, against a modulo reservation
// table. A dependence on an earlier iteration cannot be seen when its target is placed, so it is
// checked afterwards; a broken one raises that target's lower bound, and the region is placed
// again. Bounds that keep rising are a recurrence longer than the interval.
#include "schedule/placer_parts.h"

enum { MAX_RAISES = 6 };

unsigned op_result_stage(const Op *op)
{
    return op->stage + (op->kind == OP_LOAD ? 1 : op->kind == OP_UNIT ? op->unit->latency : 0);
}

static int most_critical_first(const void *left, const void *right, void *placer)
{
    const Op *a = *(Op *const *)left, *b = *(Op *const *)right;
    uint64_t x = node_of(placer, a)->height, y = node_of(placer, b)->height;
    return x != y ? (x < y) - (x > y) : (a->id > b->id) - (a->id < b->id);
}

static const Dependence *dependence_at(const GArray *dependences, unsigned index)
{
    return &g_array_index(dependences, Dependence, index);
}

// No op is lower than one that depends on it, so this order is also topological.
static void rank(Placer *placer)
{
    const Dependences *dependences = placer->dependences;
    uint64_t period = placer->design->period_ps;
    FOR_EACH_REVERSE (Op, op, placer->region->ops) {
        Node *node = node_of(placer, op);
        node->height += node->delay.total_ps + period * (op_result_stage(op) - op->stage);
        for (unsigned i = 0; i <= op->arg_count; i++) {
            Node *input = op_input(op, i) ? node_of(placer, op_input(op, i)) : node;
            input->height = MAX(input->height, node->height);
        }
        for (unsigned i = dependences->first[op->id]; i < dependences->first[op->id + 1]; i++) {
            const Dependence *dependence = dependence_at(dependences->within, i);
            Node *from = node_of(placer, dependence->from);
            from->height = MAX(from->height, node->height + period * dependence->latency);
        }
    }
    g_ptr_array_extend(placer->order, placer->region->ops, NULL, NULL);
    g_ptr_array_sort_with_data(placer->order, most_critical_first, placer);
}

Placer *placer_new(const Design *design, Region *region, const Drivers *drivers,
                   const Liveness *liveness)
{
    Placer *placer = g_new(Placer, 1);
    *placer = (Placer){.design = design,
                       .region = region,
                       .drivers = drivers,
                       .logic = logic_new(),
                       .nodes = g_new0(Node, region->ops->len),
                       .order = g_ptr_array_new(),
                       .resources = g_ptr_array_new_with_free_func(resource_free)};
    placer->dependences = dependences_new(design, region, liveness, placer->logic);
    g_autofree unsigned *uses = region_use_counts(region);
    FOR_EACH (Op, op, region->ops) {
        node_of(placer, op)->has_several_users = uses[op->id] > 1;
        node_of(placer, op)->delay =
            delay_sum(op_logic_delay(design, op), op_setup_delay(design, drivers, op));
        if (uses_resource(op))
            join_resource(placer, op);
    }
    rank(placer);
    return placer;
}

void placer_free(Placer *placer)
{
    logic_free(placer->logic);
    dependences_free(placer->dependences);
    g_ptr_array_unref(placer->order);
    g_ptr_array_unref(placer->resources);
    g_free(placer->nodes);
    g_free(placer);
}

bool placer_can_overlap(const Placer *placer)
{
    return placer->dependences->can_overlap;
}

Delay placer_arrival(const Placer *placer, const Op *op)
{
    return node_of(placer, op)->timing.arrival;
}

const Op *placer_too_slow(const Placer *placer)
{
    FOR_EACH (Op, op, placer->region->ops) {
        const Node *node = node_of(placer, op);
        Delay alone = delay_sum(register_delay(placer->design), node->delay);
        if (!delay_fits(placer->design,
                        op->kind == OP_LOAD ? delay_max(alone, node->timing.arrival) : alone))
            return op;
    }
    return NULL;
}

static unsigned earliest_stage(const Placer *placer, const Op *op)
{
    const Dependences *dependences = placer->dependences;
    unsigned stage = node_of(placer, op)->least_stage;
    for (unsigned i = 0; i < required_inputs(op); i++)
        stage = MAX(stage, op_result_stage(op_input(op, i)));
    for (unsigned i = dependences->first[op->id]; i < dependences->first[op->id + 1]; i++) {
        const Dependence *dependence = dependence_at(dependences->within, i);
        stage = MAX(stage, dependence->from->stage + dependence->latency);
    }
    return op->kind == OP_STOP && placer->attempt.ii ? MAX(stage, placer->attempt.ii - 1) : stage;
}

static bool place_op(Placer *placer, Op *op)
{
    Node *node = node_of(placer, op);
    op->stage = earliest_stage(placer, op);
    node->timing = time_op(placer, op);
    bool is_late = !op_has(op, TRAIT_WIRING) && op->kind != OP_INPUT &&
                   !delay_fits(placer->design, node->timing.arrival) &&
                   !starts_from_registers(placer, op);
    if (is_late || (op_has(op, TRAIT_STREAM) && node->timing.is_fickle))
        op->stage++;
    for (unsigned tries = 0; node->resource; tries++, op->stage++) {
        if (placer->attempt.ii && tries == placer->attempt.ii)
            return false;
        node->is_guarded = guard_arrives(placer, op);
        if (reserve(placer, op))
            break;
    }
    node->timing = time_op(placer, op);
    if (op->kind == OP_GET && op->stage == node->least_stage)
        node->timing.arrival = delay_max(node->timing.arrival, node->least_arrival);
    if (op->width && !op_has(op, TRAIT_FOLDS) && op->kind != OP_GET && !op_is_const(op))
        node->timing = (Timing){.arrival = op_result_delay(placer->design, op),
                                .is_fickle = op_has(op, TRAIT_STREAM) || op->kind == OP_CAPTURE ||
                                             (op->kind == OP_INPUT && op->arg_count)};
    return true;
}

// Returns whether the bound moved.
static bool raise_bound(Placer *placer, const Op *op, unsigned stage, Delay arrival)
{
    Node *node = node_of(placer, op);
    if (op->stage > stage || (op->stage == stage && delay_within(arrival, node->timing.arrival)))
        return false;
    if (node->least_stage > stage)
        return true;
    node->least_arrival =
        node->least_stage == stage ? delay_max(arrival, node->least_arrival) : arrival;
    node->least_stage = stage;
    return true;
}

static bool follow_set(Placer *placer, const Op *get, const Op *set)
{
    unsigned ii = placer->attempt.ii;
    if (set->stage < ii)
        return false;
    Timing value = time_op(placer, set);
    Delay arrival =
        delay_sum(value.lut_start, device_delay(placer->design->device, DELAY_MUX, 2, get->width));
    if (set->guard)
        arrival = delay_max(arrival, delay_sum(value.arrival, device_delay(placer->design->device,
                                                                           DELAY_LOGIC, 2, 0)));
    if (placer->attempt.bypass && !value.is_fickle && delay_fits(placer->design, arrival))
        return raise_bound(placer, get, set->stage - ii, arrival);
    return raise_bound(placer, get, set->stage - ii + 1, (Delay){0});
}

// Raises the bounds that earlier iterations demand. Returns the most times that any of those has
// been raised, or 0 if none had to be.
static unsigned follow_iterations(Placer *placer)
{
    const Dependences *dependences = placer->dependences;
    unsigned ii = placer->attempt.ii, most_raises = 0;
    g_autofree const Op **raised_by = g_new0(const Op *, placer->region->ops->len);
    for (unsigned i = 0; i < dependences->across->len; i++) {
        const Dependence *dependence = dependence_at(dependences->across, i);
        unsigned ready = dependence->from->stage + dependence->latency,
                 lead = dependence->distance * ii;
        if (ready > lead && raise_bound(placer, dependence->to, ready - lead, (Delay){0})) {
            raised_by[dependence->to->id] = dependence->from;
            node_of(placer, dependence->to)->raised_across = dependence->distance;
        }
    }
    FOR_EACH (Op, op, placer->region->ops) {
        const Op *set = dependences->set_of[op->id];
        if (set && follow_set(placer, op, set))
            raised_by[op->id] = set;
        if (!raised_by[op->id])
            continue;
        Node *node = node_of(placer, op);
        node->raised_by = raised_by[op->id];
        node->raises++;
        most_raises = MAX(most_raises, node->raises);
    }
    return most_raises;
}

// Whatever follows a recurrence rises with it. Those on it lead back to themselves, and of several,
// the tightest through a RAM is the likeliest to have a remedy.
static Limit blame_recurrence(const Placer *placer)
{
    Limit limit = {0};
    unsigned best = 0;
    FOR_EACH (Op, op, placer->region->ops) {
        const Node *node = node_of(placer, op);
        if (node->raises < MAX_RAISES / 2)
            continue;
        bool is_on_it = dependences_lead(placer->dependences, placer->region, op, node->raised_by);
        unsigned score =
            1 + (op->kind == OP_LOAD ? 16 - MIN(node->raised_across, 15) : 0) + 16 * is_on_it;
        if (score > best)
            limit = (Limit){LIMIT_RECURRENCE, node->raised_by, op};
        best = MAX(best, score);
    }
    return limit;
}

static bool is_worth_sinking(const Op *op)
{
    while (op->kind == OP_SLICE)
        op = op->args[0];
    return op->kind == OP_GET || op->kind == OP_ZEXT || op->kind == OP_SEXT ||
           (op->kind == OP_CONCAT && (op_is_const(op->args[0]) || op_is_const(op->args[1])));
}

// A variable is read, and a value widened, only where it is first needed, which saves registers and
// bypasses. An operand from the same stage as before is ready no later than it was.
static void sink_reads(Placer *placer)
{
    const GPtrArray *ops = placer->region->ops;
    g_autofree unsigned *first_use = g_new(unsigned, ops->len);
    FOR_EACH (Op, op, ops) {
        const Op *set = placer->dependences->set_of[op->id];
        first_use[op->id] = set ? set->stage : UINT_MAX;
    }
    FOR_EACH_REVERSE (Op, op, ops) {
        if (is_worth_sinking(op) && first_use[op->id] != UINT_MAX)
            op->stage = first_use[op->id];
        bool needs_guard = !guard_is_optional(op) || node_of(placer, op)->is_guarded;
        for (unsigned i = 0; i < op->arg_count + (op->guard && needs_guard); i++)
            first_use[op_input(op, i)->id] = MIN(first_use[op_input(op, i)->id], op->stage);
    }
}

static void finish(Placer *placer)
{
    Region *region = placer->region;
    const Kernel *kernel = placer->design->kernel;
    unsigned last = 0, idle_stage = 0;
    FOR_EACH (Op, op, region->ops)
        if (op_has(op, TRAIT_EFFECT) && (op->kind != OP_STOP || placer->attempt.ii))
            last = MAX(last, op->stage);
    region->ii = placer->attempt.ii;
    region->depth = MAX(last + 1, region->ii);
    FOR_EACH_REVERSE (Op, op, region->ops) {
        if (op->kind == OP_GOTO && region->ii)
            op->stage = region->depth - 1;
        if (op->kind == OP_GOTO && !op->target)
            idle_stage = op->stage;
        // The next start may come as soon as a launch is done.
        if (op->kind == OP_DONE && (!kernel || kernel->kind != KERNEL_FREE_RUNNING))
            op->stage = MAX(op->stage, idle_stage);
    }
    sink_reads(placer);
}

bool placer_try(Placer *placer, Attempt attempt, Limit *limit)
{
    placer->attempt = attempt;
    FOR_EACH (Op, op, placer->region->ops) {
        Node *node = node_of(placer, op);
        node->least_stage = node->raises = 0;
        node->least_arrival = (Delay){0};
    }
    unsigned most_raises = 0;
    do {
        if (most_raises > MAX_RAISES) {
            *limit = blame_recurrence(placer);
            return false;
        }
        clear_table(placer);
        FOR_EACH (Op, op, placer->order) {
            if (!place_op(placer, op)) {
                *limit = (Limit){LIMIT_RESOURCE, op, op};
                return false;
            }
        }
    } while (attempt.ii && (most_raises = follow_iterations(placer)));
    finish(placer);
    return true;
}

// Outside the core, a guard also keeps reads within what the C reads.
void placer_commit(Placer *placer)
{
    FOR_EACH (Op, op, placer->region->ops) {
        const Node *node = node_of(placer, op);
        bool is_useful = node->shares_slot || (op->kind == OP_LOAD && op->memory->port);
        if (guard_is_optional(op) && !(node->is_guarded && is_useful))
            op->guard = NULL;
    }
}
