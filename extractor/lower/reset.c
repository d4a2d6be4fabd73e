// Reads a component's HW_RESET object, as clang has folded it, into the bytes of its ports.
#include "lower/convert.h"
#include "lower/steps.h"

static bool is_zero(const uint8_t *bytes, uint64_t size)
{
    while (size > 0 && !bytes[size - 1])
        size--;
    return size == 0;
}

static bool holds_address(Value constant)
{
    if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (holds_address(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

bool read_reset_values(Program *program)
{
    const Kernel *kernel = program->kernel;
    if (!kernel->reset_object)
        return true;
    Value object = LLVMGetInitializer(LLVMGetNamedGlobal(program->module, kernel->reset_object));
    if (holds_address(object)) {
        diag_hint(diag_error(program->diags, "reset-value", kernel->reset_pos,
                             "a reset value cannot be an address"),
                  "leave the pointer null, and set it in the kernel");
        return false;
    }
    g_autofree uint8_t *bytes = g_malloc0(size_of(program, LLVMTypeOf(object)));
    constant_bytes(&(Converter){.program = program}, object, bytes);
    unsigned errors = program->diags->error_count;
    FOR_EACH (Port, port, kernel->ports) {
        if (is_zero(bytes + port->field_offset, port->field_size))
            continue;
        port->reset = g_memdup2(bytes + port->field_offset, port->field_size);
        if (port_is_memory(port))
            diag_hint(diag_error(program->diags, "reset-value", kernel->reset_pos,
                                 "the window '%s' cannot have a reset value", port->name),
                      "have the host fill it, or take it out of the table to make it state");
    }
    return program->diags->error_count == errors;
}
