// Shows LLVM what a kernel's ports really are: separate objects, and calls that touch no memory.
//
//     self->delay[k]                           ->  delay[k]
//     hwkit_stream_read(&self->in, &word, 2)   ->  word = hwkit.read.17(in)
#include "lower/steps.h"

#include <string.h>

// LLVM's encoding of memory(inaccessiblemem: readwrite).
enum { ONLY_INACCESSIBLE_MEMORY = 3 << 2 };

static Port *port_holding(const Kernel *kernel, uint64_t offset, uint64_t size)
{
    FOR_EACH (Port, port, kernel->ports)
        if (port->field_size && port->field_offset >= offset && port->field_offset < offset + size)
            return port;
    return NULL;
}

// A kernel has one object of its component's type, so any access to a member is to that one's.
static void separate_fields(Program *program)
{
    LLVMTypeRef self = LLVMGlobalGetValueType(LLVMGetNamedGlobal(program->module, "hwkit_self"));
    unsigned count = LLVMCountStructElementTypes(self);
    g_autofree Value *fields = g_new(Value, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = member_type(self, i);
        fields[i] = LLVMAddGlobal(program->module, type, "hwkit.field");
        Port *port =
            port_holding(program->kernel, member_offset(program, self, i), size_of(program, type));
        if (!port)
            continue;
        g_hash_table_insert(program->ports, fields[i], port);
        g_autofree char *name = g_strconcat("hwkit.field.", port->name, NULL);
        LLVMSetValueName2(fields[i], name, strlen(name));
    }
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, gep, instructions)
        if (LLVMIsAGetElementPtrInst(gep) && LLVMGetGEPSourceElementType(gep) == self &&
            LLVMGetNumOperands(gep) == 3)
            replace_instruction(gep, fields[LLVMConstIntGetZExtValue(LLVMGetOperand(gep, 2))]);
}

static Value place_of(const Program *program, const Port *port)
{
    GHashTableIter iterator;
    void *value, *found;
    g_hash_table_iter_init(&iterator, program->ports);
    while (g_hash_table_iter_next(&iterator, &value, &found))
        if (found == port)
            return value;
    return NULL;
}

Value call_hook(Program *program, const char *prefix, unsigned word_bits, unsigned result_bits,
                Value *args, unsigned count)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef result = result_bits ? LLVMIntTypeInContext(program->context, result_bits)
                                     : LLVMVoidTypeInContext(program->context);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    g_autofree char *name = g_strdup_printf("%s%u", prefix, word_bits);
    Value function = LLVMGetNamedFunction(program->module, name);
    if (!function) {
        function = LLVMAddFunction(program->module, name, type);
        add_attribute(program, function, "nounwind", 0);
        // An argument is the same everywhere, but LLVM must not move a register from its capture.
        bool is_argument = !strcmp(prefix, HOOK_INPUT) && program->kernel->kind == KERNEL_FUNCTION;
        bool is_pure = is_argument || !strcmp(prefix, HOOK_WITHIN);
        add_attribute(program, function, "memory", is_pure ? 0 : ONLY_INACCESSIBLE_MEMORY);
        // Nothing waits for these, so they do not keep LLVM from moving loads out of loops.
        // But LLVM would delete such a call from before the `unreachable` that follows an exit.
        if (strcmp(prefix, HOOK_DONE) != 0)
            add_attribute(program, function, "willreturn", 0);
        add_attribute(program, function, "nomerge", 0);
    }
    return LLVMBuildCall2(program->builder, type, function, args, count, "");
}

static LLVMTypeRef bits(const Program *program, uint64_t count)
{
    return LLVMIntTypeInContext(program->context, (unsigned)count);
}

static Value load_bits(Program *program, Value address, uint64_t count)
{
    Value load = LLVMBuildLoad2(program->builder, bits(program, count), address, "");
    LLVMSetAlignment(load, 1);
    return load;
}

static void store_bits(Program *program, Value value, Value address)
{
    LLVMSetAlignment(LLVMBuildStore(program->builder, value, address), 1);
}

static Value call_input(Program *program, unsigned number, Value token, unsigned which)
{
    const Port *port = program->kernel->ports->pdata[number];
    unsigned width = 8 * (unsigned)port->type->size;
    Value args[] = {LLVMConstInt(bits(program, 32), number, false), token,
                    LLVMConstInt(bits(program, 32), which, false)};
    return call_hook(program, HOOK_INPUT, width, width, args, 3);
}

Value build_argument(Program *program, unsigned number)
{
    return call_input(program, number, LLVMConstNull(bits(program, 1)), 0);
}

static void store_input(Program *program, unsigned number, Value token, Value address)
{
    store_bits(program, call_input(program, number, token, 0), address);
}

// What the firing has made of the register so far stays, except where the host has written since.
static void merge_input(Program *program, unsigned number, Value token, Value address)
{
    LLVMBuilderRef builder = program->builder;
    Value fresh = call_input(program, number, token, 0);
    Value written = call_input(program, number, token, INPUT_WRITTEN);
    Value own = load_bits(program, address, LLVMGetIntTypeWidth(LLVMTypeOf(fresh)));
    Value kept = LLVMBuildAnd(builder, own, LLVMBuildNot(builder, written, ""), "");
    store_bits(program, LLVMBuildOr(builder, kept, LLVMBuildAnd(builder, fresh, written, ""), ""),
               address);
}

static void expand_capture(Program *program, Value call)
{
    Value kind = LLVMGetOperand(call, 0);
    bool begins = LLVMConstIntGetZExtValue(kind) == CAPTURE_BEGIN;
    Value token = call_hook(program, HOOK_CAPTURE, 1, 1, &kind, 1);
    for (unsigned i = 0; i < program->kernel->ports->len; i++) {
        const Port *port = program->kernel->ports->pdata[i];
        if (hw_register_feeds_back(port->mode) && !begins)
            merge_input(program, i, token, place_of(program, port));
        else if (port_is_captured(port))
            store_input(program, i, token, place_of(program, port));
        if (port->mode == HW_REGISTER_W1C && begins)
            store_bits(program, LLVMConstNull(bits(program, 8 * port->type->size)),
                       place_of(program, port));
    }
}

static void expand_done(Program *program, Value call)
{
    g_autoptr(GPtrArray) args = g_ptr_array_new();
    g_ptr_array_add(args, LLVMGetOperand(call, 0));
    g_ptr_array_add(args, LLVMGetOperand(call, 1));
    FOR_EACH (Port, port, program->kernel->ports) {
        if (!port_is_output_value(port))
            continue;
        Value place = port->kind == PORT_RETURN ? LLVMGetOperand(call, 2) : place_of(program, port);
        uint64_t width = 8 * port->type->size;
        g_ptr_array_add(args, LLVMIsNull(place) ? LLVMConstNull(bits(program, width))
                                                : load_bits(program, place, width));
    }
    call_hook(program, HOOK_DONE, 0, 0, (Value *)args->pdata, args->len);
}

static void call_library(Program *program, const char *name)
{
    Value function = LLVMGetNamedFunction(program->module, name);
    LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(function), function, NULL, 0, "");
}

static bool has_input_registers(const Kernel *kernel)
{
    FOR_EACH (Port, port, kernel->ports)
        if (port_is_captured(port))
            return true;
    return false;
}

void separate_ports(Program *program)
{
    Kernel *kernel = program->kernel;
    if (kernel->kind != KERNEL_FUNCTION)
        separate_fields(program);
    Value entry = LLVMGetNamedFunction(program->module, ENTRY_FUNCTION);
    unsigned parameter = 0;
    FOR_EACH (Port, port, kernel->ports) {
        Value place = NULL;
        if (port->kind == PORT_POINTER || port->kind == PORT_GLOBAL_POINTER)
            place = LLVMGetParam(entry, parameter++);
        else if (port->kind == PORT_GLOBAL)
            place = LLVMGetNamedGlobal(program->module, port->c_name);
        if (place)
            g_hash_table_insert(program->ports, place, port);
    }
    bool recaptures = kernel->kind == KERNEL_FREE_RUNNING && has_input_registers(kernel);
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, call, instructions) {
        const char *name = callee_name(call);
        if (!g_str_has_prefix(name, "hwkit_"))
            continue;
        build_before(program, LLVMGetNextInstruction(call));
        if (recaptures && !strcmp(name, "hwkit_stream_read"))
            call_library(program, "hwkit_after_read");
        build_before(program, call);
        if (!strcmp(name, "hwkit_input"))
            store_input(program, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)),
                        LLVMConstNull(bits(program, 1)), LLVMGetOperand(call, 1));
        else if (!strcmp(name, "hwkit_capture"))
            expand_capture(program, call);
        else if (!strcmp(name, "hwkit_done"))
            expand_done(program, call);
        else
            continue;
        LLVMInstructionEraseFromParent(call);
    }
}

static Value field_of(Program *program, Value word, unsigned low, unsigned width)
{
    Value shifted =
        LLVMBuildLShr(program->builder, word, LLVMConstInt(LLVMTypeOf(word), low, false), "");
    return LLVMBuildTrunc(program->builder, shifted, bits(program, width), "");
}

static void store_if(Program *program, Value condition, Value value, Value address)
{
    Value old = load_bits(program, address, LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    store_bits(program, LLVMBuildSelect(program->builder, condition, value, old, ""), address);
}

static Value rewrite_read(Program *program, Value call, unsigned width, bool tries)
{
    Value port = LLVMGetOperand(call, 0), address = LLVMGetOperand(call, 1);
    Value word = call_hook(program, tries ? HOOK_TRY_READ : HOOK_READ, width + 1, width + 1 + tries,
                           &port, 1);
    Value data = field_of(program, word, 0, width), last = field_of(program, word, width, 1);
    if (!tries) {
        store_bits(program, data, address);
        return last;
    }
    Value succeeded = field_of(program, word, width + 1, 1);
    store_if(program, succeeded, data, address);
    store_if(program, succeeded, LLVMBuildZExt(program->builder, last, bits(program, 8), ""),
             LLVMGetOperand(call, 3));
    return succeeded;
}

static Value rewrite_write(Program *program, Value call, unsigned width, bool tries)
{
    LLVMBuilderRef builder = program->builder;
    LLVMTypeRef type = bits(program, width + 1);
    Value data =
        LLVMBuildZExt(builder, load_bits(program, LLVMGetOperand(call, 1), width), type, "");
    Value last = LLVMBuildZExt(builder, LLVMGetOperand(call, 3), type, "");
    last = LLVMBuildShl(builder, last, LLVMConstInt(type, width, false), "");
    Value args[] = {LLVMGetOperand(call, 0), LLVMBuildOr(builder, last, data, "")};
    return call_hook(program, tries ? HOOK_TRY_WRITE : HOOK_WRITE, width + 1, tries, args, 2);
}

void rewrite_port_calls(Program *program)
{
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    FOR_EACH (struct LLVMOpaqueValue, call, instructions) {
        const char *name = callee_name(call);
        if (!g_str_has_prefix(name, "hwkit_stream_") ||
            !LLVMIsAConstantInt(LLVMGetOperand(call, 2)))
            continue;
        build_before(program, call);
        unsigned width = 8 * (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
        bool tries = strstr(name, "_try_");
        replace_instruction(call, g_str_has_suffix(name, "read")
                                      ? rewrite_read(program, call, width, tries)
                                      : rewrite_write(program, call, width, tries));
    }
}
