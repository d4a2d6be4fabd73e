#include "lower/flow.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void block_free(void *data)
{
    Block *block = data;
    g_ptr_array_unref(block->predecessors);
    g_ptr_array_unref(block->successors);
    g_free(block);
}

static void loop_free(void *data)
{
    Loop *loop = data;
    g_ptr_array_unref(loop->blocks);
    g_ptr_array_unref(loop->children);
    g_free(loop);
}

void flow_free(Flow *flow)
{
    g_ptr_array_unref(flow->blocks);
    g_ptr_array_unref(flow->loops);
    g_hash_table_unref(flow->of_ref);
    g_free(flow);
}

Block *flow_block(const Flow *flow, LLVMBasicBlockRef ref)
{
    return g_hash_table_lookup(flow->of_ref, ref);
}

static Block *visit(Flow *flow, LLVMBasicBlockRef ref, GPtrArray *postorder)
{
    Block *block = flow_block(flow, ref);
    if (block)
        return block;
    block = g_new(Block, 1);
    *block =
        (Block){.ref = ref, .predecessors = g_ptr_array_new(), .successors = g_ptr_array_new()};
    g_hash_table_insert(flow->of_ref, ref, block);
    Value terminator = LLVMGetBasicBlockTerminator(ref);
    // Last first, so that reverse postorder follows the source.
    for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;)
        visit(flow, LLVMGetSuccessor(terminator, i), postorder);
    g_ptr_array_add(postorder, block);
    return block;
}

static void link_successors(const Flow *flow, Block *block)
{
    Value terminator = LLVMGetBasicBlockTerminator(block->ref);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        Block *successor = flow_block(flow, LLVMGetSuccessor(terminator, i));
        GPtrArray *linked = successor->predecessors;
        if (linked->len && linked->pdata[linked->len - 1] == block)
            continue;
        g_ptr_array_add(linked, block);
        g_ptr_array_add(block->successors, successor);
    }
}

static Block *common_dominator(Block *a, Block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
static void find_dominators(Flow *flow)
{
    Block *entry = flow->blocks->pdata[0];
    entry->dominator = entry;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (Block, block, flow->blocks) {
            Block *dominator = NULL;
            // Last first, so that a long chain of them is climbed once.
            FOR_EACH_REVERSE (Block, from, block->predecessors)
                if (from->dominator)
                    dominator = dominator ? common_dominator(dominator, from) : from;
            if (dominator && dominator != block->dominator) {
                block->dominator = dominator;
                changed = true;
            }
        }
    }
}

bool block_dominates(const Block *a, const Block *b)
{
    while (b->index > a->index)
        b = b->dominator;
    return a == b;
}

bool loop_contains(const Loop *loop, const Block *block)
{
    for (const Loop *inner = block ? block->loop : NULL; inner; inner = inner->parent)
        if (inner == loop)
            return true;
    return false;
}

static void add_to_loop(Loop *loop, Block *block)
{
    Loop *outermost = block->loop;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    if (outermost == loop)
        return;
    if (outermost) {
        outermost->parent = loop;
        g_ptr_array_add(loop->children, outermost);
        g_ptr_array_extend(loop->blocks, outermost->blocks, NULL, NULL);
    } else {
        block->loop = loop;
        g_ptr_array_add(loop->blocks, block);
    }
}

static void find_loop(Flow *flow, Block *header)
{
    Loop *loop = NULL;
    FOR_EACH (Block, latch, header->predecessors) {
        if (!block_dominates(header, latch))
            continue;
        if (loop) {
            loop->latch = NULL;
        } else {
            loop = g_new(Loop, 1);
            *loop =
                (Loop){header, latch, .blocks = g_ptr_array_new(), .children = g_ptr_array_new()};
            g_ptr_array_add(flow->loops, loop);
            add_to_loop(loop, header);
        }
        add_to_loop(loop, latch);
    }
    if (!loop)
        return;
    FOR_EACH (Block, block, loop->blocks)
        if (block != header)
            FOR_EACH (Block, from, block->predecessors)
                add_to_loop(loop, from);
}

Value phi_input(Value phi, const Block *from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from->ref)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

GPtrArray *loop_properties(const Program *program, const Loop *loop)
{
    GPtrArray *properties = g_ptr_array_new();
    unsigned kind = LLVMGetMDKindIDInContext(program->context, "llvm.loop", strlen("llvm.loop"));
    Value node =
        loop->latch ? LLVMGetMetadata(LLVMGetBasicBlockTerminator(loop->latch->ref), kind) : NULL;
    for (int i = 1; node && i < LLVMGetNumOperands(node); i++)
        g_ptr_array_add(properties, LLVMGetOperand(node, i));
    return properties;
}

static void locate(const Program *program, Loop *loop)
{
    loop->pos = instruction_pos(program, LLVMGetBasicBlockTerminator(loop->header->ref));
    g_autoptr(GPtrArray) properties = loop_properties(program, loop);
    LLVMMetadataRef start = properties->len ? LLVMValueAsMetadata(properties->pdata[0]) : NULL;
    if (!start || LLVMGetMetadataKind(start) != LLVMDILocationMetadataKind)
        return;
    SourcePos pos = location_pos(program, start);
    loop->pos = pos.file ? pos : loop->pos;
    if (location_is_users(start)) {
        loop->line = LLVMDILocationGetLine(start);
        loop->column = LLVMDILocationGetColumn(start);
    }
}

Directive *loop_directive(const Program *program, const Loop *loop, DirectiveKind kind)
{
    if (!program->kernel || !loop->line)
        return NULL;
    FOR_EACH (Directive, directive, program->kernel->directives)
        if (directive->kind == kind && directive->loop_line == loop->line &&
            directive->loop_column == loop->column)
            return directive;
    return NULL;
}

Flow *flow_new(const Program *program, Value function)
{
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){g_ptr_array_new_with_free_func(block_free),
                   g_ptr_array_new_with_free_func(loop_free), g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) postorder = g_ptr_array_new();
    visit(flow, LLVMGetEntryBasicBlock(function), postorder);
    FOR_EACH_REVERSE (Block, block, postorder) {
        block->index = flow->blocks->len;
        g_ptr_array_add(flow->blocks, block);
        link_successors(flow, block);
    }
    find_dominators(flow);
    FOR_EACH (Block, block, postorder)
        find_loop(flow, block);
    FOR_EACH (Loop, loop, flow->loops) {
        locate(program, loop);
        count_trips(program, flow, loop);
    }
    return flow;
}
