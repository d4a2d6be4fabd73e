#include "ir/delay.h"

Drivers *drivers_new(const Design *design)
{
    Drivers *drivers = g_new(Drivers, 1);
    *drivers = (Drivers){g_new0(unsigned, design->variables->len + 1),
                         g_new0(unsigned, design->memories->len + 1),
                         g_new0(unsigned, design->units->len + 1),
                         g_new0(bool, design->memories->len + 1),
                         design->variables->len,
                         design->memories->len,
                         design->units->len};
    FOR_EACH (Region, region, design->regions) {
        FOR_EACH (Op, op, region->ops) {
            if (op->kind == OP_SET)
                drivers->of_variable[op->variable->id]++;
            else if (op->kind == OP_UNIT)
                drivers->of_unit[op->unit->id]++;
            else if (op_is_access(op))
                drivers->of_memory[op->memory->id]++;
            if (op->kind == OP_STORE)
                drivers->is_written[op->memory->id] = true;
        }
    }
    return drivers;
}

void drivers_free(Drivers *drivers)
{
    g_free(drivers->of_variable);
    g_free(drivers->of_memory);
    g_free(drivers->of_unit);
    g_free(drivers->is_written);
    g_free(drivers);
}

// The bits of a value that are neither constant nor copies of its sign.
static unsigned varying_bits(const Op *op)
{
    if (op_is_const(op))
        return 0;
    if (op->kind == OP_CONCAT)
        return varying_bits(op->args[0]) + varying_bits(op->args[1]);
    return op->kind == OP_ZEXT || op->kind == OP_SEXT ? varying_bits(op->args[0]) : op->width;
}

bool op_is_bitwise(const Op *op)
{
    return op->kind == OP_NOT || op->kind == OP_AND || op->kind == OP_OR || op->kind == OP_XOR ||
           op->kind == OP_SELECT;
}

Delay op_logic_delay(const Design *design, const Op *op)
{
    const Device *device = design->device;
    if (!op_has(op, TRAIT_FOLDS) || op_has(op, TRAIT_WIRING))
        return (Delay){0};
    const Op *x = op->args[0], *y = op->args[op->arg_count - 1];
    switch (op->kind) {
    case OP_ADD:
    case OP_SUB: return device_delay(device, DELAY_ADD, op->width, 0);
    case OP_UMUL: return device_delay(device, DELAY_MULTIPLY, x->width, y->width);
    case OP_SMUL: { // a DSP takes a sign beside the bits that the table counts
        unsigned sign = device->dsp_wide > 0;
        return device_delay(device, DELAY_MULTIPLY, x->width - sign, y->width - sign);
    }
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return device_delay(device, DELAY_SHIFT, op->width, varying_bits(y));
    case OP_EQ: return device_delay(device, DELAY_LOGIC, varying_bits(x) + varying_bits(y), 0);
    case OP_ULT:
    case OP_SLT: return device_delay(device, DELAY_COMPARE, x->width, 0);
    case OP_SELECT: return device_delay(device, DELAY_MUX, 2, op->width);
    case OP_LOOKUP: return device_delay(device, DELAY_LOOKUP, MAX(varying_bits(x), 2), 0);
    default: return device_delay(device, DELAY_LOGIC, 2, 0);
    }
}

static unsigned ram_words(const Memory *memory)
{
    return memory->port ? 1 : (unsigned)memory->words;
}

Delay op_setup_delay(const Design *design, const Drivers *drivers, const Op *op)
{
    const Device *device = design->device;
    Delay enable = op->guard ? device_delay(device, DELAY_LOGIC, 3, 0) : (Delay){0};
    unsigned width = op->arg_count ? op->args[op->arg_count > 1]->width : 1;
    switch (op->kind) {
    case OP_SET: {
        unsigned ways =
            op->variable->id < drivers->variables ? drivers->of_variable[op->variable->id] : 1;
        return delay_max(enable, device_delay(device, DELAY_MUX, ways, width));
    }
    case OP_UNIT:
        return device_delay(device, DELAY_MUX, MIN(drivers->of_unit[op->unit->id], 16), width);
    case OP_LOAD:
    case OP_STORE: {
        unsigned accesses =
            op->memory->id < drivers->memories ? drivers->of_memory[op->memory->id] : 1;
        Delay choice =
            device_delay(device, DELAY_MUX, accesses <= 2 ? accesses : accesses * 2 / 3, width);
        return delay_sum(
            delay_max(op->kind == OP_STORE ? enable : (Delay){0}, choice),
            device_delay(device, DELAY_RAM_SETUP, ram_words(op->memory), memory_width(op->memory)));
    }
    case OP_DONE:
        if (!design->kernel) // a folded unit chooses between new operands and its own
            return device_delay(device, DELAY_MUX, op->arg_count > 1 ? 2 : 1, width);
        return device_delay(device, DELAY_LOGIC, 4, 0);
    default: return op_has(op, TRAIT_EFFECT) ? device_delay(device, DELAY_LOGIC, 4, 0) : (Delay){0};
    }
}

Delay register_delay(const Design *design)
{
    return device_delay(design->device, DELAY_REGISTER, 0, 0);
}

Delay op_result_delay(const Design *design, const Op *op)
{
    if (op->kind == OP_UNIT)
        return op->unit->result_delay;
    // A word that arrives while the pipeline stalls is held, behind a multiplexer.
    Delay held =
        device_delay(design->device, DELAY_MUX,
                     design->kernel && design->kernel->kind != KERNEL_FUNCTION ? 2 : 1, op->width);
    if (op->kind != OP_LOAD)
        return delay_sum(register_delay(design), op->kind == OP_INPUT ? (Delay){0} : held);
    Delay read = device_delay(design->device, DELAY_RAM_READ, ram_words(op->memory), op->width);
    return delay_sum(delay_sum(read, held), register_delay(design));
}

bool delay_fits(const Design *design, Delay path)
{
    return delay_within(path, device_budget(design->device, design->period_ps));
}

bool op_fits_cycle(const Design *design, const Op *op)
{
    return delay_fits(design, delay_sum(register_delay(design), op_logic_delay(design, op)));
}
