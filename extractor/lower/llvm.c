#include "lower/llvm.h"

#include "base/texts.h"
#include "base/tool.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

GPtrArray *all_instructions(const Program *program)
{
    GPtrArray *all = g_ptr_array_new();
    EACH_FUNCTION(function, program->module)
    EACH_BLOCK(block, function)
    EACH_INSTRUCTION(instruction, block)
    g_ptr_array_add(all, instruction);
    return all;
}

const char *value_name(Value value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

const char *source_name(Value value)
{
    const char *name = value_name(value);
    if (LLVMIsAGlobalVariable(value) && strchr(name, '.')) {
        // A static local is `function.name`, and a local's initial value `__const.function.name`.
        g_auto(GStrv) parts = g_strsplit(name, ".", -1);
        for (unsigned i = g_strv_length(parts); i-- > 0;)
            if (parts[i][0] && !g_ascii_isdigit(parts[i][0]))
                return intern(parts[i]);
    }
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    return stem[0] ? intern(stem) : NULL;
}

LLVMOpcode opcode_of(Value value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

const char *callee_name(Value instruction)
{
    Value callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && LLVMIsAFunction(callee) ? value_name(callee) : "";
}

Value called_body(Value instruction)
{
    Value callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) ? callee : NULL;
}

Value function_of(Value instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool is_pointer(Value value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

uint64_t size_of(const Program *program, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module), type);
}

unsigned bits_of(const Program *program, LLVMTypeRef type)
{
    if (!LLVMTypeIsSized(type))
        return 0;
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(program->module), type);
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, unsigned index)
{
    return LLVMGetTypeKind(aggregate) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(aggregate, index)
               : LLVMGetElementType(aggregate);
}

uint64_t member_offset(const Program *program, LLVMTypeRef aggregate, unsigned index)
{
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(LLVMGetModuleDataLayout(program->module), aggregate, index);
    return index * size_of(program, LLVMGetElementType(aggregate));
}

GArray *offset_terms(const Program *program, Value gep)
{
    GArray *terms = g_array_new(false, false, sizeof(OffsetTerm));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        OffsetTerm term = {LLVMGetOperand(gep, i), 0};
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(term.index);
            term = (OffsetTerm){NULL, (int64_t)member_offset(program, type, field)};
            type = member_type(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            uint64_t size = size_of(program, type);
            term.scale = (int64_t)size;
            if (LLVMIsAConstantInt(term.index))
                term = (OffsetTerm){NULL, (int64_t)(size * LLVMConstIntGetSExtValue(term.index))};
        }
        g_array_append_val(terms, term);
    }
    return terms;
}

bool location_is_users(LLVMMetadataRef location)
{
    unsigned length;
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    return file && g_str_has_suffix(LLVMDIFileGetFilename(file, &length), "hwkit_kernel.c");
}

SourcePos location_pos(const Program *program, LLVMMetadataRef location)
{
    for (; program->kernel && location; location = LLVMDILocationGetInlinedAt(location))
        if (LLVMDILocationGetLine(location) && location_is_users(location))
            return kernel_origin(program->kernel, LLVMDILocationGetLine(location),
                                 LLVMDILocationGetColumn(location));
    return (SourcePos){0};
}

SourcePos instruction_pos(const Program *program, Value instruction)
{
    // Merged and hoisted instructions have no line of their own.
    for (int tries = 0; instruction && tries < 8; tries++) {
        SourcePos pos = location_pos(program, LLVMInstructionGetDebugLoc(instruction));
        if (pos.file)
            return pos;
        instruction = LLVMGetNextInstruction(instruction);
    }
    return program->kernel ? program->kernel->pos : (SourcePos){0};
}

unsigned instruction_weight(Value instruction)
{
    bool by_constant =
        LLVMIsABinaryOperator(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 1));
    switch (opcode_of(instruction)) {
    case LLVMAlloca:
    case LLVMBr:
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
    case LLVMGetElementPtr: return 0;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return by_constant ? 0 : 3;
    case LLVMMul: return 4;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return by_constant ? 6 : 30;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: return 10;
    case LLVMFDiv: return 30;
    case LLVMCall: return !g_str_has_prefix(callee_name(instruction), "llvm.lifetime");
    default: return 1;
    }
}

void build_before(const Program *program, Value instruction)
{
    LLVMPositionBuilderBefore(program->builder, instruction);
    LLVMSetCurrentDebugLocation2(program->builder, LLVMInstructionGetDebugLoc(instruction));
}

void replace_instruction(Value instruction, Value replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

// The head moves to a new block, so that the phis of successors keep their block.
LLVMBasicBlockRef split_block_before(const Program *program, Value instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head =
        LLVMInsertBasicBlockInContext(program->context, tail, LLVMGetBasicBlockName(tail));
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));) {
        Value branch = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == tail)
                LLVMSetSuccessor(branch, i, head);
    }
    LLVMPositionBuilderAtEnd(program->builder, head);
    LLVMSetCurrentDebugLocation2(program->builder, NULL);
    for (Value moved; (moved = LLVMGetFirstInstruction(tail)) != instruction;) {
        g_autofree char *name = g_strdup(value_name(moved));
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilderWithName(program->builder, moved, name);
    }
    LLVMBuildBr(program->builder, tail);
    return head;
}

void add_attribute(const Program *program, Value function, const char *name, uint64_t value)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(program->context, kind, value));
}

void remove_attribute(Value function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

void run_passes(const Program *program, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(program->module, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        fatal("LLVM refused the passes %s: %s", passes, LLVMGetErrorMessage(error));
}
