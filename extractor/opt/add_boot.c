// A component's state has its first value after every reset, not only at power-up, so a loop clears
// its RAMs, or fills them from ROMs.
// A free-running kernel has a boot region in any case: AXI wants TVALID low in the cycle after
// reset.
#include "opt/passes.h"

static Op *first_word(Builder *b, const Memory *memory, Op *address)
{
    if (!memory->contents)
        return build_int(b, memory_width(memory), 0);
    g_autofree char *name = g_strconcat(memory->name, "_reset", NULL);
    Memory *rom = memory_new(b->design, name, memory->word_bytes, memory->words);
    rom->contents = g_memdup2(memory->contents, memory->words * memory->word_bytes);
    return build_load(b, rom, address, NULL);
}

void add_boot(Design *design)
{
    const Kernel *kernel = design->kernel;
    g_autoptr(GPtrArray) cleared = g_ptr_array_new();
    uint64_t words = 1;
    FOR_EACH (Memory, memory, design->memories) {
        if (!memory->field || !memory->is_state || !memory_has_access(design, memory, OP_STORE))
            continue;
        g_ptr_array_add(cleared, memory);
        words = MAX(words, memory->words);
    }
    if (!cleared->len && kernel->kind != KERNEL_FREE_RUNNING)
        return;
    Builder b;
    design->boot = region_new(design, "boot", kernel->pos);
    builder_start(&b, design, design->boot);
    Op *more = build_int(&b, 1, 0);
    if (cleared->len) {
        Variable *counter = variable_new(design, "clearing", index_bits(words));
        counter->is_state = true;
        Op *address = build_get(&b, counter);
        FOR_EACH (Memory, memory, cleared) {
            Op *place = build_slice(&b, address, 0, memory->address_bits);
            build_store(&b, memory, place, first_word(&b, memory, place), NULL, NULL);
        }
        build_set(&b, counter, build_with_int(&b, OP_ADD, address, 1), NULL);
        more = build_not(&b, build_with_int(&b, OP_EQ, address, (int64_t)words - 1));
    }
    build_goto(&b, design->boot, more);
    build_goto(&b, kernel->kind == KERNEL_FREE_RUNNING ? design->entry : NULL, build_not(&b, more));
    builder_finish(&b);
}
