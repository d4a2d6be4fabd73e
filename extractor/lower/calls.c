// Decides what becomes of each call: library code, a choice among known functions, an inlined
// copy, or a jump to one shared block of hardware.
#include "lower/flow.h"
#include "lower/pointers.h"
#include "lower/steps.h"

#include <string.h>

// In instruction_weight's units. A helper is shared when it is large and its copies would add much.
// Sharing keeps a loop from being pipelined, so helpers in loops are copied more readily.
// A helper with loops of its own brings registers and control to each copy, so it is shared sooner.
enum {
    SHARED_SIZE = 40,
    SHARED_GROWTH = 400,
    SHARED_GROWTH_IN_LOOPS = 2000,
    SHARED_GROWTH_WITH_LOOPS = 120
};

enum { MAX_INLINED_INSTRUCTIONS = 5000000 };

void link_library_calls(Program *program)
{
    EACH_FUNCTION(function, program->module)
    {
        const char *name = value_name(function);
        bool aborts = !strcmp(name, "llvm.trap");
        bool exits = !strcmp(name, "_Exit") || !strcmp(name, "_exit");
        g_autofree char *ours = g_strconcat("hwkit_libc_",
                                            aborts  ? "abort"
                                            : exits ? "exit"
                                                    : name,
                                            NULL);
        Value replacement = LLVMGetNamedFunction(program->module, ours);
        if (replacement && LLVMIsDeclaration(function))
            LLVMReplaceAllUsesWith(function, replacement);
    }
}

// if (target == a) return a(...); else if (target == b) ...
static Value make_dispatcher(Program *program, Value call, const GPtrArray *targets)
{
    LLVMTypeRef called = LLVMGetCalledFunctionType(call);
    unsigned count = LLVMCountParamTypes(called);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    g_autofree Value *args = g_new(Value, count + 1);
    LLVMGetParamTypes(called, types);
    types[count] = LLVMTypeOf(LLVMGetCalledValue(call));
    LLVMTypeRef result = LLVMGetReturnType(called);
    Value function = LLVMAddFunction(program->module, "hwkit_dispatch",
                                     LLVMFunctionType(result, types, count + 1, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMGetParams(function, args);
    LLVMBuilderRef builder = program->builder;
    LLVMPositionBuilderAtEnd(builder,
                             LLVMAppendBasicBlockInContext(program->context, function, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    FOR_EACH (struct LLVMOpaqueValue, target, targets) {
        LLVMBasicBlockRef chosen = LLVMAppendBasicBlockInContext(program->context, function, "");
        LLVMBasicBlockRef next = LLVMAppendBasicBlockInContext(program->context, function, "");
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, args[count], target, ""), chosen,
                        next);
        LLVMPositionBuilderAtEnd(builder, chosen);
        Value value = LLVMBuildCall2(builder, called, target, args, count, "");
        LLVMBuildRet(builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : value);
        LLVMPositionBuilderAtEnd(builder, next);
    }
    LLVMBuildUnreachable(builder);
    return function;
}

static Value call_dispatcher(Program *program, Pointers *pointers, Value call)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, LLVMGetCalledValue(call));
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    FOR_EACH (Object, object, objects) {
        if (!LLVMIsAFunction(object->value))
            continue;
        if (LLVMGlobalGetValueType(object->value) == LLVMGetCalledFunctionType(call))
            g_ptr_array_add(targets, object->value);
    }
    if (objects->len && !targets->len) {
        Diag *diag = diag_error(program->diags, "call-type", instruction_pos(program, call),
                                "this call does not match the type of the function that it calls");
        diag_hint(diag, "declare the function with a prototype, and call it through its own type");
    }
    Value dispatcher = make_dispatcher(program, call, targets);
    unsigned count = (unsigned)LLVMGetNumOperands(call);
    g_autofree Value *args = g_new(Value, count);
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMGetOperand(call, i);
    build_before(program, call);
    return LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(dispatcher), dispatcher, args,
                          count, "");
}

bool resolve_indirect_calls(Program *program)
{
    g_autoptr(Pointers) pointers = NULL;
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    FOR_EACH (struct LLVMOpaqueValue, call, instructions) {
        if (!LLVMIsACallInst(call) || callee_name(call)[0] ||
            LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
            continue;
        pointers = pointers ? pointers : pointers_new(program);
        g_ptr_array_add(pairs, call);
        g_ptr_array_add(pairs, call_dispatcher(program, pointers, call));
    }
    for (unsigned i = 0; i < pairs->len; i += 2)
        replace_instruction(pairs->pdata[i], pairs->pdata[i + 1]);
    return !program->diags->error_count;
}

typedef struct {
    Value function;
    GPtrArray *calls;
    double size;   // with everything inlined
    double copies; // that inlining would make
    unsigned own_instructions;
    bool has_loops, called_outside_loops, visiting;
} Callee;

typedef struct {
    Program *program;
    GHashTable *callees;
    GPtrArray *callees_first;
} CallGraph;

static void callee_free(void *data)
{
    g_ptr_array_unref(((Callee *)data)->calls);
    g_free(data);
}

static Callee *visit(CallGraph *graph, Value function, Value call)
{
    Callee *callee = g_hash_table_lookup(graph->callees, function);
    if (callee && callee->visiting) {
        Diag *diag =
            diag_error(graph->program->diags, "recursion", instruction_pos(graph->program, call),
                       "`%s` can call itself through a pointer", value_name(function));
        diag_hint(diag, "hardware has no stack: use a loop and an array of fixed size");
    }
    if (callee)
        return callee;
    callee = g_new(Callee, 1);
    *callee = (Callee){.function = function, .calls = g_ptr_array_new(), .visiting = true};
    g_hash_table_insert(graph->callees, function, callee);
    EACH_BLOCK(block, function)
    {
        EACH_INSTRUCTION(instruction, block)
        {
            callee->size += instruction_weight(instruction);
            callee->own_instructions++;
            if (!called_body(instruction))
                continue;
            const Callee *inner = visit(graph, called_body(instruction), instruction);
            callee->size += inner->size;
            g_ptr_array_add(callee->calls, instruction);
        }
    }
    callee->visiting = false;
    g_ptr_array_add(graph->callees_first, callee);
    return callee;
}

static bool copies_an_argument(Value function)
{
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMGetEnumAttributeAtIndex(function, i + 1, byval))
            return true;
    return false;
}

static bool is_shared(const Program *program, const Callee *callee)
{
    if (!program->kernel || copies_an_argument(callee->function))
        return false;
    FOR_EACH (Directive, directive, program->kernel->directives) {
        if (directive->kind == DIRECTIVE_INLINE &&
            !strcmp(directive->function, value_name(callee->function))) {
            directive->applied = true;
            return directive->off;
        }
    }
    // Such a helper usually counts on constant arguments, as those of hwkit_math.h do.
    unsigned always = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    if (LLVMGetEnumAttributeAtIndex(callee->function, LLVMAttributeFunctionIndex, always))
        return false;
    double growth =
        callee->has_loops || callee->called_outside_loops ? SHARED_GROWTH : SHARED_GROWTH_IN_LOOPS;
    if (callee->has_loops && callee->called_outside_loops)
        growth = SHARED_GROWTH_WITH_LOOPS;
    return callee->size >= SHARED_SIZE && (callee->copies - 1) * callee->size >= growth;
}

bool choose_inlining(Program *program)
{
    g_autoptr(GHashTable) callees = g_hash_table_new_full(NULL, NULL, NULL, callee_free);
    g_autoptr(GPtrArray) callees_first = g_ptr_array_new();
    CallGraph graph = {program, callees, callees_first};
    Callee *entry = visit(&graph, LLVMGetNamedFunction(program->module, ENTRY_FUNCTION), NULL);
    entry->copies = 1;
    entry->called_outside_loops = program->kernel->kind != KERNEL_FREE_RUNNING;
    double instructions = 0;
    FOR_EACH_REVERSE (Callee, caller, callees_first) {
        g_autoptr(Flow) flow = flow_new(program, caller->function);
        caller->has_loops = flow->loops->len > 0;
        bool shared = is_shared(program, caller);
        instructions += caller->own_instructions * (shared ? 1 : caller->copies);
        remove_attribute(caller->function, "alwaysinline");
        if (caller != entry)
            add_attribute(program, caller->function, shared ? "noinline" : "alwaysinline", 0);
        FOR_EACH (struct LLVMOpaqueValue, call, caller->calls) {
            Callee *callee = g_hash_table_lookup(callees, called_body(call));
            const Block *block = flow_block(flow, LLVMGetInstructionParent(call));
            callee->copies += shared ? 1 : caller->copies;
            callee->called_outside_loops |= caller->called_outside_loops && block && !block->loop;
        }
    }
    if (instructions > MAX_INLINED_INSTRUCTIONS)
        diag_hint(diag_error(program->diags, "too-large", program->kernel->pos,
                             "with its helpers inlined, '%s' has more than %d instructions",
                             program->kernel->name, MAX_INLINED_INSTRUCTIONS),
                  "share a helper that is called from many places: `#pragma HLS inline off`");
    return !program->diags->error_count;
}

void split_after_calls(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions)
        if (called_body(instruction))
            split_block_before(program, LLVMGetNextInstruction(instruction));
}
