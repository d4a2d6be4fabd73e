// LLVM deletes code that depends on undefined behaviour. In hardware such code has always just
// given some value, and real programs count on it, so it gets one before LLVM looks.
//
//     x << n  ->  x << (n & 31)          a / b  ->  freeze(a / b)
#include "lower/steps.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void freeze_result(Program *program, Value instruction)
{
    build_before(program, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(program->builder, LLVMInstructionGetDebugLoc(instruction));
    Value frozen = LLVMBuildFreeze(program->builder, LLVMGetPoison(LLVMTypeOf(instruction)),
                                   value_name(instruction));
    LLVMReplaceAllUsesWith(instruction, frozen);
    LLVMSetOperand(frozen, 0, instruction);
}

static void mask_shift_count(Program *program, Value shift)
{
    LLVMTypeRef type = LLVMTypeOf(shift);
    unsigned width = bits_of(program, type);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || (width & (width - 1))) {
        freeze_result(program, shift);
        return;
    }
    build_before(program, shift);
    Value mask = LLVMConstInt(type, width - 1, false);
    LLVMSetOperand(shift, 1, LLVMBuildAnd(program->builder, LLVMGetOperand(shift, 1), mask, ""));
}

static void zero_scalar(Program *program, Value local)
{
    LLVMTypeRef type = LLVMGetAllocatedType(local);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return;
    Value after = local;
    while (LLVMIsAAllocaInst(after))
        after = LLVMGetNextInstruction(after);
    build_before(program, after);
    LLVMBuildStore(program->builder, LLVMConstNull(type), local);
}

// A value takes the name of the variable that it is assigned to, for the Verilog's sake.
static void name_stored_value(Value store)
{
    Value value = LLVMGetOperand(store, 0), target = LLVMGetOperand(store, 1);
    if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) ||
        (!LLVMIsAAllocaInst(target) && !LLVMIsAGlobalVariable(target)))
        return;
    g_autofree char *name =
        g_strconcat(source_name(target) ? source_name(target) : "", ".value", NULL);
    LLVMSetValueName2(value, name, strlen(name));
}

static void harden_call(Value call)
{
    const char *name = callee_name(call);
    if (g_str_has_prefix(name, "llvm.ctlz.") || g_str_has_prefix(name, "llvm.cttz.") ||
        g_str_has_prefix(name, "llvm.abs."))
        LLVMSetOperand(call, 1, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(call, 1))));
    else if (!strcmp(name, "llvm.assume"))
        LLVMInstructionEraseFromParent(call);
}

void harden_operations(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions) {
        switch (opcode_of(instruction)) {
        case LLVMShl:
        case LLVMLShr:
        case LLVMAShr: mask_shift_count(program, instruction); break;
        case LLVMUDiv:
        case LLVMSDiv:
        case LLVMURem:
        case LLVMSRem:
        case LLVMFPToUI:
        case LLVMFPToSI: freeze_result(program, instruction); break;
        case LLVMAlloca: zero_scalar(program, instruction); break;
        case LLVMStore: name_stored_value(instruction); break;
        case LLVMCall: harden_call(instruction); break;
        default: break;
        }
    }
}

// A read past the end of an array gives some value too.
void harden_loads(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, load, instructions) {
        if (!LLVMIsALoadInst(load) || is_pointer(load))
            continue;
        Value address = LLVMGetOperand(load, 0);
        bool is_member =
            opcode_of(address) == LLVMGetElementPtr &&
            LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) == LLVMStructTypeKind &&
            !LLVMIsAGetElementPtrInst(LLVMGetOperand(address, 0));
        if (!is_member && !LLVMIsAGlobalVariable(address) && !LLVMIsAAllocaInst(address))
            freeze_result(program, load);
    }
}
