// The rules of ir.h, checked between passes.
#include "base/tool.h"
#include "ir/ir.h"

static unsigned stream_word_bits(const Op *op)
{
    return 8 * (unsigned)op->port->type->size + 1;
}

static bool widths_agree(const Op *op)
{
    unsigned a = op->arg_count > 0 ? op->args[0]->width : 0;
    unsigned b = op->arg_count > 1 ? op->args[1]->width : 0;
    unsigned c = op->arg_count > 2 ? op->args[2]->width : 0;
    switch (op->kind) {
    case OP_CONST: return mpz_sgn(op->value) >= 0 && mpz_sizeinbase(op->value, 2) <= op->width;
    case OP_SLICE: return op->width && op->immediate + op->width <= a;
    case OP_ZEXT:
    case OP_SEXT: return op->width > a;
    case OP_CONCAT: return op->width == a + b;
    case OP_NOT:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return op->width == a;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ADD:
    case OP_SUB:
    case OP_UDIV:
    case OP_UREM: return op->width == a && a == b;
    case OP_EQ:
    case OP_ULT:
    case OP_SLT: return op->width == 1 && a == b;
    case OP_SELECT: return a == 1 && b == op->width && c == op->width;
    case OP_LOOKUP:
    case OP_LOAD: return a == op->memory->address_bits && op->width == memory_width(op->memory);
    case OP_STORE:
        return a == op->memory->address_bits && b == memory_width(op->memory) &&
               (c == 1 || c == op->memory->word_bytes);
    case OP_GET: return op->width == op->variable->width;
    case OP_SET: return a == op->variable->width;
    case OP_READ: return op->width == stream_word_bits(op);
    case OP_TRY_READ: return op->width == stream_word_bits(op) + 1;
    case OP_WRITE:
    case OP_TRY_WRITE: return a == stream_word_bits(op);
    case OP_UMUL:
    case OP_SMUL:
    case OP_UNIT:
    case OP_INPUT:
    case OP_CAPTURE: return op->width > 0;
    case OP_DONE:
    case OP_GOTO:
    case OP_STOP: return op->width == 0;
    case OP_KIND_COUNT: break;
    }
    return false;
}

static const char *broken_rule(const Region *region, const Op *op)
{
    if (op_info[op->kind].arg_count >= 0 && op->arg_count != (unsigned)op_info[op->kind].arg_count)
        return "has the wrong number of operands";
    for (unsigned i = 0; i <= op->arg_count; i++) {
        const Op *input = op_input(op, i);
        if (input && (input->id >= op->id || region->ops->pdata[input->id] != input))
            return "uses a value that does not precede it";
    }
    if (op->guard && op->guard->width != 1)
        return "has a guard of several bits";
    return widths_agree(op) ? NULL : "has widths that disagree";
}

void design_verify(const Design *design, const char *after)
{
    g_autofree const Region **setter = g_new0(const Region *, design->variables->len + 1);
    FOR_EACH (Region, region, design->regions) {
        bool leaving = false;
        FOR_EACH (Op, op, region->ops) {
            const char *rule = broken_rule(region, op);
            if (leaving && op->kind != OP_GOTO)
                rule = "follows a goto";
            if (op->kind == OP_SET && setter[op->variable->id] == region)
                rule = "sets its variable again";
            if (rule)
                fatal("internal: after %s, %s %%%u of %s.%u %s", after, op_info[op->kind].name,
                      op->id, region->name, region->id, rule);
            if (op->kind == OP_SET)
                setter[op->variable->id] = region;
            leaving = op->kind == OP_GOTO;
        }
        if (!leaving)
            fatal("internal: after %s, %s.%u has no goto", after, region->name, region->id);
    }
}
