// A firing captures its inputs again when its first blocking read returns, so this clamp does
// nothing, at any level. It gets a warning.
//
//     if (self->gain > 100) self->gain = 100;
//     hw_write(self->out, hw_read(self->in) * self->gain);
#include "lower/steps.h"

static const Port *input_written_by(const Program *program, Value instruction)
{
    if (!LLVMIsAStoreInst(instruction) && !LLVMIsAMemIntrinsic(instruction))
        return NULL;
    Value address = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
    while (opcode_of(address) == LLVMGetElementPtr)
        address = LLVMGetOperand(address, 0);
    const Port *port = g_hash_table_lookup(program->ports, address);
    if (!port || port->kind != PORT_REGISTER_IN)
        return NULL;
    Value stored = LLVMGetOperand(instruction, 0);
    return g_str_has_prefix(callee_name(stored), HOOK_INPUT) ? NULL : port; // a capture's own
}

static bool is_blocking_read(Value instruction)
{
    const char *callee = callee_name(instruction);
    return g_str_has_prefix(callee, HOOK_READ) || g_str_equal(callee, "hwkit_stream_read");
}

// The instructions that can run from `start` on, up to and including a blocking read. A shared
// function may read, so its call ends a path too.
static GPtrArray *until_a_read(Value start)
{
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    GPtrArray *reached = g_ptr_array_new();
    g_ptr_array_add(reached, start);
    for (unsigned i = 0; i < reached->len; i++) {
        Value at = reached->pdata[i];
        if (is_blocking_read(at) || called_body(at))
            continue;
        if (!LLVMIsATerminatorInst(at)) {
            g_ptr_array_add(reached, LLVMGetNextInstruction(at));
            continue;
        }
        for (unsigned k = 0; k < LLVMGetNumSuccessors(at); k++)
            if (g_hash_table_add(entered, LLVMGetSuccessor(at, k)))
                g_ptr_array_add(reached, LLVMGetFirstInstruction(LLVMGetSuccessor(at, k)));
    }
    return reached;
}

static Value first_read_after(Value start)
{
    g_autoptr(GPtrArray) reached = until_a_read(start);
    FOR_EACH (struct LLVMOpaqueValue, instruction, reached)
        if (is_blocking_read(instruction))
            return instruction;
    return NULL;
}

void warn_of_lost_writes(const Program *program)
{
    if (program->kernel->kind != KERNEL_FREE_RUNNING)
        return;
    Value entry = LLVMGetNamedFunction(program->module, ENTRY_FUNCTION);
    g_autoptr(GPtrArray) early =
        until_a_read(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)));
    FOR_EACH (struct LLVMOpaqueValue, instruction, early) {
        const Port *input = input_written_by(program, instruction);
        Value read = input ? first_read_after(instruction) : NULL;
        if (!read)
            continue;
        Diag *diag =
            diag_warning(program->diags, "lost-write", instruction_pos(program, instruction),
                         "this change of the input '%s' is lost", input->name);
        diag_note(diag, instruction_pos(program, read),
                  "the firing captures its inputs again here");
        diag_hint(diag, "change it after the first read, or use a local variable");
    }
}
