// Conversion sets each variable exactly on the way to where it is read. Where it is dead on the
// other ways out, it may as well be set on those too, and then it need not wait for the branch.
//
//     set i, next if more; goto loop if more; goto end if !more   ->   set i, next; ...
#include "ir/liveness.h"
#include "opt/passes.h"

typedef struct {
    const Op *set; // one of them
    bool varies, is_needed;
} Usage;

typedef struct {
    Usage *usage;  // by variable id
    bool *is_read; // by memory id
    Liveness *liveness;
    GPtrArray *gotos; // of the region being rebuilt, old
    GPtrArray *sets;
    bool changed;
} Cleaner;

static bool is_constant(const Usage *usage, const Variable *variable)
{
    return !usage->varies && (!usage->set || !variable->is_state ||
                              !mpz_cmp(usage->set->args[0]->value, variable->initial));
}

static bool is_seen(const Op *op, const Usage *usage, const bool *is_read)
{
    if (op->kind == OP_STORE)
        return op->memory->port || is_read[op->memory->id];
    return op->kind == OP_SET ? usage[op->variable->id].is_needed : op_has(op, TRAIT_EFFECT);
}

// Marks the variables and RAMs that feed an effect other than writing an unneeded one.
static void find_needed(const Design *design, Usage *usage, bool *is_read)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_REVERSE (Region, region, design->regions) {
            g_autofree bool *needed = g_new0(bool, region->ops->len);
            FOR_EACH_REVERSE (Op, op, region->ops) {
                needed[op->id] |= is_seen(op, usage, is_read);
                if (!needed[op->id])
                    continue;
                for (unsigned i = 0; i <= op->arg_count; i++)
                    if (op_input(op, i))
                        needed[op_input(op, i)->id] = true;
                if (op->kind == OP_GET && !usage[op->variable->id].is_needed)
                    usage[op->variable->id].is_needed = changed = true;
                if (op->kind == OP_LOAD && !is_read[op->memory->id])
                    is_read[op->memory->id] = changed = true;
            }
        }
    }
}

// A constant variable keeps its value as `initial`, since its SETs go.
static void survey(const Design *design, Usage *usage)
{
    FOR_EACH (Region, region, design->regions) {
        FOR_EACH (Op, op, region->ops) {
            if (op->kind != OP_SET)
                continue;
            Usage *seen = &usage[op->variable->id];
            seen->varies |= !op_is_const(op->args[0]) ||
                            (!seen->varies && seen->set &&
                             mpz_cmp(seen->set->args[0]->value, op->args[0]->value));
            seen->set = op;
        }
    }
    FOR_EACH (Variable, variable, design->variables) {
        Usage *seen = &usage[variable->id];
        seen->varies = !is_constant(seen, variable);
        if (!seen->varies && seen->set)
            mpz_set(variable->initial, seen->set->args[0]->value);
    }
}

static Op *clean(Rewriter *rewriter, const Op *old, void *context)
{
    Cleaner *cleaner = context;
    if (old->kind == OP_GET && !cleaner->usage[old->variable->id].varies) {
        cleaner->changed = true;
        return build_const(&rewriter->builder, old->width, old->variable->initial);
    }
    if (old->kind == OP_SET) {
        g_ptr_array_add(cleaner->sets, (void *)old);
        return NULL;
    }
    if (old->kind == OP_STORE && !is_seen(old, cleaner->usage, cleaner->is_read))
        return NULL;
    if (old->kind == OP_GOTO)
        g_ptr_array_add(cleaner->gotos, (void *)old);
    return rewriter_copy(rewriter, old);
}

static void rebuild_set(Cleaner *cleaner, Rewriter *rewriter, const Op *set)
{
    Builder *b = &rewriter->builder;
    const Usage *usage = &cleaner->usage[set->variable->id];
    Formula matters = FORMULA_FALSE;
    FOR_EACH (Op, exit, cleaner->gotos)
        if (is_live(cleaner->liveness, exit->target, set->variable))
            matters =
                logic_or(b->logic, matters, logic_of(b->logic, rewritten(rewriter, exit->guard)));
    Op *guard = rewritten(rewriter, set->guard);
    Formula holds = logic_of(b->logic, guard), both = logic_and(b->logic, matters, holds);
    if (!usage->varies || !usage->is_needed || both == FORMULA_FALSE) {
        cleaner->changed = true;
        return;
    }
    b->pos = set->pos;
    build_set(b, set->variable, build_given(b, rewritten(rewriter, set->args[0]), both),
              both == matters ? NULL : guard);
}

void clean_variables(Design *design)
{
    enum { MAX_ROUNDS = 6 };
    Cleaner cleaner = {.changed = true};
    for (int round = 0; cleaner.changed && round < MAX_ROUNDS; round++) {
        design_sweep(design);
        g_autofree Usage *usage = g_new0(Usage, design->variables->len + 1);
        g_autoptr(Liveness) liveness = liveness_new(design);
        g_autofree bool *is_read = g_new0(bool, design->memories->len + 1);
        survey(design, usage);
        find_needed(design, usage, is_read);
        cleaner = (Cleaner){.usage = usage, .is_read = is_read, .liveness = liveness};
        FOR_EACH (Region, region, design->regions) {
            g_autoptr(GPtrArray) gotos = cleaner.gotos = g_ptr_array_new();
            g_autoptr(GPtrArray) sets = cleaner.sets = g_ptr_array_new();
            Rewriter rewriter;
            rewriter_start(&rewriter, design, region);
            rewriter_run(&rewriter, clean, &cleaner);
            FOR_EACH (Op, set, sets)
                rebuild_set(&cleaner, &rewriter, set);
            rewriter_finish(&rewriter);
        }
    }
    design_sweep(design);
}
