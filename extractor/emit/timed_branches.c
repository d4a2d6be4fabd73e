// A segment's ops, under the branches that spare a processor most of them.
//
// Hardware makes a `switch` into comparisons and multiplexers, all of which would run every time.
// So the ops that follow a value with many cases are written once for each case, with the
// comparisons decided, and the C compiler drops what that case does not need. The same goes for a
// condition that steers several multiplexers, such as the end of a row in a flattened nest, or on
// which many ops depend.
#include "emit/timed_parts.h"

// Closes and opens `if`s until exactly `wanted` hold.
static void enter_conditions(TimedWriter *w, Conditions *open, const Conditions *wanted)
{
    unsigned shared = 0;
    while (shared < MIN(open->count, wanted->count) &&
           open->literals[shared] == wanted->literals[shared])
        shared++;
    for (unsigned i = shared; i < open->count; i++)
        timed_line(w, "}");
    for (unsigned i = shared; i < wanted->count; i++)
        timed_line(w, "if (%s%s) {", wanted->literals[i] % 2 ? "!" : "",
                   timed_value(w, w->plan->region->ops->pdata[wanted->literals[i] / 2]));
    *open = *wanted;
}

enum { FEWEST_CASES = 5, FEWEST_STEERED = 3, FEWEST_GOVERNED = 12 };

// Notes what the decided conditions make of a one-bit gate.
static void infer(TimedWriter *w, const Op *op)
{
    if (op->width != 1 || (op->kind != OP_NOT && op->kind != OP_AND && op->kind != OP_OR))
        return;
    Knowledge a = w->known[op->args[0]->id], b = w->known[op->args[op->arg_count - 1]->id];
    Knowledge decisive = op->kind == OP_AND ? KNOWN_FALSE : KNOWN_TRUE;
    if (op->kind == OP_NOT)
        w->known[op->id] = a == UNKNOWN ? a : a == KNOWN_TRUE ? KNOWN_FALSE : KNOWN_TRUE;
    else
        w->known[op->id] = a == decisive || b == decisive ? decisive : a == b ? a : UNKNOWN;
}

static Knowledge whether_it_runs(const TimedWriter *w, const Op *op)
{
    const Conditions *when = &w->plan->ops[op->id].when;
    Knowledge runs = KNOWN_TRUE;
    for (unsigned i = 0; i < when->count; i++) {
        Knowledge known = w->known[when->literals[i] / 2];
        if (known == UNKNOWN)
            runs = UNKNOWN;
        else if ((known == KNOWN_TRUE) == when->literals[i] % 2)
            return KNOWN_FALSE;
    }
    return runs;
}

// The comparisons of each op with constants, by its id; NULL where there are none.
static GPtrArray *list_cases(const TimedWriter *w, const Segment *segment)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)g_slist_free);
    g_ptr_array_set_size(cases, (int)w->plan->region->ops->len);
    FOR_EACH (Op, op, segment->ops)
        if (op->kind == OP_EQ && op_is_const(op->args[1]))
            cases->pdata[op->args[0]->id] = g_slist_prepend(cases->pdata[op->args[0]->id], op);
    return cases;
}

static void write_from(TimedWriter *w, const Segment *segment, const GPtrArray *cases,
                       unsigned start);

static void decide(TimedWriter *w, GSList *tests, const Op *matched, Knowledge otherwise)
{
    for (; tests; tests = tests->next) {
        const Op *test = tests->data;
        bool holds = matched && mpz_cmp(test->args[1]->value, matched->args[1]->value) == 0;
        w->known[test->id] = holds ? KNOWN_TRUE : otherwise;
    }
}

static void write_switch(TimedWriter *w, const Segment *segment, const GPtrArray *cases,
                         unsigned selector)
{
    const Op *op = segment->ops->pdata[selector];
    GSList *tests = cases->pdata[op->id];
    for (GSList *at = tests; at; at = at->next) {
        const Op *test = at->data;
        timed_line(w, at == tests ? "if (%s == %s) {" : "} else if (%s == %s) {",
                   timed_value(w, op), timed_value(w, test->args[1]));
        decide(w, tests, test, KNOWN_FALSE);
        write_from(w, segment, cases, selector + 1);
    }
    timed_line(w, "} else {");
    decide(w, tests, NULL, KNOWN_FALSE);
    write_from(w, segment, cases, selector + 1);
    timed_line(w, "}");
    decide(w, tests, NULL, UNKNOWN);
}

static bool runs_only_if(const TimedWriter *w, const Op *op, const Op *condition)
{
    const Conditions *when = &w->plan->ops[op->id].when;
    for (unsigned i = 0; i < when->count; i++)
        if (when->literals[i] / 2 == condition->id)
            return true;
    return false;
}

static bool steers_many(const TimedWriter *w, const Segment *segment, unsigned index)
{
    const Op *condition = segment->ops->pdata[index];
    unsigned steered = 0, governed = 0;
    for (unsigned i = index + 1; condition->width == 1 && i < segment->ops->len; i++) {
        const Op *op = segment->ops->pdata[i];
        if (whether_it_runs(w, op) == KNOWN_FALSE)
            continue;
        steered += (op->kind == OP_SELECT && op->args[0] == condition) || op->guard == condition;
        governed += runs_only_if(w, op, condition);
    }
    return steered >= FEWEST_STEERED || governed >= FEWEST_GOVERNED;
}

static void write_both_ways(TimedWriter *w, const Segment *segment, const GPtrArray *cases,
                            unsigned index)
{
    const Op *op = segment->ops->pdata[index];
    const char *condition = timed_value(w, op);
    unsigned half = w->spare_ops / 2, unused = 0;
    for (int value = 1; value >= 0; value--) {
        timed_line(w, value ? "if (%s) {" : "} else {", condition);
        timed_line(w, "%s = %d;", condition, value);
        w->spare_ops = half;
        w->known[op->id] = value ? KNOWN_TRUE : KNOWN_FALSE;
        write_from(w, segment, cases, index + 1);
        unused += w->spare_ops;
    }
    w->spare_ops = unused;
    w->known[op->id] = UNKNOWN;
    timed_line(w, "}");
}

static void write_from(TimedWriter *w, const Segment *segment, const GPtrArray *cases,
                       unsigned start)
{
    Conditions open = {0};
    for (unsigned i = start; i < segment->ops->len; i++) {
        const Op *op = segment->ops->pdata[i];
        infer(w, op);
        Knowledge runs = whether_it_runs(w, op);
        if (runs == KNOWN_FALSE)
            continue;
        if (op->kind != OP_GET && op->kind != OP_GOTO) {
            enter_conditions(w, &open, &w->plan->ops[op->id].when);
            timed_statement(w, op);
        }
        unsigned count = g_slist_length(cases->pdata[op->id]);
        unsigned copied = count * (segment->ops->len - i);
        if (count >= FEWEST_CASES && copied <= w->spare_ops && runs == KNOWN_TRUE) {
            w->spare_ops -= copied;
            enter_conditions(w, &open, &(Conditions){0});
            write_switch(w, segment, cases, i);
            return;
        }
        copied = segment->ops->len - i;
        if (region_is_loop(w->plan->region) && copied <= w->spare_ops && runs == KNOWN_TRUE &&
            !w->known[op->id] && steers_many(w, segment, i)) {
            w->spare_ops -= copied;
            enter_conditions(w, &open, &(Conditions){0});
            write_both_ways(w, segment, cases, i);
            return;
        }
    }
    enter_conditions(w, &open, &(Conditions){0});
}

void timed_write_ops(TimedWriter *w, const Segment *segment)
{
    g_autofree Knowledge *known = w->known = g_new0(Knowledge, w->plan->region->ops->len);
    // Variables are read before any is set.
    FOR_EACH (Op, op, segment->ops)
        if (op->kind == OP_GET)
            timed_statement(w, op);
    g_autoptr(GPtrArray) cases = list_cases(w, segment);
    write_from(w, segment, cases, 0);
    w->known = NULL;
}
