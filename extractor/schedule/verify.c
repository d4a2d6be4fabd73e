// Checks a finished schedule against its rules, without the placer's bookkeeping.
#include "base/tool.h"
#include "schedule/schedule.h"
#include "schedule/search.h"

static void require(bool holds, const Region *region, const Op *op, const char *rule)
{
    if (!holds)
        fatal("internal: in the schedule of %s.%u, %s %%%u %s", region->name, region->id,
              op_info[op->kind].name, op->id, rule);
}

static void check_dependences(const Region *region, const GArray *dependences)
{
    for (unsigned i = 0; i < dependences->len; i++) {
        const Dependence *dependence = &g_array_index(dependences, Dependence, i);
        // A load that has lost its guard may pass a store that excluded it: its word goes unused.
        bool may_have_lost_guard =
            !dependence->distance &&
            (dependence->from->kind == OP_LOAD || dependence->to->kind == OP_LOAD) &&
            (dependence->from->guard || dependence->to->guard);
        require(may_have_lost_guard || dependence->to->stage + dependence->distance * region->ii >=
                                           dependence->from->stage + dependence->latency,
                region, dependence->to, "breaks a dependence");
    }
}

static void check_resources(const Region *region, Logic *logic)
{
    // Only ops in one slot of the table can collide.
    unsigned slots = region->ii ? region->ii : region->depth;
    g_autofree const Op **last_in_slot = g_new0(const Op *, slots);
    g_autofree const Op **previous = g_new0(const Op *, region->ops->len);
    FOR_EACH (Op, op, region->ops) {
        if (!uses_resource(op))
            continue;
        previous[op->id] = last_in_slot[op->stage % slots];
        last_in_slot[op->stage % slots] = op;
        for (const Op *other = previous[op->id]; other; other = previous[other->id])
            require(!same_resource(op, other) || op->binding != other->binding ||
                        !uses_collide(region, logic, op, other),
                    region, op, "collides with another");
    }
}

void schedule_verify(const Design *design, const Region *region, const Liveness *liveness)
{
    g_autoptr(Logic) logic = logic_new();
    g_autoptr(Dependences) dependences = dependences_new(design, region, liveness, logic);
    FOR_EACH (Op, op, region->ops) {
        require(op->stage < region->depth, region, op, "is past the last stage");
        for (unsigned i = 0; i <= op->arg_count; i++)
            require(!op_input(op, i) || op_result_stage(op_input(op, i)) <= op->stage, region, op,
                    "precedes an operand");
        const Op *set = dependences->set_of[op->id];
        require(!set || !region->ii || op->stage + region->ii >= set->stage, region, op,
                "precedes the last iteration's set");
        require(op->kind != OP_INPUT || !op->arg_count || op->stage == op->args[0]->stage, region,
                op, "is apart from its capture");
    }
    check_dependences(region, dependences->within);
    if (region->ii)
        check_dependences(region, dependences->across);
    check_resources(region, logic);
}
