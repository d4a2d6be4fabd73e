// Each pointer parameter is a memory of its own, so nothing relates two of them. But a kernel that
// walks from one to the other, or subtracts them, has two places in one array. The second is then
// no memory: it is the first plus a distance, which is an input.
//
//     for (p = begin; p < end; p++)   ->   for (p = begin; p < begin + end_offset; p++)
//
// Two arrays that are only checked for overlap, as by `to < from + n`, stay apart.
#include "lower/pointers.h"
#include "lower/steps.h"

typedef struct {
    Program *program;
    Pointers *pointers;
    GHashTable *accessed; // the set of Objects that are loaded from or stored to
} Ranges;

static void note_accesses(const Ranges *ranges, Value instruction)
{
    bool copies = g_str_has_prefix(callee_name(instruction), "llvm.mem");
    if (!copies && !LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
        return;
    unsigned first = LLVMIsAStoreInst(instruction) != NULL;
    for (unsigned i = first; i <= first + copies; i++) {
        g_autoptr(GPtrArray) objects = objects_of(ranges->pointers, LLVMGetOperand(instruction, i));
        FOR_EACH (Object, object, objects)
            g_hash_table_add(ranges->accessed, object);
    }
}

static bool is_plain_memory(const Object *object)
{
    const Port *port = object->port;
    return port && port_is_memory(port) && !port->bus && !port->is_mapped;
}

static bool is_distance(Value instruction)
{
    return opcode_of(instruction) == LLVMSub &&
           opcode_of(LLVMGetOperand(instruction, 0)) == LLVMPtrToInt &&
           opcode_of(LLVMGetOperand(instruction, 1)) == LLVMPtrToInt;
}

static bool leads_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, from);
    FOR_EACH (struct LLVMOpaqueBasicBlock, block, blocks) {
        Value branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; block != to && i < LLVMGetNumSuccessors(branch); i++)
            if (g_hash_table_add(seen, LLVMGetSuccessor(branch, i)))
                g_ptr_array_add(blocks, LLVMGetSuccessor(branch, i));
    }
    return from == to || g_hash_table_contains(seen, to);
}

// Whether it decides between going round a loop again and leaving it for good.
static bool ends_a_walk(Value condition)
{
    EACH_USE(use, condition)
    {
        Value user = LLVMGetUser(use);
        LLVMBasicBlockRef block = LLVMGetInstructionParent(user);
        if (LLVMIsABranchInst(user) ? leads_to(LLVMGetSuccessor(user, 0), block) !=
                                          leads_to(LLVMGetSuccessor(user, 1), block)
                                    : LLVMTypeOf(user) == LLVMTypeOf(condition) &&
                                          !LLVMIsAPHINode(user) && ends_a_walk(user))
            return true;
    }
    return false;
}

static bool moves(Value pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr)
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAInstruction(pointer);
}

static bool is_overlap_check(Value relation)
{
    if (LLVMIsAICmpInst(relation)) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(relation);
        if (!moves(LLVMGetOperand(relation, 0)) && !moves(LLVMGetOperand(relation, 1)))
            return true;
        // C orders only pointers into one array, but any two may be tested for equality.
        return (predicate == LLVMIntEQ || predicate == LLVMIntNE) && !ends_a_walk(relation);
    }
    EACH_USE(use, relation)
    if (!LLVMIsAICmpInst(LLVMGetUser(use)))
        return false;
    return true;
}

static void note_null_tests(Value pointer, Port *port)
{
    EACH_USE(use, pointer)
    if (LLVMIsAICmpInst(LLVMGetUser(use)) && LLVMIsNull(LLVMGetOperand(LLVMGetUser(use), 1)))
        port->is_tested = true;
}

static void join(Program *program, const Object *origin, const Object *end)
{
    Port *port = end->port;
    g_autofree char *name = g_strconcat(port->name, "_offset", NULL);
    port->origin = origin->port;
    port->base = kernel_add_helper(program->kernel, port, PORT_BASE, name, OFFSET_BITS / 8);
    note_null_tests(end->value, port);

    Value entry = LLVMGetParamParent(end->value);
    build_before(program, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)));
    Value offset = build_argument(program, program->kernel->ports->len - 1);
    uint64_t alignment = MIN(port->type->align, origin->port->type->align);
    offset = LLVMBuildAnd(program->builder, offset,
                          LLVMConstInt(LLVMTypeOf(offset), -alignment, true), "");
    LLVMReplaceAllUsesWith(end->value,
                           LLVMBuildGEP2(program->builder, LLVMInt8TypeInContext(program->context),
                                         origin->value, &offset, 1, port->name));
}

// Only a pointer into the object itself could be measured against it, and a port is never that.
static void refuse_own_object(const Ranges *ranges, Value relation, const Object *port)
{
    Program *program = ranges->program;
    diag_hint(diag_error(program->diags, "unsupported", instruction_pos(program, relation),
                         "this relates the port '%s' to an array inside the hardware",
                         port->port->name),
              "a port cannot point there; pass an index instead");
}

// Whether the comparison or subtraction showed two ports to be one array.
static bool join_operands(const Ranges *ranges, Value relation)
{
    g_autoptr(GPtrArray) both = objects_of(ranges->pointers, LLVMGetOperand(relation, 0));
    g_autoptr(GPtrArray) right = objects_of(ranges->pointers, LLVMGetOperand(relation, 1));
    unsigned choices = both->len + right->len;
    if (!both->len || !right->len)
        return false;
    FOR_EACH (Object, object, right)
        if (!g_ptr_array_find(both, object, NULL))
            g_ptr_array_add(both, object);
    if (both->len != 2)
        return false;

    // Globals have the lowest tags, and parameters follow in order.
    bool is_sorted = ((Object *)both->pdata[0])->tag < ((Object *)both->pdata[1])->tag;
    const Object *first = both->pdata[!is_sorted], *second = both->pdata[is_sorted];
    if (choices == 2 && !first->port && LLVMIsAGlobalVariable(first->value) &&
        LLVMIsAArgument(second->value) && !is_overlap_check(relation))
        refuse_own_object(ranges, relation, second);
    if (!is_plain_memory(first) || !is_plain_memory(second))
        return false;
    bool uses_first = g_hash_table_contains(ranges->accessed, first);
    bool uses_second = g_hash_table_contains(ranges->accessed, second);
    if (!LLVMIsAArgument(second->value) ||
        (uses_first && uses_second && (choices > 2 || is_overlap_check(relation))))
        return false;
    if (uses_second && !uses_first && LLVMIsAArgument(first->value)) {
        join(ranges->program, second, first);
    } else {
        join(ranges->program, first, second);
        second->port->must_be_near = uses_second;
    }
    return true;
}

static bool join_one_range(Program *program)
{
    g_autoptr(Pointers) pointers = pointers_new(program);
    g_autoptr(GHashTable) accessed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    Ranges ranges = {program, pointers, accessed};
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions)
        note_accesses(&ranges, instruction);
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions) {
        bool compares = LLVMIsAICmpInst(instruction) && is_pointer(LLVMGetOperand(instruction, 0));
        if ((compares || is_distance(instruction)) && join_operands(&ranges, instruction))
            return true;
    }
    return false;
}

bool join_ranges(Program *program)
{
    bool has_pointers = LLVMCountParams(LLVMGetNamedFunction(program->module, ENTRY_FUNCTION));
    unsigned errors = program->diags->error_count;
    while (has_pointers && join_one_range(program) && program->diags->error_count == errors)
        ;
    return program->diags->error_count == errors;
}
