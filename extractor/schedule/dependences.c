#include "schedule/dependences.h"

#include "ir/affine.h"

// Past this many accesses to one written RAM, the next waits for them all and stands for them.
enum { MAX_OPEN_ACCESSES = 256 };

typedef struct {
    Op *op;
    Affine address;
} Access;

typedef struct {
    const Design *design;
    const Region *region;
    const Liveness *liveness;
    Logic *logic;
    Steps *steps; // NULL unless it is a loop
    Dependences *result;
    GHashTable *accesses; // a written Memory, to a GArray of Access
    GHashTable *barriers; // a Memory, to the access that stands for earlier ones
    GPtrArray *effects, *port_ops;
    GHashTable *gets;
} Finder;

bool op_blocks(const Op *op)
{
    return op->kind == OP_READ || op->kind == OP_WRITE;
}

unsigned op_occupancy(const Op *op)
{
    return op->kind == OP_UNIT && op->unit->rounds ? op->unit->latency : 1;
}

bool uses_resource(const Op *op)
{
    return op_is_access(op) || op_has(op, TRAIT_STREAM) || op->kind == OP_UNIT ||
           op->kind == OP_CAPTURE || op->kind == OP_DONE;
}

bool same_resource(const Op *a, const Op *b)
{
    return uses_resource(a) && uses_resource(b) && a->subject == b->subject &&
           a->immediate == b->immediate && (a->subject || a->kind == b->kind);
}

static void order(Finder *finder, Op *from, Op *to, unsigned latency, unsigned distance)
{
    Dependence dependence = {from, to, latency, distance};
    g_array_append_val(distance ? finder->result->across : finder->result->within, dependence);
}

static bool exclusive(const Finder *finder, const Op *a, const Op *b)
{
    return logic_excludes(finder->logic, a->guard, b->guard);
}

// The fewest iterations apart at which the hazard can occur, given what is known of the loop.
static unsigned known_apart(const Region *region, const Op *earlier, const Op *later, bool within)
{
    unsigned distance = 0;
    for (unsigned i = 0; i < region->independences->len; i++) {
        const Independence *known = &g_array_index(region->independences, Independence, i);
        if (known->memory == earlier->memory && (known->hazards & hazard_between(earlier, later)) &&
            (!within || known->within_iteration))
            distance = MAX(distance, MIN(known->distance, FAR_APART) + 1);
    }
    return distance;
}

static void order_across(Finder *finder, const Access *older, const Access *younger)
{
    unsigned distance = MAX(affine_distance(finder->steps, &older->address, &younger->address),
                            known_apart(finder->region, older->op, younger->op, false));
    uint64_t trips = finder->region->loop.trip_count;
    if (distance < FAR_APART && (!trips || distance < trips))
        order(finder, older->op, younger->op, 1, distance);
    else if (distance >= FAR_APART)
        order(finder, older->op, younger->op, 1, FAR_APART);
}

static void order_access(Finder *finder, Op *op)
{
    GArray *open = g_hash_table_lookup(finder->accesses, op->memory);
    if (!open)
        return;
    Access access = {op, affine_of(op->args[0])};
    Op *barrier = g_hash_table_lookup(finder->barriers, op->memory);
    bool closes = open->len == MAX_OPEN_ACCESSES;
    if (barrier)
        order(finder, barrier, op, 1, 0);
    for (unsigned i = 0; i < open->len; i++) {
        const Access *earlier = &g_array_index(open, Access, i);
        bool conflicts = hazard_between(earlier->op, op);
        if (closes || (conflicts && affine_may_equal(&earlier->address, &access.address) &&
                       !exclusive(finder, earlier->op, op) &&
                       !known_apart(finder->region, earlier->op, op, true)))
            order(finder, earlier->op, op, 1, 0);
        if (conflicts && finder->steps && finder->result->can_overlap) {
            order_across(finder, earlier, &access);
            order_across(finder, &access, earlier);
        }
    }
    g_array_append_val(open, access);
    if (closes) {
        g_array_set_size(open, 0);
        g_hash_table_insert(finder->barriers, op->memory, op);
        finder->result->can_overlap = false;
    }
}

// Whether `later` must be in a later stage than `earlier`, and not just in program order.
static bool needs_own_stage(const Finder *finder, const Op *earlier, const Op *later)
{
    if (earlier->kind == OP_DONE) // it happens when its stage advances, so after any wait
        return true;
    // The capture after a read takes what the host has written since the first, an edge or more
    // ago.
    if (earlier->kind == OP_CAPTURE && earlier->immediate == CAPTURE_BEGIN &&
        later->kind == OP_READ && kernel_feeds_back(finder->design->kernel))
        return true;
    // A capture happens when its stage advances too, and a launch's must not wait.
    if (earlier->kind == OP_CAPTURE)
        return finder->design->kernel->kind == KERNEL_LAUNCHED && later->kind != OP_DONE;
    // TVALID may not depend on another channel.
    return later->kind == OP_WRITE || later->kind == OP_TRY_WRITE;
}

static bool is_on(const Op *op, unsigned channel)
{
    return port_is_channel(op->port, channel);
}

// Iterations interleave at their ports, but not where memory could tell. Words of a load that began
// before the loop may be taken late, since the model refuses a store to them.
static bool memory_orders(const Op *older, const Op *younger, bool begins_loads)
{
    bool is_write = younger->port->kind == PORT_STREAM_OUT;
    if (is_on(older, HWKIT_STORE_DONE))
        return is_write;
    if (is_on(older, HWKIT_LOAD_DATA))
        return begins_loads && is_write &&
               (!younger->port->master || is_on(younger, HWKIT_STORE_DATA));
    return !older->port->master && older->port->kind == PORT_STREAM_IN &&
           (is_on(younger, HWKIT_LOAD_COMMAND) || is_on(younger, HWKIT_STORE_DATA));
}

static void order_memory_across(Finder *finder)
{
    bool begins_loads = false;
    FOR_EACH (Op, op, finder->port_ops)
        begins_loads |= op_has(op, TRAIT_STREAM) && is_on(op, HWKIT_LOAD_COMMAND);
    FOR_EACH (Op, older, finder->port_ops)
        FOR_EACH (Op, younger, finder->port_ops)
            if (younger->id < older->id && op_has(older, TRAIT_STREAM) &&
                op_has(younger, TRAIT_STREAM) && memory_orders(older, younger, begins_loads))
                order(finder, older, younger, 1, 1);
}

// No word comes sooner after its command than this, so a loop that allows for it loses nothing, and
// has the next iterations' loads in flight meanwhile.
static unsigned port_latency(const Finder *finder, const Op *earlier, const Op *later)
{
    enum { LOAD_CYCLES = 4 };
    if (finder->steps && earlier->kind == OP_WRITE && later->kind == OP_READ &&
        is_on(earlier, HWKIT_LOAD_COMMAND) && is_on(later, HWKIT_LOAD_DATA) &&
        earlier->port->master == later->port->master && earlier->guard == later->guard)
        return LOAD_CYCLES;
    return same_resource(earlier, later) || needs_own_stage(finder, earlier, later);
}

// A firing must capture what the one before it published.
static void order_feedback(Finder *finder)
{
    FOR_EACH (Op, done, finder->port_ops)
        FOR_EACH (Op, capture, finder->port_ops)
            if (done->kind == OP_DONE && capture->kind == OP_CAPTURE)
                order(finder, done, capture, 1, 1);
}

static void order_port_op(Finder *finder, Op *op)
{
    bool settled = false;
    FOR_EACH_REVERSE (Op, earlier, finder->port_ops) {
        bool same = same_resource(earlier, op);
        if ((!settled || same) && !exclusive(finder, earlier, op))
            order(finder, earlier, op, port_latency(finder, earlier, op), 0);
        if (same && finder->steps) {
            order(finder, op, earlier, 1, 1);
            order(finder, earlier, op, 1, 1);
        }
        // What precedes an unguarded stream op is ordered through it.
        settled |= !earlier->guard && op_has(earlier, TRAIT_STREAM);
        if (settled && same && !earlier->guard && !finder->steps)
            break;
    }
    g_ptr_array_add(finder->port_ops, op);
}

// A launch has ended once it is done, but a firing's SETs may trail.
static void order_ending(Finder *finder, Op *ending)
{
    FOR_EACH (Op, effect, finder->effects) {
        bool matters = effect->kind != OP_STOP &&
                       (effect->kind != OP_SET ||
                        (ending->kind == OP_GOTO &&
                         is_live(finder->liveness, ending->target, effect->variable)) ||
                        (ending->target && ending->target->id == finder->region->id));
        if (matters && !exclusive(finder, effect, ending))
            order(finder, effect, ending, 0, 0);
    }
}

static bool outlives_loop(const Finder *finder, const Variable *variable)
{
    FOR_EACH_REVERSE (Op, exit, finder->region->ops) {
        if (exit->kind != OP_GOTO)
            break;
        if (exit != region_repeat(finder->region) &&
            is_live(finder->liveness, exit->target, variable))
            return true;
    }
    return false;
}

// Iterations that turn out not to exist must have done nothing that can be seen.
static void order_after_stop(Finder *finder, Op *stop)
{
    FOR_EACH (Op, effect, finder->effects)
        if (effect != stop && (effect->kind != OP_SET || outlives_loop(finder, effect->variable)))
            order(finder, stop, effect, 1, 1);
}

static void visit(Finder *finder, Op *op)
{
    finder->result->can_overlap &= op_occupancy(op) == 1;
    if (op_is_access(op))
        order_access(finder, op);
    if (op_has(op, TRAIT_STREAM) || op->kind == OP_CAPTURE || op->kind == OP_DONE)
        order_port_op(finder, op);
    if (op->kind == OP_DONE || op->kind == OP_GOTO)
        order_ending(finder, op);
    if (op->kind == OP_GET)
        g_hash_table_insert(finder->gets, op->variable, op);
    Op *get = op->kind == OP_SET ? g_hash_table_lookup(finder->gets, op->variable) : NULL;
    if (get) {
        finder->result->set_of[get->id] = op;
        order(finder, get, op, 0, 0);
    }
    if (op_has(op, TRAIT_EFFECT) && op->kind != OP_GOTO)
        g_ptr_array_add(finder->effects, op);
}

Dependences *dependences_new(const Design *design, const Region *region, const Liveness *liveness,
                             Logic *logic)
{
    Dependences *result = g_new(Dependences, 1);
    *result = (Dependences){g_array_new(false, false, sizeof(Dependence)),
                            g_new(unsigned, region->ops->len + 1),
                            g_array_new(false, false, sizeof(Dependence)),
                            g_new0(Op *, region->ops->len), region_is_loop(region)};
    g_autoptr(Steps) steps = result->can_overlap ? steps_new(region) : NULL;
    g_autoptr(GHashTable) accesses =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) barriers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) gets = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    g_autoptr(GPtrArray) port_ops = g_ptr_array_new();
    Finder finder = {design,   region,   liveness, logic,    steps, result,
                     accesses, barriers, effects,  port_ops, gets};
    FOR_EACH (Op, op, region->ops)
        if (op->kind == OP_STORE && !g_hash_table_contains(accesses, op->memory))
            g_hash_table_insert(accesses, op->memory, g_array_new(false, false, sizeof(Access)));
    FOR_EACH (Op, op, region->ops) {
        result->first[op->id] = result->within->len;
        visit(&finder, op);
    }
    result->first[region->ops->len] = result->within->len;
    if (steps && design->kernel && kernel_has_master(design->kernel))
        order_memory_across(&finder);
    if (steps && design->kernel && kernel_feeds_back(design->kernel))
        order_feedback(&finder);
    FOR_EACH (Op, op, effects)
        if (op->kind == OP_STOP)
            order_after_stop(&finder, op);
    return result;
}

void dependences_free(Dependences *dependences)
{
    g_array_unref(dependences->within);
    g_array_unref(dependences->across);
    g_free(dependences->first);
    g_free(dependences->set_of);
    g_free(dependences);
}

bool dependences_lead(const Dependences *dependences, const Region *region, const Op *from,
                      const Op *to)
{
    g_autofree bool *follows = g_new0(bool, region->ops->len);
    follows[from->id] = true;
    for (unsigned id = from->id + 1; id <= to->id; id++) {
        const Op *op = region->ops->pdata[id];
        for (unsigned i = 0; i <= op->arg_count; i++)
            follows[id] |= op_input(op, i) && follows[op_input(op, i)->id];
        // A SET only has to wait for its GET, which takes no time.
        for (unsigned i = dependences->first[id];
             op->kind != OP_SET && i < dependences->first[id + 1]; i++)
            follows[id] |= follows[g_array_index(dependences->within, Dependence, i).from->id];
    }
    return follows[to->id];
}
