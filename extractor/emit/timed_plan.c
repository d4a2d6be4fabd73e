// Hardware computes both sides of every branch; a processor should not. So each op is given the
// conditions under which any of its users wants it, which turns predicates back into branches:
//
//     q = a / b;  r = c ? q : a;        becomes        if (c) q = a / b;  r = c ? q : a;
#include "emit/timed_plan.h"

#include <string.h>

// ---- Segments ----

static bool is_port_op(const Op *op)
{
    return op_has(op, TRAIT_STREAM) || op->kind == OP_CAPTURE || op->kind == OP_DONE;
}

static unsigned add_segment(RegionPlan *plan, unsigned stage, const Op *port_op, bool at_advance)
{
    Segment segment = {stage, g_ptr_array_new(), port_op, at_advance};
    g_array_append_val(plan->segments, segment);
    return plan->segments->len - 1;
}

// Past the last stage that takes anything from a port, nothing need wait, so it all runs there.
static unsigned last_input_stage(const Region *region)
{
    unsigned last = 0;
    FOR_EACH (Op, op, region->ops)
        if (is_port_op(op) && op->width)
            last = MAX(last, op->stage);
    return last;
}

enum { UNPLACED = G_MAXUINT };

// Places what a port op needs, and has no earlier place yet, just before it.
static void place_cone(RegionPlan *plan, const Op *op, unsigned segment)
{
    if (!op || plan->ops[op->id].segment != UNPLACED)
        return;
    plan->ops[op->id].segment = segment;
    // The guard of a load or a unit may come later than it does, and is ignored.
    for (unsigned i = 0; i < op->arg_count + (op_has(op, TRAIT_EFFECT)); i++)
        place_cone(plan, op_input(op, i), segment);
}

static void place_port_ops(RegionPlan *plan, unsigned stage, bool at_advance)
{
    FOR_EACH (Op, op, plan->region->ops) {
        if (op->stage != stage || !is_port_op(op) || op->kind == OP_DONE ||
            op_has(op, TRAIT_STREAM) == at_advance)
            continue;
        place_cone(plan, op, add_segment(plan, stage, op, at_advance));
        // The next capture overwrites what this one saw.
        FOR_EACH (Op, input, plan->region->ops)
            if (input->kind == OP_INPUT && input->arg_count && input->args[0] == op)
                plan->ops[input->id].segment = plan->segments->len;
    }
}

static void place_stage(RegionPlan *plan, unsigned stage, unsigned last_input)
{
    place_port_ops(plan, stage, false);
    place_port_ops(plan, stage, true);
    if (stage <= last_input) {
        unsigned rest = add_segment(plan, stage, NULL, true);
        FOR_EACH (Op, op, plan->region->ops)
            if (!is_port_op(op) && (op->stage == stage || stage == last_input))
                place_cone(plan, op, rest);
    }
    FOR_EACH (Op, op, plan->region->ops)
        if (op->kind == OP_DONE && op->stage == stage)
            place_cone(plan, op, add_segment(plan, stage, op, true));
}

static void place_ops(RegionPlan *plan, bool is_component)
{
    const Region *region = plan->region;
    bool has_ports = false;
    FOR_EACH (Op, op, region->ops)
        has_ports |= is_component ? is_port_op(op) : op_has(op, TRAIT_STREAM);
    plan->is_stepped = has_ports && region->ii;
    if (!has_ports) {
        add_segment(plan, 0, NULL, true);
        return;
    }
    FOR_EACH (Op, op, region->ops)
        if (op->kind != OP_GET || plan->is_stepped)
            plan->ops[op->id].segment = UNPLACED;
    // A plain function's stores are logged with their cycles, so each runs in its own stage.
    unsigned last_input = is_component ? last_input_stage(region) : region->depth - 1;
    for (unsigned stage = 0; stage < region->depth; stage++)
        place_stage(plan, stage, last_input);
}

// ---- Conditions ----

static const Op *op_of(const RegionPlan *plan, unsigned literal)
{
    return plan->region->ops->pdata[literal / 2];
}

static uint64_t position(const RegionPlan *plan, const Op *op)
{
    bool is_last = op == plan_segment(plan, plan->ops[op->id].segment)->port_op;
    return (uint64_t)plan->ops[op->id].segment << 32 | (is_last ? G_MAXUINT : op->id);
}

unsigned plan_first_operand(const RegionPlan *plan, const Op *op)
{
    return position(plan, op->args[1]) < position(plan, op->args[0]);
}

// False if there is no room for it.
static bool add_literal(Conditions *conditions, unsigned literal)
{
    unsigned at = 0;
    while (at < conditions->count && conditions->literals[at] < literal)
        at++;
    if (at < conditions->count && conditions->literals[at] == literal)
        return true;
    if (conditions->count == MOST_CONDITIONS)
        return false;
    memmove(conditions->literals + at + 1, conditions->literals + at,
            (conditions->count++ - at) * sizeof literal);
    conditions->literals[at] = literal;
    return true;
}

// Adds that `op` is true, or false if `negated`, as finely as it splits. False if some was left
// out.
static bool add_condition(Conditions *conditions, const Op *op, bool negated, unsigned *budget)
{
    if (!*budget)
        return false;
    --*budget;
    if (op->kind == OP_NOT)
        return add_condition(conditions, op->args[0], !negated, budget);
    if (op->kind == (negated ? OP_OR : OP_AND))
        return add_condition(conditions, op->args[0], negated, budget) &&
               add_condition(conditions, op->args[1], negated, budget);
    return add_literal(conditions, 2 * op->id + negated);
}

static bool narrow(Conditions *conditions, const Op *op, bool negated)
{
    unsigned budget = 4 * MOST_CONDITIONS;
    return !op || add_condition(conditions, op, negated, &budget);
}

static Conditions narrowed(Conditions conditions, const Op *op, bool negated)
{
    narrow(&conditions, op, negated);
    return conditions;
}

static void intersect(Conditions *kept, const Conditions *other)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kept->count; i++)
        for (unsigned k = 0; k < other->count; k++)
            if (kept->literals[i] == other->literals[k])
                kept->literals[count++] = kept->literals[i];
    kept->count = count;
}

static void want(RegionPlan *plan, const Op *user, const Op *op, Conditions when)
{
    if (!op || op_is_const(op))
        return;
    OpPlan *wanted = &plan->ops[op->id];
    if (wanted->is_needed)
        intersect(&wanted->when, &when);
    else
        wanted->when = when;
    wanted->is_needed = true;
    wanted->crosses |= wanted->segment != plan->ops[user->id].segment;
}

// Only what is known before the op can decide whether it runs. Comparing ids as well keeps every
// op's users ahead of it in the backward walk.
static void drop_later_conditions(RegionPlan *plan, const Op *op)
{
    Conditions *when = &plan->ops[op->id].when;
    unsigned count = 0;
    for (unsigned i = 0; i < when->count; i++) {
        const Op *condition = op_of(plan, when->literals[i]);
        if (condition->id < op->id && position(plan, condition) < position(plan, op))
            when->literals[count++] = when->literals[i];
    }
    when->count = count;
}

static bool runs_in_any_case(const RegionPlan *plan, const Op *op)
{
    return op->kind == OP_GOTO || op->kind == OP_GET || op->kind == OP_INPUT ||
           op == plan_segment(plan, plan->ops[op->id].segment)->port_op;
}

static void settle_conditions(RegionPlan *plan, const Op *op)
{
    Conditions *when = &plan->ops[op->id].when;
    if (runs_in_any_case(plan, op)) {
        *when = (Conditions){0};
        want(plan, op, op->guard, *when);
        return;
    }
    if (!op_has(op, TRAIT_EFFECT)) {
        drop_later_conditions(plan, op);
    } else if (!narrow(when, op->guard, false)) {
        *when = (Conditions){1, {2 * op->guard->id}};
    }
    Conditions before = *when;
    for (before.count = 0; before.count < when->count; before.count++)
        want(plan, op, op_of(plan, when->literals[before.count]), before);
}

static void want_operands(RegionPlan *plan, const Op *op)
{
    Conditions when = plan->ops[op->id].when;
    if (op->kind == OP_SELECT) {
        want(plan, op, op->args[0], when);
        // The rest of a chain of choices has conditions of its own, which others share.
        for (unsigned arm = 1; arm <= 2; arm++)
            want(plan, op, op->args[arm],
                 op->args[arm]->kind == OP_SELECT && arm == 2
                     ? when
                     : narrowed(when, op->args[0], arm == 2));
    } else if (op->width == 1 && op->kind == OP_AND) {
        unsigned first = plan_first_operand(plan, op);
        want(plan, op, op->args[first], when);
        want(plan, op, op->args[!first], narrowed(when, op->args[first], false));
    } else if (op->kind != OP_INPUT) {
        for (unsigned i = 0; i < op->arg_count; i++)
            want(plan, op, op->args[i], when);
    }
}

RegionPlan *region_plan_new(const Region *region, bool is_component)
{
    RegionPlan *plan = g_new(RegionPlan, 1);
    *plan = (RegionPlan){region, g_array_new(FALSE, FALSE, sizeof(Segment)),
                         g_new0(OpPlan, region->ops->len), false};
    place_ops(plan, is_component);
    FOR_EACH_REVERSE (Op, op, region->ops) {
        OpPlan *planned = &plan->ops[op->id];
        planned->is_needed |= op_has(op, TRAIT_EFFECT) && (op->kind != OP_STOP || plan->is_stepped);
        if (!planned->is_needed)
            continue;
        settle_conditions(plan, op);
        want_operands(plan, op);
    }
    FOR_EACH (Op, op, region->ops) {
        const Segment *segment = plan_segment(plan, plan->ops[op->id].segment);
        if (plan->ops[op->id].is_needed && op != segment->port_op)
            g_ptr_array_add(segment->ops, op);
    }
    return plan;
}

void region_plan_free(RegionPlan *plan)
{
    for (unsigned i = 0; i < plan->segments->len; i++)
        g_ptr_array_unref(plan_segment(plan, i)->ops);
    g_array_unref(plan->segments);
    g_free(plan->ops);
    g_free(plan);
}
