// The calls that hooks.c left: streams, inputs, and the end of a launch.
#include "lower/convert.h"
#include "lower/steps.h"

// The stream that `index` stands for in a field, and its offset there: an element of an array of
// streams, or a channel of a master.
static uint64_t select_stream(Op *model, Port *field, unsigned index)
{
    bool is_master = field->kind == PORT_MASTER;
    model->port = is_master ? field->channels[index] : field;
    model->immediate = is_master ? 0 : index;
    return is_master ? index : index * (field->field_size / MAX(field->count, 1));
}

static Op *convert_stream(Converter *c, Value call, OpKind kind)
{
    Builder *b = &c->builder;
    bool writes = kind == OP_WRITE || kind == OP_TRY_WRITE;
    Value address = LLVMGetOperand(call, 0);
    Op *word = writes ? convert_operand(c, call, 1) : NULL;
    Op model = {.kind = kind, .width = bits_of(c->program, LLVMTypeOf(call)), .arg_count = writes};
    unsigned word_bits = writes ? word->width : model.width - (kind == OP_TRY_READ);
    g_autoptr(GPtrArray) objects = objects_of(c->pointers, address);
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(Alternative));
    Op *offset = pointer_offset(c, convert_value(c, address));
    FOR_EACH (Object, object, objects) {
        Port *field = object->port;
        if (!field)
            continue;
        unsigned count =
            field->kind == PORT_MASTER ? HWKIT_CHANNELS : (unsigned)MAX(field->count, 1);
        for (unsigned index = 0; index < count; index++) {
            int64_t start = (int64_t)select_stream(&model, field, index);
            if (model.port->kind != (writes ? PORT_STREAM_OUT : PORT_STREAM_IN) ||
                8 * model.port->type->size + 1 != word_bits)
                continue;
            Op *chosen = build_both(b, points_into(c, address, object, objects->len),
                                    count > 1 ? build_with_int(b, OP_EQ, offset, start) : NULL);
            model.port->is_used = true;
            Alternative result = {chosen,
                                  build_like(b, &model, &word, build_both(b, c->guard, chosen))};
            g_array_append_val(results, result);
        }
    }
    if (!results->len)
        return refuse(c,
                      writes ? "a write of something that is not an output stream of the component"
                             : "a read of something that is not an input stream of the component",
                      model.width);
    return model.width ? build_choice(b, (Alternative *)results->data, results->len) : NULL;
}

static Op *convert_input(Converter *c, Value call)
{
    Port *port = c->design->kernel->ports->pdata[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))];
    unsigned width = bits_of(c->program, LLVMTypeOf(call));
    bool is_register = port_is_captured(port);
    Op *capture = is_register ? convert_operand(c, call, 1) : NULL;
    if (capture && op_is_const(capture)) // in code that never runs
        return build_int(&c->builder, width, 0);
    Op model = {.kind = OP_INPUT,
                .width = port_value_bits(port),
                .port = port,
                .arg_count = is_register,
                .immediate = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2))};
    return build_resize(&c->builder, build_like(&c->builder, &model, &capture, NULL), width,
                        port->type->is_signed);
}

// Without a call, the status and the outputs are zeros.
static void build_done(Converter *c, Value call)
{
    Builder *b = &c->builder;
    g_autoptr(GPtrArray) args = g_ptr_array_new();
    g_ptr_array_add(args, call ? convert_operand(c, call, 0) : build_int(b, 1, 0));
    g_ptr_array_add(args, call ? convert_operand(c, call, 1) : build_int(b, 32, 0));
    FOR_EACH (Port, port, c->design->kernel->ports) {
        if (!port_is_output_value(port))
            continue;
        unsigned width = port_value_bits(port);
        g_ptr_array_add(args, call ? build_slice(b, convert_operand(c, call, args->len), 0, width)
                                   : build_int(b, width, 0));
    }
    build_like(b, &(Op){.kind = OP_DONE, .arg_count = args->len}, (Op **)args->pdata, c->guard);
}

void end_launch_anyhow(Converter *c)
{
    if (c->design->kernel)
        build_done(c, NULL);
}

Op *convert_hook(Converter *c, Value call)
{
    const char *name = callee_name(call);
    if (g_str_has_prefix(name, HOOK_WITHIN)) {
        Op *args[] = {convert_operand(c, call, 0), NULL};
        args[1] = convert_operand(c, call, 1);
        Op model = {.kind = OP_UREM, .width = args[0]->width, .immediate = 1, .arg_count = 2};
        return build_like(&c->builder, &model, args, NULL);
    }
    if (g_str_has_prefix(name, HOOK_READ))
        return convert_stream(c, call, OP_READ);
    if (g_str_has_prefix(name, HOOK_TRY_READ))
        return convert_stream(c, call, OP_TRY_READ);
    if (g_str_has_prefix(name, HOOK_WRITE))
        return convert_stream(c, call, OP_WRITE);
    if (g_str_has_prefix(name, HOOK_TRY_WRITE))
        return convert_stream(c, call, OP_TRY_WRITE);
    if (g_str_has_prefix(name, HOOK_INPUT))
        return convert_input(c, call);
    if (g_str_has_prefix(name, HOOK_CAPTURE)) {
        unsigned kind = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
        return build_like(&c->builder, &(Op){.kind = OP_CAPTURE, .width = 1, .immediate = kind},
                          NULL, c->guard);
    }
    build_done(c, call);
    return NULL;
}
