// Keeps LLVM's passes linear in a very long function.
//
// For each value or loop, many of them walk all the blocks that dominate it, or everything computed
// from it. A seam ends both walks. It is a jump, which is never taken but may be for all that LLVM
// can tell, from an early block to a far later one; values pass that block through memory.
//
//     x = a + b;  ...  use(x);    ->    switch (seam()) { case 1: goto later; }
//                                       slot = a + b;  ...  later: use(slot);
#include "lower/flow.h"
#include "lower/steps.h"

// Depths are in the tree of dominators.
enum { DEEP = 500, BETWEEN_SEAMS = 100 };

// The jumps of a loop, or of what is in no loop, stay inside it, so that the nest is unchanged.
typedef struct {
    unsigned depth, since_seam;
    Block *origin;  // the dominator from which the next jump would start
    Value dispatch; // of an origin, once it has a jump
} Place;

static Place place_of(const Place *places, const Block *block)
{
    if (!block->index)
        return (Place){0};
    const Block *above = block->dominator;
    Place place = {.depth = places[above->index].depth + 1};
    if (block->loop && block->loop->header == block)
        return place;
    while (above->loop != block->loop)
        above = above->loop->header->dominator;
    place.origin = places[above->index].origin;
    place.since_seam = (places[above->index].since_seam + 1) % BETWEEN_SEAMS;
    return place;
}

static bool is_seam(const Place *place, const Block *block)
{
    return block->index && !place->since_seam && !(block->loop && block->loop->header == block);
}

static Value add_dispatch(Program *program, const Block *origin)
{
    LLVMBasicBlockRef head = split_block_before(program, LLVMGetBasicBlockTerminator(origin->ref));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(program->builder, head);
    Value choice = call_hook(program, HOOK_SEAM_JUMP, 32, 32, NULL, 0);
    return LLVMBuildSwitch(program->builder, choice, origin->ref, 0);
}

static void add_jump(Value dispatch, LLVMBasicBlockRef to)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(dispatch, 0));
    LLVMAddCase(dispatch, LLVMConstInt(type, LLVMGetNumSuccessors(dispatch), false), to);
    LLVMBasicBlockRef from = LLVMGetInstructionParent(dispatch);
    for (Value phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        LLVMAddIncoming(phi, (Value[]){LLVMGetPoison(LLVMTypeOf(phi))}, &from, 1);
}

// False if the function needs none.
static bool add_jumps(Program *program, Value function)
{
    g_autoptr(Flow) flow = flow_new(program, function);
    g_autofree Place *places = g_new0(Place, flow->blocks->len);
    bool is_deep = false;
    FOR_EACH (Block, block, flow->blocks) {
        Place *place = &places[block->index];
        *place = place_of(places, block);
        if (is_seam(place, block) && !place->origin)
            place->origin = block;
        is_deep |= place->depth > DEEP;
    }
    if (!is_deep)
        return false;
    FOR_EACH (Block, block, flow->blocks) {
        const Place *place = &places[block->index];
        if (!is_seam(place, block) || place->origin == block)
            continue;
        Place *origin = &places[place->origin->index];
        if (!origin->dispatch)
            origin->dispatch = add_dispatch(program, place->origin);
        add_jump(origin->dispatch, block->ref);
    }
    return true;
}

// LLVM is shown the slot's address, or it would turn the slot back into a value.
static Value keep_in_slot(Program *program, Value value)
{
    build_before(program, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(value))));
    Value slot = LLVMBuildAlloca(program->builder, LLVMTypeOf(value), "");
    call_hook(program, HOOK_SEAM_SLOT, 0, 0, &slot, 1);
    build_before(program, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value)));
    LLVMBuildStore(program->builder, value, slot);
    return slot;
}

// `slots` has the slot of each value that has needed one so far.
static void load_distant_operands(Program *program, const Flow *flow, GHashTable *slots, Value user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        Value value = LLVMGetOperand(user, i);
        if (!LLVMIsAInstruction(value))
            continue;
        Value needed_at = LLVMIsAPHINode(user)
                              ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i))
                              : user;
        const Block *from = flow_block(flow, LLVMGetInstructionParent(value));
        const Block *to = flow_block(flow, LLVMGetInstructionParent(needed_at));
        if (!from || !to || block_dominates(from, to))
            continue;
        if (!g_hash_table_contains(slots, value))
            g_hash_table_insert(slots, value, keep_in_slot(program, value));
        build_before(program, needed_at);
        Value loaded = LLVMBuildLoad2(program->builder, LLVMTypeOf(value),
                                      g_hash_table_lookup(slots, value), "");
        // A phi must have one value for all the cases of a switch that lead to it.
        for (int k = i; k < LLVMGetNumOperands(user); k++)
            if (k == i || (LLVMIsAPHINode(user) &&
                           LLVMGetIncomingBlock(user, k) == LLVMGetIncomingBlock(user, i)))
                LLVMSetOperand(user, k, loaded);
    }
}

static bool open_seams(Program *program)
{
    bool any = false;
    EACH_FUNCTION(function, program->module)
    {
        if (LLVMCountBasicBlocks(function) <= DEEP || !add_jumps(program, function))
            continue;
        any = true;
        g_autoptr(Flow) flow = flow_new(program, function);
        g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
        FOR_EACH (Block, block, flow->blocks) {
            EACH_INSTRUCTION(instruction, block->ref)
            load_distant_operands(program, flow, slots, instruction);
        }
    }
    return any;
}

static void close_seams(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, call, instructions) {
        if (g_str_has_prefix(callee_name(call), HOOK_SEAM_JUMP))
            replace_instruction(call, LLVMConstNull(LLVMTypeOf(call)));
        else if (g_str_has_prefix(callee_name(call), HOOK_SEAM_SLOT))
            LLVMInstructionEraseFromParent(call);
    }
    run_passes(program, "function(simplifycfg,sroa,loop-simplify)");
}

void run_function_passes(Program *program, const char *passes)
{
    bool has_seams = open_seams(program);
    g_autofree char *pipeline = g_strdup_printf("function(%s)", passes);
    run_passes(program, pipeline);
    if (has_seams)
        close_seams(program);
}
