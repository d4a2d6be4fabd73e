// List scheduling with operator chaining, most critical op first, against a modulo reservation
// table. A dependence on an earlier iteration cannot be seen when its target is placed, so it is
// checked afterwards; a broken one raises that target's lower bound, and the region is placed
// again. Bounds that keep rising are a recurrence longer than the interval.
#include "schedule/place.h"

#include "schedule/schedule.h"

enum { MAX_RAISES = 6, CARRY_CELL_BITS = 4 };

typedef struct {
    Delay arrival;  // of the result, in its first stage
    bool is_fickle; // the result can change while its stage stalls
    // If the result comes from a LUT that has inputs to spare: how many it uses, and when they
    // arrive.
    unsigned lut_inputs;
    Delay lut_start;
    // A sum's lowest bit is ready this much sooner, and each next bit one carry later.
    unsigned head_start_ps;
} Timing;

typedef struct Resource Resource;

typedef struct {
    Timing timing;
    Delay delay;
    uint64_t height;
    Resource *resource;
    Op *next_in_slot;
    bool is_guarded; // a load or unit whose guard is there in time
    bool shares_slot;
    // The lower bound from other iterations.
    unsigned least_stage, raises;
    const Op *raised_by;
    unsigned raised_across; // iterations
    Delay least_arrival;
} Node;

struct Resource {
    GPtrArray *ops;
    unsigned demand; // slots that its ops need at least
    unsigned lanes;
    GPtrArray *slots; // the first op in each, by slot * lanes + lane
};

struct Placer {
    const Design *design;
    Region *region;
    const Drivers *drivers;
    Logic *logic;
    Dependences *dependences;
    Node *nodes;
    GPtrArray *order, *resources;
    Attempt attempt;
};

static Node *node_of(const Placer *placer, const Op *op)
{
    return &placer->nodes[op->id];
}

unsigned op_result_stage(const Op *op)
{
    return op->stage + (op->kind == OP_LOAD ? 1 : op->kind == OP_UNIT ? op->unit->latency : 0);
}

static bool guard_is_optional(const Op *op)
{
    return op->kind == OP_LOAD || op->kind == OP_UNIT;
}

static void resource_free(void *data)
{
    Resource *resource = data;
    g_ptr_array_unref(resource->ops);
    g_ptr_array_unref(resource->slots);
    g_free(resource);
}

static void join_resource(Placer *placer, Op *op)
{
    enum { LOOK_BACK = 64 };
    Resource *resource = NULL;
    FOR_EACH (Resource, known, placer->resources)
        if (same_resource(known->ops->pdata[0], op))
            resource = known;
    if (!resource) {
        resource = g_new(Resource, 1);
        *resource = (Resource){.ops = g_ptr_array_new(), .slots = g_ptr_array_new()};
        g_ptr_array_add(placer->resources, resource);
    }
    bool may_share = false;
    for (unsigned i = resource->ops->len, seen = 0; op->guard && i-- > 0 && seen++ < LOOK_BACK;)
        may_share |=
            logic_excludes(placer->logic, op->guard, ((Op *)resource->ops->pdata[i])->guard);
    resource->demand += !may_share;
    g_ptr_array_add(resource->ops, op);
    node_of(placer, op)->resource = resource;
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
    FOR_EACH (Op, op, region->ops) {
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

unsigned placer_least_ii(const Placer *placer, Limit *limit)
{
    unsigned least = 1;
    FOR_EACH (Resource, resource, placer->resources) {
        const Op *op = resource->ops->pdata[0];
        unsigned needed = op_is_access(op) ? (resource->demand + 1) / 2 : resource->demand;
        if (op->kind != OP_UNIT && needed > least) {
            least = needed;
            *limit = (Limit){LIMIT_RESOURCE, op, op};
        }
    }
    return least;
}

static void clear_table(Placer *placer)
{
    Attempt attempt = placer->attempt;
    FOR_EACH (Resource, resource, placer->resources) {
        const Op *op = resource->ops->pdata[0];
        unsigned count = resource->ops->len;
        unsigned needed = attempt.ii ? (resource->demand + attempt.ii - 1) / attempt.ii : 1;
        resource->lanes = op->kind == OP_UNIT ? MIN(needed * MIN(attempt.unit_scale, count), count)
                          : op_is_access(op)  ? 2
                                              : 1;
        g_ptr_array_set_size(resource->slots, 0);
    }
}

// The order in which an access tries the sides of its RAM, and how many it may use. A RAM with one
// side for writing and one for reading is the cheapest, and all that some devices have.
static unsigned allowed_lanes(const Placer *placer, const Op *op, unsigned *first)
{
    *first = 0;
    if (!op_is_access(op))
        return node_of(placer, op)->resource->lanes;
    const Memory *memory = op->memory;
    bool is_ours = !memory->port || placer->design->kernel->kind != KERNEL_FUNCTION;
    if (!is_ours ||
        (memory->id < placer->drivers->memories && !placer->drivers->is_written[memory->id]))
        return 2;
    *first = op->kind == OP_LOAD;
    return placer->design->device->true_dual_port ? 2 : 1;
}

static bool can_join(const Placer *placer, const Op *op, const Op *first)
{
    for (const Op *other = first; other; other = node_of(placer, other)->next_in_slot)
        if (other->stage != op->stage || !node_of(placer, op)->is_guarded ||
            !node_of(placer, other)->is_guarded ||
            !logic_excludes(placer->logic, op->guard, other->guard))
            return false;
    return true;
}

// A folded unit is busy from one op's stage until its result.
static bool is_busy(const Placer *placer, const Op *op)
{
    const Resource *resource = node_of(placer, op)->resource;
    unsigned reach = op_occupancy(op) - 1;
    for (unsigned slot = op->stage - MIN(op->stage, reach); slot <= op->stage + reach; slot++) {
        unsigned index = slot * resource->lanes + op->binding;
        if (slot != op->stage && index < resource->slots->len && resource->slots->pdata[index])
            return true;
    }
    return false;
}

static bool reserve(Placer *placer, Op *op)
{
    Node *node = node_of(placer, op);
    Resource *resource = node->resource;
    unsigned slot = placer->attempt.ii ? op->stage % placer->attempt.ii : op->stage;
    if (resource->slots->len < (slot + 1) * resource->lanes)
        g_ptr_array_set_size(resource->slots, (int)((slot + 1) * resource->lanes));
    unsigned first, count = allowed_lanes(placer, op, &first);
    // Joining an op that never happens in the same iteration leaves a lane free.
    for (int joins = node->is_guarded; joins >= 0; joins--) {
        for (unsigned i = 0; i < count; i++) {
            op->binding = (first + i) % resource->lanes;
            Op **head = (Op **)&resource->slots->pdata[slot * resource->lanes + op->binding];
            if ((*head != NULL) != joins || !can_join(placer, op, *head) || is_busy(placer, op))
                continue;
            node->next_in_slot = *head;
            node->shares_slot = joins;
            if (joins)
                node_of(placer, *head)->shares_slot = true;
            *head = op;
            return true;
        }
    }
    return false;
}

// How `input` looks from `stage`.
static Timing timing_in(const Placer *placer, const Op *input, unsigned stage)
{
    if (op_is_const(input))
        return (Timing){0};
    if (op_result_stage(input) < stage)
        return (Timing){.arrival = register_delay(placer->design)};
    return node_of(placer, input)->timing;
}

static unsigned required_inputs(const Op *op)
{
    return op->arg_count + (op->guard && !guard_is_optional(op));
}

// Bitwise logic goes into the LUT of its latest operand while that has inputs to spare.
static Timing pack_lut(const Placer *placer, const Op *op, Timing plain, const Timing *latest)
{
    const Device *device = placer->design->device;
    unsigned inputs = latest->lut_inputs - 1;
    Delay start = latest->lut_start;
    bool skipped = false;
    for (unsigned i = 0; i < op->arg_count; i++) {
        Timing timing = timing_in(placer, op->args[i], op->stage);
        inputs += !op_is_const(op->args[i]);
        if (!skipped && timing.lut_inputs == latest->lut_inputs &&
            delay_within(latest->arrival, timing.arrival))
            skipped = true;
        else
            start = delay_max(start, timing.arrival);
    }
    Delay lut = delay_max(device_delay(device, DELAY_LOGIC, inputs, 0), node_of(placer, op)->delay);
    Timing packed = {delay_max(delay_sum(start, lut), latest->arrival), plain.is_fickle, inputs,
                     start, 0};
    return inputs <= device->lut_inputs && delay_within(packed.arrival, plain.arrival) ? packed
                                                                                       : plain;
}

// Of the earlier of two operands.
static Delay earlier_arrival(const Placer *placer, const Op *op)
{
    Delay x = timing_in(placer, op->args[0], op->stage).arrival;
    Delay y = timing_in(placer, op->args[1], op->stage).arrival;
    return x.total_ps < y.total_ps ? x : y;
}

// As if no bit of an operand were ready before its last.
static Timing time_whole_words(const Placer *placer, const Op *op)
{
    Timing timing = {.lut_start = register_delay(placer->design)}, latest = {0};
    unsigned varying = 0;
    for (unsigned i = 0; i < required_inputs(op); i++) {
        Timing input = timing_in(placer, op_input(op, i), op->stage);
        timing.lut_start = delay_max(timing.lut_start, input.arrival);
        timing.is_fickle |= input.is_fickle;
        varying += !op_is_const(op_input(op, i));
        if (input.arrival.total_ps > latest.arrival.total_ps)
            latest = input;
    }
    timing.arrival = delay_sum(timing.lut_start, node_of(placer, op)->delay);
    if (op_has(op, TRAIT_WIRING) && varying == 1 && op->kind != OP_SEXT)
        return latest;
    if (op->kind == OP_CONCAT && delay_within(earlier_arrival(placer, op), latest.lut_start)) {
        latest.is_fickle = timing.is_fickle;
        return latest;
    }
    if (!op_is_bitwise(op))
        return timing;
    timing.lut_inputs = varying;
    // A select's condition fans out to every bit, so it cannot be folded into their LUTs.
    bool is_condition =
        op->kind == OP_SELECT && op->width > 1 &&
        delay_within(latest.arrival, timing_in(placer, op->args[0], op->stage).arrival);
    return latest.lut_inputs && !is_condition ? pack_lut(placer, op, timing, &latest) : timing;
}

// How long before `start` the lowest bits of all operands are ready.
static unsigned operands_head_start(const Placer *placer, const Op *op, Delay start, unsigned most)
{
    for (unsigned i = 0; i < op->arg_count; i++) {
        Timing input = timing_in(placer, op->args[i], op->stage);
        if (!delay_within(input.arrival, start))
            return 0;
        unsigned early =
            MIN(start.cell_ps - input.arrival.cell_ps, start.total_ps - input.arrival.total_ps);
        most = MIN(most, early + input.head_start_ps);
    }
    return most;
}

// What a sum saves if the LUT in front of its carry chain also does the logic of its later operand.
static Delay shared_front_lut(const Placer *placer, const Op *op)
{
    const Device *device = placer->design->device;
    for (unsigned i = 0; i < 2 && device->carry_follows_lut; i++) {
        Timing input = timing_in(placer, op->args[i], op->stage);
        Timing other = timing_in(placer, op->args[!i], op->stage);
        if (!input.lut_inputs || input.lut_inputs > 3 ||
            !delay_within(other.arrival, input.lut_start))
            continue;
        Delay apart = delay_sum(input.arrival, device_delay(device, DELAY_LOGIC, 2, 0));
        Delay shared =
            delay_sum(input.lut_start, device_delay(device, DELAY_LOGIC, input.lut_inputs + 1, 0));
        if (delay_within(shared, apart))
            return delay_less(apart, delay_max(shared, input.arrival));
    }
    return (Delay){0};
}

// When the op's work would end in its present stage. The carries of chained sums ripple together,
// also through bitwise logic.
static Timing time_op(const Placer *placer, const Op *op)
{
    const Device *device = placer->design->device;
    Timing timing = time_whole_words(placer, op);
    unsigned ripple = device_ripple_ps(device, op->width - MIN(op->width, CARRY_CELL_BITS));
    timing.head_start_ps = 0;
    if (op->kind == OP_ADD || op->kind == OP_SUB) {
        unsigned overlap = operands_head_start(placer, op, timing.lut_start, ripple);
        timing.arrival = delay_less(
            timing.arrival, delay_max((Delay){overlap, overlap}, shared_front_lut(placer, op)));
        timing.head_start_ps = ripple;
    } else if (op->kind == OP_SLICE) {
        unsigned whole = timing_in(placer, op->args[0], op->stage).head_start_ps;
        timing.head_start_ps =
            MIN(ripple, whole - MIN(whole, device_ripple_ps(device, op->immediate)));
    } else if (op_is_bitwise(op) || op_has(op, TRAIT_WIRING)) {
        Delay latest = {0};
        for (unsigned i = 0; i < op->arg_count; i++)
            latest = delay_max(latest, timing_in(placer, op->args[i], op->stage).arrival);
        timing.head_start_ps = operands_head_start(placer, op, latest, ripple);
    }
    return timing;
}

static bool starts_from_registers(const Placer *placer, const Op *op)
{
    for (unsigned i = 0; i < required_inputs(op); i++) {
        Timing input = timing_in(placer, op_input(op, i), op->stage);
        if (!delay_within(input.arrival, register_delay(placer->design)))
            return false;
    }
    return true;
}

static bool guard_arrives(const Placer *placer, const Op *op)
{
    if (!op->guard || op_result_stage(op->guard) > op->stage)
        return false;
    Delay choice = device_delay(placer->design->device, DELAY_LOGIC, 4, 0);
    Delay path = delay_sum(timing_in(placer, op->guard, op->stage).arrival,
                           delay_sum(choice, node_of(placer, op)->delay));
    return !guard_is_optional(op) || delay_fits(placer->design, path);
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
