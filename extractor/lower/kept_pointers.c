// In hardware, a pointer parameter is a port, and means whatever is behind that port now. C keeps
// the address. So a kernel that saves the pointer in a static and uses it in a later launch would
// differ from its C as soon as the caller passed another buffer. Saving it afresh in each launch is
// fine: what is refused is a load that some path reaches before any such store to the object.
#include "lower/kept_pointers.h"

static const Port *port_among(Pointers *pointers, Value value)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, value);
    FOR_EACH (Object, object, objects)
        if (object->port && LLVMIsAArgument(object->value))
            return object->port;
    return NULL;
}

// Offsets are not always known, so a pointer to the kernel's own memory can seem to be a port's
// too.
static bool points_only_to_ports(Pointers *pointers, Value value)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, value);
    FOR_EACH (Object, object, objects)
        if (!object->port)
            return false;
    return true;
}

static bool points_into(Pointers *pointers, Value address, const Object *object)
{
    return mpz_tstbit(pointees_of(pointers, address)->tags, object->tag);
}

static bool may_refresh(Pointers *pointers, Value instruction, const Object *holder)
{
    if (!LLVMIsAStoreInst(instruction))
        return called_body(instruction) != NULL;
    return points_into(pointers, LLVMGetOperand(instruction, 1), holder) &&
           port_among(pointers, LLVMGetOperand(instruction, 0));
}

// Returns whether the walk goes on past the block.
static bool check_block(const Program *program, Pointers *pointers, LLVMBasicBlockRef block,
                        const Object *holder)
{
    EACH_INSTRUCTION(instruction, block)
    {
        if (may_refresh(pointers, instruction, holder))
            return false;
        bool loads_pointer = LLVMIsALoadInst(instruction) && is_pointer(instruction) &&
                             points_into(pointers, LLVMGetOperand(instruction, 0), holder);
        const Port *port = loads_pointer ? port_among(pointers, instruction) : NULL;
        if (!port || !points_only_to_ports(pointers, instruction))
            continue;
        diag_hint(diag_error(program->diags, "kept-pointer", instruction_pos(program, instruction),
                             "this may use the pointer '%s' as it was in an earlier call",
                             port->name),
                  "hardware cannot keep an address; pass the buffer each time, and keep an index");
        return false;
    }
    return true;
}

static void check_holder(const Program *program, Pointers *pointers, Value entry,
                         const Object *holder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, LLVMGetEntryBasicBlock(entry));
    FOR_EACH (struct LLVMOpaqueBasicBlock, block, blocks) {
        if (!check_block(program, pointers, block, holder))
            continue;
        Value branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (g_hash_table_add(seen, LLVMGetSuccessor(branch, i)))
                g_ptr_array_add(blocks, LLVMGetSuccessor(branch, i));
    }
}

void refuse_kept_pointers(const Program *program, Pointers *pointers, Value entry)
{
    EACH_GLOBAL(global, program->module)
    {
        const Object *holder = object_at(pointers, global);
        if (holder->writes->len && !LLVMIsGlobalConstant(global))
            check_holder(program, pointers, entry, holder);
    }
}
