// Conveniences over LLVM-C, and the state that the steps of lowering share.
#pragma once

#include "ir/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef LLVMValueRef Value;

typedef struct {
    Kernel *kernel; // NULL while lowering operators
    const Device *device;
    Diags *diags;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    GHashTable *ports;  // a global or a parameter of the entry, to its Port
    GArray *loop_notes; // of LoopNote: the loops that were unrolled
} Program;

#define ENTRY_FUNCTION "hwkit_entry"

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared.
#define EACH_FUNCTION(function, module)                           \
    for (Value function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define EACH_GLOBAL(global, module) \
    for (Value global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
#define EACH_BLOCK(block, function)                                         \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))
#define EACH_INSTRUCTION(instruction, block)                              \
    for (Value instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define EACH_USE(use, value) \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

// Every instruction of the module, so that the caller can edit while it walks.
GPtrArray *all_instructions(const Program *program);

const char *value_name(Value value);
// The name without the suffixes that LLVM adds, interned; NULL if there is none.
const char *source_name(Value value);
// Of an instruction or a constant expression; 0 for anything else.
LLVMOpcode opcode_of(Value value);
// The name of the function that `instruction` calls directly, or "".
const char *callee_name(Value instruction);
// The callee if it has a body.
Value called_body(Value instruction);
Value function_of(Value instruction);
bool is_pointer(Value value);

uint64_t size_of(const Program *program, LLVMTypeRef type);
// As a bit vector, in which an aggregate lies as it does in memory.
unsigned bits_of(const Program *program, LLVMTypeRef type);
uint64_t member_offset(const Program *program, LLVMTypeRef aggregate, unsigned index);
LLVMTypeRef member_type(LLVMTypeRef aggregate, unsigned index);

// One addend of a getelementptr: `index` times `scale` bytes, or just `scale` if `index` is NULL.
typedef struct {
    Value index;
    int64_t scale;
} OffsetTerm;
GArray *offset_terms(const Program *program, Value gep);

// Whether the location is in the extracted C, and not in a header or our library.
bool location_is_users(LLVMMetadataRef location);
// The user's position for a debug location, looking through inlined library code.
SourcePos location_pos(const Program *program, LLVMMetadataRef location);
SourcePos instruction_pos(const Program *program, Value instruction);

// Roughly the hardware that an instruction needs, in adders.
unsigned instruction_weight(Value instruction);

// Puts the builder before `instruction`, with its source position.
void build_before(const Program *program, Value instruction);
void replace_instruction(Value instruction, Value replacement);
// Returns a new block, which has what came before `instruction` and then goes on to it.
LLVMBasicBlockRef split_block_before(const Program *program, Value instruction);
void add_attribute(const Program *program, Value function, const char *name, uint64_t value);
void remove_attribute(Value function, const char *name);
void run_passes(const Program *program, const char *passes);
