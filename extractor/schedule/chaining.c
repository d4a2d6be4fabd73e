// When values are ready within a cycle, as ops are chained one after another.
#include "schedule/placer_parts.h"

enum { CARRY_CELL_BITS = 4 };

// How `input` looks from `stage`.
static Timing timing_in(const Placer *placer, const Op *input, unsigned stage)
{
    if (op_is_const(input))
        return (Timing){0};
    if (op_result_stage(input) < stage)
        return (Timing){.arrival = register_delay(placer->design)};
    return node_of(placer, input)->timing;
}

// Bitwise logic goes into the LUT of its latest operand while that has inputs to spare.
static Timing pack_lut(const Placer *placer, const Op *op, Timing plain, const Timing *latest)
{
    const Device *device = placer->design->device;
    unsigned inputs = latest->lut_inputs - 1;
    Delay start = latest->lut_start;
    bool skipped = false;
    for (unsigned i = 0; i < op->arg_count; i++) {
        Timing timing = timing_in(placer, op->args[i], op->stage);
        inputs += !op_is_const(op->args[i]);
        if (!skipped && timing.lut_inputs == latest->lut_inputs &&
            delay_within(latest->arrival, timing.arrival))
            skipped = true;
        else
            start = delay_max(start, timing.arrival);
    }
    Delay lut = delay_max(device_delay(device, DELAY_LOGIC, inputs, 0), node_of(placer, op)->delay);
    Timing packed = {delay_max(delay_sum(start, lut), latest->arrival), plain.is_fickle, inputs,
                     start, 0};
    return inputs <= device->lut_inputs && delay_within(packed.arrival, plain.arrival) ? packed
                                                                                       : plain;
}

// Of the earlier of two operands.
static Delay earlier_arrival(const Placer *placer, const Op *op)
{
    Delay x = timing_in(placer, op->args[0], op->stage).arrival;
    Delay y = timing_in(placer, op->args[1], op->stage).arrival;
    return x.total_ps < y.total_ps ? x : y;
}

// As if no bit of an operand were ready before its last.
static Timing time_whole_words(const Placer *placer, const Op *op)
{
    Timing timing = {.lut_start = register_delay(placer->design)}, latest = {0};
    unsigned varying = 0;
    for (unsigned i = 0; i < required_inputs(op); i++) {
        Timing input = timing_in(placer, op_input(op, i), op->stage);
        timing.lut_start = delay_max(timing.lut_start, input.arrival);
        timing.is_fickle |= input.is_fickle;
        varying += !op_is_const(op_input(op, i));
        if (input.arrival.total_ps > latest.arrival.total_ps)
            latest = input;
    }
    timing.arrival = delay_sum(timing.lut_start, node_of(placer, op)->delay);
    if (op_has(op, TRAIT_WIRING) && varying == 1 && op->kind != OP_SEXT)
        return latest;
    if (op->kind == OP_CONCAT && delay_within(earlier_arrival(placer, op), latest.lut_start)) {
        latest.is_fickle = timing.is_fickle;
        return latest;
    }
    if (!op_is_bitwise(op))
        return timing;
    timing.lut_inputs = varying;
    // A select's condition fans out to every bit, so it cannot be folded into their LUTs.
    bool is_condition =
        op->kind == OP_SELECT && op->width > 1 &&
        delay_within(latest.arrival, timing_in(placer, op->args[0], op->stage).arrival);
    return latest.lut_inputs && !is_condition ? pack_lut(placer, op, timing, &latest) : timing;
}

// How long before `start` the lowest bits of all operands are ready.
static unsigned operands_head_start(const Placer *placer, const Op *op, Delay start, unsigned most)
{
    for (unsigned i = 0; i < op->arg_count; i++) {
        Timing input = timing_in(placer, op->args[i], op->stage);
        if (!delay_within(input.arrival, start))
            return 0;
        unsigned early =
            MIN(start.cell_ps - input.arrival.cell_ps, start.total_ps - input.arrival.total_ps);
        most = MIN(most, early + input.head_start_ps);
    }
    return most;
}

// What a sum saves if the LUT in front of its carry chain also does the logic of its later operand.
static Delay shared_front_lut(const Placer *placer, const Op *op)
{
    const Device *device = placer->design->device;
    for (unsigned i = 0; i < 2 && device->carry_follows_lut; i++) {
        Timing input = timing_in(placer, op->args[i], op->stage);
        Timing other = timing_in(placer, op->args[!i], op->stage);
        if (!input.lut_inputs || input.lut_inputs > 3 ||
            !delay_within(other.arrival, input.lut_start))
            continue;
        Delay apart = delay_sum(input.arrival, device_delay(device, DELAY_LOGIC, 2, 0));
        Delay shared =
            delay_sum(input.lut_start, device_delay(device, DELAY_LOGIC, input.lut_inputs + 1, 0));
        if (delay_within(shared, apart))
            return delay_less(apart, delay_max(shared, input.arrival));
    }
    return (Delay){0};
}

// Synthesis may move such a sum into the DSP block, whose bits all come out together.
static bool adds_product(const Op *sum)
{
    for (unsigned i = 0; i < sum->arg_count; i++) {
        const Op *term = sum->args[i];
        while (op_has(term, TRAIT_WIRING) && term->arg_count)
            term = term->args[0];
        if (term->kind == OP_UNIT && term->stage + term->unit->latency == sum->stage)
            return true;
    }
    return false;
}

Timing time_op(const Placer *placer, const Op *op)
{
    const Device *device = placer->design->device;
    Timing timing = time_whole_words(placer, op);
    unsigned ripple = device_ripple_ps(device, op->width - MIN(op->width, CARRY_CELL_BITS));
    timing.head_start_ps = 0;
    // Synthesis keeps the LUT of a condition that is needed elsewhere too, and goes on from it.
    if (op->width == 1 && op->kind == OP_AND && node_of(placer, op)->has_several_users)
        timing.lut_inputs = 0;
    if (op->kind == OP_ADD || op->kind == OP_SUB) {
        unsigned overlap = operands_head_start(placer, op, timing.lut_start, ripple);
        timing.arrival = delay_less(
            timing.arrival, delay_max((Delay){overlap, overlap}, shared_front_lut(placer, op)));
        timing.head_start_ps = device->dsp_wide && adds_product(op) ? 0 : ripple;
    } else if (op->kind == OP_SLICE) {
        unsigned whole = timing_in(placer, op->args[0], op->stage).head_start_ps;
        timing.head_start_ps =
            MIN(ripple, whole - MIN(whole, device_ripple_ps(device, op->immediate)));
    } else if (op_is_bitwise(op) || op_has(op, TRAIT_WIRING)) {
        Delay latest = {0};
        for (unsigned i = 0; i < op->arg_count; i++)
            latest = delay_max(latest, timing_in(placer, op->args[i], op->stage).arrival);
        timing.head_start_ps = operands_head_start(placer, op, latest, ripple);
    }
    return timing;
}

bool starts_from_registers(const Placer *placer, const Op *op)
{
    for (unsigned i = 0; i < required_inputs(op); i++) {
        Timing input = timing_in(placer, op_input(op, i), op->stage);
        if (!delay_within(input.arrival, register_delay(placer->design)))
            return false;
    }
    return true;
}

bool guard_arrives(const Placer *placer, const Op *op)
{
    if (!op->guard || op_result_stage(op->guard) > op->stage)
        return false;
    Delay choice = device_delay(placer->design->device, DELAY_LOGIC, 4, 0);
    Delay path = delay_sum(timing_in(placer, op->guard, op->stage).arrival,
                           delay_sum(choice, node_of(placer, op)->delay));
    return !guard_is_optional(op) || delay_fits(placer->design, path);
}
