// Integer sums and bitwise chains may be regrouped freely. The two operands that are ready first
// are combined first, and what a loop carries round joins last, so that its recurrence is one
// operation.
//
//     (((acc + a) + b) + c) + d  ->  acc + ((a + b) + (c + d))
#include "opt/passes.h"

enum { LOAD_TIME = 4, UNIT_TIME = 8, CARRIED_TIME = 1000 };

typedef struct {
    Op *value;
    unsigned time;
    bool negated;
} Leaf;

typedef struct {
    bool *is_inner;  // by old id: its only user is of its own family
    unsigned *times; // by old id: roughly when it is ready, in operations
} Trees;

static OpKind family(const Op *op)
{
    if (op->kind == OP_SUB)
        return OP_ADD;
    bool is_bitwise = op->kind == OP_AND || op->kind == OP_OR || op->kind == OP_XOR;
    // Conditions keep their shape: the earlier ones are shared.
    return op->kind == OP_ADD || (is_bitwise && (op->width > 1 || op->kind == OP_XOR)) ? op->kind
                                                                                       : OP_CONST;
}

static int latest_first(const void *left, const void *right)
{
    const Leaf *a = left, *b = right;
    return (a->time < b->time) - (a->time > b->time);
}

static GArray *gather(Rewriter *rewriter, const Trees *trees, const Op *root)
{
    GArray *leaves = g_array_new(false, false, sizeof(Leaf));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Leaf));
    g_array_append_val(pending, ((Leaf){.value = (Op *)root}));
    for (unsigned at = 0; at < pending->len; at++) {
        Leaf node = g_array_index(pending, Leaf, at);
        for (unsigned i = 0; i < 2; i++) {
            Op *operand = node.value->args[i];
            Leaf leaf = {operand, trees->times[operand->id],
                         node.negated != (i && node.value->kind == OP_SUB)};
            if (!trees->is_inner[operand->id])
                leaf.value = rewritten(rewriter, operand);
            g_array_append_val(trees->is_inner[operand->id] ? pending : leaves, leaf);
        }
    }
    g_array_sort(leaves, latest_first);
    return leaves;
}

static Leaf combine(Builder *b, OpKind kind, Leaf x, Leaf y)
{
    unsigned time = op_is_const(x.value) && op_is_const(y.value) ? 0 : MAX(x.time, y.time) + 1;
    if (x.negated == y.negated)
        return (Leaf){build_binary(b, kind, x.value, y.value), time, x.negated};
    return (Leaf){
        build_binary(b, OP_SUB, x.negated ? y.value : x.value, x.negated ? x.value : y.value), time,
        false};
}

static Op *rebalance(Rewriter *rewriter, const Op *old, void *context)
{
    Trees *trees = context;
    if (trees->is_inner[old->id])
        return NULL;
    if (family(old) == OP_CONST) {
        unsigned time = trees->times[old->id];
        for (unsigned i = 0; i < old->arg_count; i++)
            time = MAX(time, trees->times[old->args[i]->id]);
        trees->times[old->id] = time + (old->kind == OP_LOAD   ? LOAD_TIME
                                        : old->kind == OP_UNIT ? UNIT_TIME
                                                               : !op_has(old, TRAIT_WIRING));
        return rewriter_copy(rewriter, old);
    }
    g_autoptr(GArray) leaves = gather(rewriter, trees, old);
    while (leaves->len > 1) {
        Leaf joined =
            combine(&rewriter->builder, family(old), g_array_index(leaves, Leaf, leaves->len - 2),
                    g_array_index(leaves, Leaf, leaves->len - 1));
        unsigned at = g_array_set_size(leaves, leaves->len - 2)->len;
        while (at && g_array_index(leaves, Leaf, at - 1).time <= joined.time)
            at--;
        g_array_insert_val(leaves, at, joined);
    }
    Leaf root = g_array_index(leaves, Leaf, 0);
    trees->times[old->id] = root.time;
    return root.negated ? build_negate(&rewriter->builder, root.value) : root.value;
}

// Marks as late the GETs that feed their own SET through more than a counter's step.
static void mark_carried(const Region *region, unsigned *times)
{
    enum { MAX_VISITS = 4096 };
    g_autofree unsigned *visited_for = g_new0(unsigned, region->ops->len);
    FOR_EACH (Op, set, region->ops) {
        if (set->kind != OP_SET)
            continue;
        g_autoptr(GPtrArray) cone = g_ptr_array_new();
        g_ptr_array_add(cone, set);
        FOR_EACH (Op, op, cone) {
            if (op->kind == OP_GET && op->variable == set->variable && cone->len > 4)
                times[op->id] = CARRIED_TIME;
            for (unsigned i = 0; i < op->arg_count && cone->len < MAX_VISITS; i++) {
                if (visited_for[op->args[i]->id] != set->id)
                    g_ptr_array_add(cone, op->args[i]);
                visited_for[op->args[i]->id] = set->id;
            }
        }
    }
}

void balance_trees(Design *design)
{
    FOR_EACH (Region, region, design->regions) {
        g_autofree unsigned *uses = region_use_counts(region);
        g_autofree bool *is_inner = g_new0(bool, region->ops->len);
        g_autofree unsigned *times = g_new0(unsigned, region->ops->len);
        FOR_EACH (Op, op, region->ops)
            for (unsigned i = 0; family(op) != OP_CONST && i < 2; i++)
                is_inner[op->args[i]->id] =
                    uses[op->args[i]->id] == 1 && family(op->args[i]) == family(op);
        if (region_is_loop(region))
            mark_carried(region, times);
        region_rewrite(design, region, rebalance, &(Trees){is_inner, times});
    }
}
