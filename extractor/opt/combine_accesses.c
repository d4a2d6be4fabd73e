// A RAM has two ports, so each access counts. Within a region, a word that has been loaded or
// stored is not loaded again. Stores are held back while nothing needs them, so that those to one
// word, and those in branches that exclude each other, become one.
//
//     store a, i, x if c; store a, j, y if !c   ->   store a, select(c, i, j), select(c, x, y)
#include "ir/affine.h"
#include "opt/passes.h"

enum { MAX_ENTRIES = 96 };

typedef struct {
    Memory *memory;
    Op *address;
    Affine form;
} Place;

typedef struct {
    Place place;
    Op *word;
    Formula is_right; // when `word` is what the RAM will hold
    Op *load;         // that `word` came from, if any
} Known;

// Of any two, either the addresses differ or the guards exclude each other.
typedef struct {
    Place place;
    Op *word, *mask, *guard;
    SourcePos pos;
} Held;

typedef struct {
    Builder *b;
    GArray *known, *held;
} Combiner;

static bool may_alias(const Place *a, const Place *b)
{
    return a->memory == b->memory && affine_may_equal(&a->form, &b->form);
}

static bool is_same(const Place *a, const Place *b)
{
    int64_t offset;
    return a->memory == b->memory &&
           (a->address == b->address ||
            (affine_offset(&a->form, &b->form, a->address->width, &offset) && !offset));
}

static bool is_on_bus(const Place *place)
{
    return place->memory->port && place->memory->port->bus;
}

static Held *held_at(const Combiner *c, unsigned index)
{
    return &g_array_index(c->held, Held, index);
}

static Formula unless(const Combiner *c, Formula formula, const Op *guard)
{
    return logic_and(c->b->logic, formula, logic_not(c->b->logic, logic_of(c->b->logic, guard)));
}

// Writes a held store out, together with those that stand in for it in other branches.
static void release(Combiner *c, unsigned index)
{
    Builder *b = c->b;
    Held first = *held_at(c, index);
    g_array_remove_index(c->held, index);
    Alternative addresses[MAX_ENTRIES + 1] = {{first.guard, first.place.address}};
    Alternative words[MAX_ENTRIES + 1] = {{first.guard, first.word}};
    unsigned count = 1;
    Op *guard = first.guard;
    for (unsigned i = c->held->len; i-- > 0;) {
        const Held *other = held_at(c, i);
        if (other->mask != first.mask || !may_alias(&other->place, &first.place) ||
            !logic_excludes(b->logic, other->guard, guard))
            continue;
        addresses[count] = (Alternative){other->guard, other->place.address};
        words[count++] = (Alternative){other->guard, other->word};
        guard = build_either(b, guard, other->guard);
        g_array_remove_index(c->held, i);
    }
    SourcePos pos = b->pos;
    b->pos = first.pos;
    Op *address = build_choice(b, addresses, count);
    build_store(b, first.place.memory, address, build_choice(b, words, count), first.mask, guard);
    b->pos = pos;
}

static bool conflicts(const Combiner *c, const Held *held, const Place *place, const Op *guard)
{
    return may_alias(&held->place, place) && !logic_excludes(c->b->logic, held->guard, guard);
}

// Releases the stores that an access has to follow. If that is just one, to the same word, it stays
// held and is returned.
static Held *make_way(Combiner *c, const Place *place, const Op *guard)
{
    for (;;) {
        unsigned count = 0, last = 0;
        for (unsigned i = 0; i < c->held->len; i++) {
            if (conflicts(c, held_at(c, i), place, guard)) {
                last = count++ && is_same(&held_at(c, i)->place, place) ? last : i;
            }
        }
        if (!count)
            return NULL;
        if (count == 1 && is_same(&held_at(c, last)->place, place))
            return held_at(c, last);
        release(c, last);
    }
}

static void release_held(Combiner *c, const Held *held)
{
    release(c, (unsigned)(held - held_at(c, 0)));
}

static void add_known(Combiner *c, Known known)
{
    if (c->known->len == MAX_ENTRIES)
        g_array_remove_index(c->known, 0);
    g_array_append_val(c->known, known);
}

static Op *combine_load(Combiner *c, const Place *place, Op *guard)
{
    Builder *b = c->b;
    for (unsigned i = c->known->len; i-- > 0;) {
        const Known *known = &g_array_index(c->known, Known, i);
        if (!is_same(&known->place, place) ||
            !logic_entails(b->logic, logic_of(b->logic, guard), known->is_right))
            continue;
        bool widens = known->load && !logic_implies(b->logic, guard, known->load->guard);
        if (widens && is_on_bus(place))
            continue; // a bus loads nothing that the C does not
        if (widens)
            known->load->guard = NULL; // one load serves both
        return build_given(b, known->word, logic_of(b->logic, guard));
    }
    const Held *same = make_way(c, place, guard);
    if (same && !op_is_all_ones(same->mask)) {
        release_held(c, same);
        same = NULL;
    }
    Known known = {*place, build_load(b, place->memory, place->address, guard), FORMULA_TRUE, NULL};
    known.load = known.word;
    for (unsigned i = 0; i < c->held->len; i++)
        if (held_at(c, i) != same && may_alias(&held_at(c, i)->place, place))
            known.is_right = unless(c, known.is_right, held_at(c, i)->guard);
    if (same)
        known.word = build_select(b, same->guard, same->word, known.word);
    add_known(c, known);
    return known.word;
}

static void learn_store(Combiner *c, const Held *store)
{
    Builder *b = c->b;
    bool is_whole = op_is_all_ones(store->mask);
    Formula happens = logic_of(b->logic, store->guard);
    for (unsigned i = 0; i < c->known->len; i++) {
        Known *known = &g_array_index(c->known, Known, i);
        if (is_whole && is_same(&known->place, &store->place)) {
            known->word = build_select(b, store->guard, store->word, known->word);
            known->is_right = logic_or(b->logic, known->is_right, happens);
        } else if (may_alias(&known->place, &store->place)) {
            known->is_right = unless(c, known->is_right, store->guard);
        }
    }
    if (is_whole)
        add_known(c, (Known){store->place, store->word, happens, NULL});
}

// Stores to a bus keep their order, which is what makes them a burst or a stream.
static void keep_order(Combiner *c, const Held *store)
{
    for (unsigned i = c->held->len; i-- > 0;) {
        const Held *held = held_at(c, i);
        if (held->place.memory == store->place.memory && !is_same(&held->place, &store->place) &&
            !logic_excludes(c->b->logic, held->guard, store->guard)) {
            release(c, i);
            i = c->held->len;
        }
    }
}

static void combine_store(Combiner *c, Held store)
{
    Builder *b = c->b;
    learn_store(c, &store);
    if (is_on_bus(&store.place))
        keep_order(c, &store);
    Held *same = make_way(c, &store.place, store.guard);
    if (same && op_is_all_ones(same->mask) && op_is_all_ones(store.mask)) {
        same->word = build_select(b, store.guard, store.word, same->word);
        same->guard = build_either(b, store.guard, same->guard);
    } else if (same && same->guard == store.guard && op_is_const(same->mask) &&
               op_is_const(store.mask)) {
        unsigned bytes = store.place.memory->word_bytes;
        Op *added = build_resize(b, store.mask, bytes, true);
        same->word = build_masked(b, same->word, store.word, store.mask);
        same->mask = build_binary(b, OP_OR, added, build_resize(b, same->mask, bytes, true));
    } else {
        if (same || c->held->len == MAX_ENTRIES)
            release_held(c, same ? same : held_at(c, 0));
        g_array_append_val(c->held, store);
    }
}

static Op *combine(Rewriter *rewriter, const Op *old, void *context)
{
    Combiner *c = context;
    c->b = &rewriter->builder;
    while (c->held->len &&
           (old->kind == OP_GOTO || old->kind == OP_DONE || op_has(old, TRAIT_STREAM)))
        release(c, 0);
    Op *guard = rewritten(rewriter, old->guard);
    if (!op_is_access(old) || (guard && op_is_int(guard, 0)))
        return rewriter_copy(rewriter, old);
    Op *address = rewritten(rewriter, old->args[0]);
    Place place = {old->memory, address, affine_of(address)};
    if (old->kind == OP_LOAD)
        return combine_load(c, &place, guard);
    combine_store(c, (Held){place, rewritten(rewriter, old->args[1]),
                            rewritten(rewriter, old->args[2]), guard, old->pos});
    return NULL;
}

void combine_accesses(Design *design)
{
    FOR_EACH (Region, region, design->regions) {
        g_autoptr(GArray) known = g_array_new(false, false, sizeof(Known));
        g_autoptr(GArray) held = g_array_new(false, false, sizeof(Held));
        region_rewrite(design, region, combine, &(Combiner){NULL, known, held});
    }
}
