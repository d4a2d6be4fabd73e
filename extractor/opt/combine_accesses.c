// A RAM has two ports, so each access counts. Within a region, a word that has been loaded or
// stored is not loaded again, and stores to one word are held back and merged.
//
//     store a, i, x if c; store a, i, y if !c; load a, i   ->   store a, i, select(c, x, y)
#include "ir/affine.h"
#include "opt/passes.h"

enum { MAX_KNOWN = 64 };

// What is known of one word.
typedef struct {
    Memory *memory;
    Op *address;
    Affine form;
    Op *word;
    Op *guard; // under which `word` is right
    Op *mask;  // of a store that is still held back; otherwise NULL
    SourcePos pos;
    bool is_loaded; // `word` is a load of this word
} Known;

static void flush(Builder *b, Known *known)
{
    if (!known->mask)
        return;
    SourcePos pos = b->pos;
    b->pos = known->pos;
    build_store(b, known->memory, known->address, known->word, known->mask, known->guard);
    b->pos = pos;
    if (!op_is_all_ones(known->mask))
        known->guard = build_int(b, 1, 0);
    known->mask = NULL;
}

static void flush_all(Builder *b, GArray *table)
{
    for (unsigned i = 0; i < table->len; i++)
        flush(b, &g_array_index(table, Known, i));
}

// Writes out the stores that an access may have to follow, and if it is a store, forgets the words
// that it may change. Returns the entry of its own word, which it adds if need be.
static Known *prepare(Builder *b, GArray *table, Memory *memory, Op *address, bool stores)
{
    Known own = {.memory = memory, .address = address, .form = affine_of(address)};
    for (unsigned i = table->len; i-- > 0;) {
        Known *known = &g_array_index(table, Known, i);
        int64_t offset;
        if (known->memory != memory)
            continue;
        if (known->address == address ||
            (affine_offset(&own.form, &known->form, address->width, &offset) && !offset)) {
            own = *known;
            g_array_remove_index(table, i);
        } else if (affine_may_equal(&own.form, &known->form)) {
            flush(b, known);
            if (stores)
                g_array_remove_index(table, i);
        }
    }
    if (table->len == MAX_KNOWN) {
        flush(b, &g_array_index(table, Known, 0));
        g_array_remove_index(table, 0);
    }
    g_array_append_val(table, own);
    return &g_array_index(table, Known, table->len - 1);
}

static Op *combine_load(Builder *b, Known *known, Op *guard)
{
    if (known->word && (!known->mask || op_is_all_ones(known->mask)) &&
        logic_implies(b->logic, guard, known->guard))
        return known->word;
    if (known->word && !known->mask && known->word->kind == OP_LOAD && known->is_loaded) {
        known->word->guard = known->guard = NULL; // one load serves both ways
        return known->word;
    }
    flush(b, known);
    known->guard = guard;
    known->is_loaded = true;
    return known->word = build_load(b, known->memory, known->address, guard);
}

static void combine_store(Builder *b, Known *known, Op *word, Op *mask, Op *guard)
{
    if (known->mask && op_is_all_ones(known->mask) && op_is_all_ones(mask)) {
        word = build_select(b, guard, word, known->word);
        guard = build_either(b, guard, known->guard);
    } else if (known->mask && guard == known->guard && op_is_const(mask) &&
               op_is_const(known->mask)) {
        unsigned bytes = known->memory->word_bytes;
        word = build_masked(b, known->word, word, mask);
        mask = build_binary(b, OP_OR, build_resize(b, mask, bytes, true),
                            build_resize(b, known->mask, bytes, true));
    } else {
        flush(b, known);
    }
    *known = (Known){known->memory, known->address, known->form, word, guard, mask, b->pos, false};
}

static Op *combine(Rewriter *rewriter, const Op *old, void *table)
{
    Builder *b = &rewriter->builder;
    if (old->kind == OP_GOTO || old->kind == OP_DONE || op_has(old, TRAIT_STREAM))
        flush_all(b, table);
    if (!op_is_access(old))
        return rewriter_copy(rewriter, old);
    Op *guard = rewritten(rewriter, old->guard);
    Known *known =
        prepare(b, table, old->memory, rewritten(rewriter, old->args[0]), old->kind == OP_STORE);
    if (old->kind == OP_LOAD)
        return combine_load(b, known, guard);
    combine_store(b, known, rewritten(rewriter, old->args[1]), rewritten(rewriter, old->args[2]),
                  guard);
    return NULL;
}

void combine_accesses(Design *design)
{
    FOR_EACH (Region, region, design->regions) {
        g_autoptr(GArray) table = g_array_new(false, false, sizeof(Known));
        region_rewrite(design, region, combine, table);
    }
}
