// To see which bank of a partitioned array an access goes to, the compiler has to know that a
// subscript stays within its row. C promises that, but the promise is lost once subscripts are
// summed.
//
//     line[1][x]  ->  line[1][hwkit.within(x, 1920)]
#include "lower/steps.h"

#include <string.h>

enum { SHORTEST_ROW = 17 }; // shorter ones are unrolled, and their subscripts must stay foldable

static bool is_row_of_partitioned(const Program *program, Value gep, uint64_t row_bytes)
{
    Value base = gep;
    while (opcode_of(base) == LLVMGetElementPtr)
        base = LLVMGetOperand(base, 0);
    const char *name = source_name(base);
    FOR_EACH (Directive, directive, program->kernel->directives) {
        if (directive->kind != DIRECTIVE_ARRAY_PARTITION || !directive->dimension || !name ||
            strcmp(directive->variable, name) != 0)
            continue;
        const Type *row = directive->variable_type;
        for (unsigned i = 0; i < directive->dimension && row->kind == TYPE_ARRAY; i++)
            row = row->element;
        if (row->kind == TYPE_ARRAY && row->size == row_bytes)
            return true;
    }
    return false;
}

void bound_subscripts(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, gep, instructions) {
        if (!LLVMIsAGetElementPtrInst(gep) || LLVMGetNumOperands(gep) != 3)
            continue;
        LLVMTypeRef row = LLVMGetGEPSourceElementType(gep);
        Value index = LLVMGetOperand(gep, 2);
        if (LLVMGetTypeKind(row) != LLVMArrayTypeKind || LLVMGetArrayLength2(row) < SHORTEST_ROW ||
            LLVMIsAConstant(index) || !is_row_of_partitioned(program, gep, size_of(program, row)))
            continue;
        // An address that is only kept may lie just past the row's end.
        Value user = LLVMGetFirstUse(gep) ? LLVMGetUser(LLVMGetFirstUse(gep)) : NULL;
        if (!user ||
            !(LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == gep)))
            continue;
        build_before(program, gep);
        Value args[] = {index, LLVMConstInt(LLVMTypeOf(index), LLVMGetArrayLength2(row), false)};
        unsigned width = bits_of(program, LLVMTypeOf(index));
        LLVMSetOperand(gep, 2, call_hook(program, HOOK_WITHIN, width, width, args, 2));
    }
}
