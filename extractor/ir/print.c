// The IR as text, for dumps.
#include "ir/ir.h"

static void print_subject(const Op *op, FILE *stream)
{
    if (op_is_const(op))
        gmp_fprintf(stream, " %#Zx", op->value);
    else if (op->kind == OP_SLICE || op->kind == OP_CAPTURE || (op->kind == OP_INPUT && !op->port))
        fprintf(stream, " %u", op->immediate);
    else if (op->kind == OP_GET || op->kind == OP_SET)
        fprintf(stream, " $%s.%u", op->variable->name, op->variable->id);
    else if (op_is_access(op) || op->kind == OP_LOOKUP)
        fprintf(stream, " @%s.%u", op->memory->name, op->memory->id);
    else if (op->kind == OP_UNIT)
        fprintf(stream, " %s", op->unit->name);
    else if (op->kind == OP_GOTO && op->target)
        fprintf(stream, " %s.%u", op->target->name, op->target->id);
    else if (op->kind == OP_INPUT || op_has(op, TRAIT_STREAM))
        fprintf(stream, " %s[%u]", op->port->name, op->immediate);
}

static void print_op(const Region *region, const Op *op, FILE *stream)
{
    fputs("  ", stream);
    if (region->depth)
        fprintf(stream, "[%u] ", op->stage);
    if (op->width)
        fprintf(stream, "%%%u:%u = ", op->id, op->width);
    fputs(op_info[op->kind].name, stream);
    print_subject(op, stream);
    for (unsigned i = 0; i < op->arg_count; i++)
        fprintf(stream, " %%%u", op->args[i]->id);
    if (op->guard)
        fprintf(stream, " if %%%u", op->guard->id);
    if (op->name)
        fprintf(stream, "  ; %s", op->name);
    fputc('\n', stream);
}

void design_print(const Design *design, FILE *stream)
{
    FOR_EACH (Variable, variable, design->variables)
        if (variable->is_state)
            gmp_fprintf(stream, "state $%s.%u:%u = %#Zx\n", variable->name, variable->id,
                        variable->width, variable->initial);
    FOR_EACH (Memory, memory, design->memories)
        fprintf(stream, "%s @%s.%u: %" G_GUINT64_FORMAT " x %u\n", memory->port ? "port" : "memory",
                memory->name, memory->id, memory->words, memory_width(memory));
    FOR_EACH (Region, region, design->regions) {
        fprintf(stream, "%s.%u: line %u", region->name, region->id, region->pos.line);
        if (region->depth)
            fprintf(stream, ", depth %u, II %u", region->depth, region->ii);
        fputs(region == design->entry ? ", entry\n" : "\n", stream);
        FOR_EACH (Op, op, region->ops)
            print_op(region, op, stream);
    }
    FOR_EACH (Unit, unit, design->units) {
        fprintf(stream, "\nunit %s, latency %u\n", unit->name, unit->latency);
        design_print(unit->body, stream);
    }
}
