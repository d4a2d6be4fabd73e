// Gives each use of a unit an instance, first fit, and each port the pins that its accesses need.
#include "schedule/schedule.h"
#include "schedule/search.h"

// A stall between two uses would park the younger one's operands in the path of the older.
static bool stall_divides(const GArray *stalls, const Op *a, const Op *b)
{
    if (a->stage == b->stage)
        return false;
    unsigned first = MIN(a->stage, b->stage), last = MAX(op_result_stage(a), op_result_stage(b));
    for (unsigned i = 0; i < stalls->len; i++)
        if (g_array_index(stalls, unsigned, i) > first && g_array_index(stalls, unsigned, i) < last)
            return true;
    return false;
}

bool uses_collide(const Region *region, Logic *logic, const Op *a, const Op *b)
{
    if (a->stage == b->stage)
        return !logic_excludes(logic, a->guard, b->guard);
    if (region->ii)
        return a->stage % region->ii == b->stage % region->ii;
    return MAX(a->stage, b->stage) - MIN(a->stage, b->stage) < op_occupancy(a);
}

static void bind_units(const Region *region)
{
    g_autoptr(Logic) logic = logic_new();
    g_autoptr(GArray) stalls = g_array_new(false, false, sizeof(unsigned));
    FOR_EACH (Op, op, region->ops)
        if (op_blocks(op) && region->ii)
            g_array_append_val(stalls, op->stage);
    // The uses that are bound, as a list for each stage.
    g_autofree const Op **last_in_stage = g_new0(const Op *, region->depth);
    g_autofree const Op **previous = g_new0(const Op *, region->ops->len);
    FOR_EACH (Op, op, region->ops) {
        if (op->kind != OP_UNIT)
            continue;
        g_autofree bool *taken = g_new0(bool, op->unit->instances + 1);
        unsigned reach = region->ii ? region->depth : op_occupancy(op);
        unsigned end = MIN(region->depth, op->stage + reach + 1);
        for (unsigned stage = op->stage - MIN(op->stage, reach); stage < end; stage++)
            for (const Op *other = last_in_stage[stage]; other; other = previous[other->id])
                if (other->unit == op->unit && !taken[other->binding])
                    taken[other->binding] =
                        uses_collide(region, logic, op, other) || stall_divides(stalls, op, other);
        for (op->binding = 0; taken[op->binding];)
            op->binding++;
        op->unit->instances = MAX(op->unit->instances, op->binding + 1);
        previous[op->id] = last_in_stage[op->stage];
        last_in_stage[op->stage] = op;
    }
}

static void note_pins(Kernel *kernel, const Op *op)
{
    if (op->kind == OP_TRY_READ || op->kind == OP_TRY_WRITE)
        op->port->polled = true;
    if (op->kind == OP_DONE && (!op_is_const(op->args[0]) || mpz_sgn(op->args[0]->value)))
        kernel->can_exit = true;
    Port *port = op_is_access(op) ? op->memory->port : NULL;
    if (!port)
        return;
    port->word_bytes = op->memory->word_bytes;
    port->address_bits = op->memory->address_bits;
    port->sides[op->binding].reads |= op->kind == OP_LOAD;
    port->sides[op->binding].writes |= op->kind == OP_STORE;
    port->byte_enables |= op->kind == OP_STORE && op->args[2]->width > 1;
}

void bind_design(Design *design)
{
    FOR_EACH (Region, region, design->regions) {
        bind_units(region);
        FOR_EACH (Op, op, region->ops)
            note_pins(design->kernel, op);
    }
}

int region_last_shared_stage(const Region *region)
{
    int last = -1;
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    FOR_EACH (Op, op, region->ops) {
        if (!region->ii || (!op_is_access(op) && op->kind != OP_UNIT))
            continue;
        FOR_EACH (Op, other, users)
            if (same_resource(op, other) && op->binding == other->binding &&
                op->stage != other->stage)
                last = MAX(last, (int)MAX(op->stage, other->stage));
        g_ptr_array_add(users, op);
    }
    return last;
}
