// The modulo reservation table: which op has each RAM side, unit and stream in each cycle.
#include "schedule/placer_parts.h"

void resource_free(void *data)
{
    Resource *resource = data;
    g_ptr_array_unref(resource->ops);
    g_ptr_array_unref(resource->slots);
    g_free(resource);
}

void join_resource(Placer *placer, Op *op)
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

void clear_table(Placer *placer)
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

bool reserve(Placer *placer, Op *op)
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
