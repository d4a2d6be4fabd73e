// A load whose address depends on data may want the word that a recent iteration is still storing.
// Those stores are kept in registers, and the newest with the same address overrides the RAM, so
// the load no longer waits for them.
//
//     x = load a, i; store a, i, x + 1
//       ->  x = (i == last_i) ? last_x : load a, i; store a, i, x + 1; last_i = i; last_x = x + 1
#include "opt/loops.h"

enum { MAX_FORWARDS = 48 };

typedef struct {
    const Op *store; // old
    Affine address;
    unsigned age; // in iterations
    Variable *happened, *where, *word;
} Recent;

typedef struct {
    const Memory *memory;
    Steps *steps;
    GArray *recent;     // oldest first
    bool is_pair;       // there are just two stores
    GPtrArray *earlier; // old stores of this iteration so far
} Forwarder;

static Op * override(Builder *b, Op *value, Op *address, Op *happened, Op *where, Op *word)
{
    return build_select(b, build_both(b, happened, build_binary(b, OP_EQ, address, where)), word,
                        value);
}

static Op *forward_to(Rewriter *rewriter, const Op *load, const Forwarder *forwarder)
{
    Builder *b = &rewriter->builder;
    Op *value = rewriter_copy(rewriter, load), *address = rewritten(rewriter, load->args[0]);
    Affine form = affine_of(load->args[0]);
    for (unsigned i = 0; i < forwarder->recent->len; i++) {
        const Recent *recent = &g_array_index(forwarder->recent, Recent, i);
        if (affine_distance(forwarder->steps, &recent->address, &form) > recent->age)
            continue;
        Op *happened = build_get(b, recent->happened), *where = build_get(b, recent->where);
        value = override(b, value, address, happened, where, build_get(b, recent->word));
    }
    FOR_EACH (Op, store, forwarder->earlier) {
        Affine stored = affine_of(store->args[0]);
        Op *happened = rewritten(rewriter, store->guard);
        if (affine_may_equal(&stored, &form) &&
            !logic_excludes(b->logic, happened, rewritten(rewriter, load->guard)))
            value = override(b, value, address, happened, rewritten(rewriter, store->args[0]),
                             rewritten(rewriter, store->args[1]));
    }
    return value;
}

static void remember(Rewriter *rewriter, const Op *store, const GArray *all)
{
    Builder *b = &rewriter->builder;
    Op *happened = build_condition(b, rewritten(rewriter, store->guard));
    Op *where = rewritten(rewriter, store->args[0]), *word = rewritten(rewriter, store->args[1]);
    for (unsigned i = all->len; i-- > 0;) {
        const Recent *recent = &g_array_index(all, Recent, i);
        if (recent->store != store)
            continue;
        build_set(b, recent->happened, happened, NULL);
        build_set(b, recent->where, where, NULL);
        build_set(b, recent->word, word, NULL);
        happened = build_get(b, recent->happened);
        where = build_get(b, recent->where);
        word = build_get(b, recent->word);
    }
}

// Of two stores to one word only the second counts. With that decided, they can share a cycle.
static void store_pair(Rewriter *rewriter, const Op *first, const Op *second)
{
    Builder *b = &rewriter->builder;
    Op *same = build_binary(b, OP_EQ, rewritten(rewriter, first->args[0]),
                            rewritten(rewriter, second->args[0]));
    Affine a = affine_of(first->args[0]), c = affine_of(second->args[0]);
    Op *stands = build_not(b, build_both(b, same, rewritten(rewriter, second->guard)));
    rewriter_copy_under(rewriter, first, affine_may_equal(&a, &c) ? stands : NULL);
    rewriter_copy(rewriter, second);
}

static Op *forward(Rewriter *rewriter, const Op *old, void *context)
{
    Forwarder *forwarder = context;
    if (!op_is_access(old) || old->memory != forwarder->memory)
        return rewriter_copy(rewriter, old);
    if (old->kind == OP_LOAD)
        return forward_to(rewriter, old, forwarder);
    remember(rewriter, old, forwarder->recent);
    g_ptr_array_add(forwarder->earlier, (void *)old);
    if (!forwarder->is_pair)
        return rewriter_copy(rewriter, old);
    if (forwarder->earlier->len == 2)
        store_pair(rewriter, forwarder->earlier->pdata[0], old);
    return NULL;
}

// A store may not be put off past the end of a launch or firing.
static bool is_fenced(const Region *loop, const Op *first, const Op *second)
{
    for (unsigned id = first->id; id < second->id; id++)
        if (((const Op *)loop->ops->pdata[id])->kind == OP_DONE)
            return true;
    return false;
}

static Variable *recent_variable(Design *design, const Memory *memory, const char *part,
                                 unsigned width)
{
    g_autofree char *name = g_strdup_printf("%s_last_%s", memory->name, part);
    Variable *variable = variable_new(design, name, width);
    variable->object = memory->name;
    return variable;
}

bool forward_stores(Design *design, Region *loop, const Memory *memory, unsigned depth,
                    GPtrArray *cleared)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    unsigned loads = 0;
    FOR_EACH (Op, op, loop->ops) {
        if (!op_is_access(op) || op->memory != memory)
            continue;
        if (op->kind == OP_LOAD)
            loads++;
        else if (op->args[2]->width > 1)
            return false;
        else
            g_ptr_array_add(stores, op);
    }
    if (!loads || loads * stores->len * MAX(depth, 1) > MAX_FORWARDS)
        return false;
    g_autoptr(GArray) recent = g_array_new(false, false, sizeof(Recent));
    for (unsigned age = depth; age > 0; age--) {
        FOR_EACH (Op, store, stores) {
            Recent added = {.store = store, .address = affine_of(store->args[0]), .age = age};
            added.happened = recent_variable(design, memory, "valid", 1);
            added.where = recent_variable(design, memory, "address", memory->address_bits);
            added.word = recent_variable(design, memory, "word", memory_width(memory));
            g_array_append_val(recent, added);
            g_ptr_array_add(cleared, added.happened);
        }
    }
    g_autoptr(Steps) steps = steps_new(loop);
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    bool is_pair = stores->len == 2 && !is_fenced(loop, stores->pdata[0], stores->pdata[1]);
    region_rewrite(design, loop, forward, &(Forwarder){memory, steps, recent, is_pair, earlier});
    if (is_pair)
        g_array_append_val(loop->independences, ((Independence){memory, HAZARD_WAW, 0, true}));
    g_array_append_val(loop->independences, ((Independence){memory, HAZARD_RAW, depth, true}));
    return true;
}
