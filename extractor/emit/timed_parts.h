// What the timed*.c files share. The C that they write uses hwkit/hw_timed_code.h and these names:
//
//     t       the cycle in which the iteration is in stage 0; in a stepped region, the current one
//     r3      variable 3                v7, k->v7   the value of op 7; `k` is a stepped token
//     m2      the bytes of memory 2     w1, s1      port 1's window, and stream 1
//     u0      unit 0's own logic
#pragma once

#include "base/texts.h"
#include "emit/timed_plan.h"

typedef enum { UNKNOWN, KNOWN_FALSE, KNOWN_TRUE } Knowledge;

typedef struct {
    GString *out;
    GStringChunk *texts;  // owns what timed_text returns
    const Design *design; // the kernel's, or a unit's body
    const char *prefix;   // of its memories' names
    bool observes;
    bool may_rest; // a free-running kernel that can fire without moving a word
    // By variable id: its local has 64 bits, and those past its width mean nothing. May be NULL.
    const bool *is_counter;
    const RegionPlan *plan;
    Knowledge *known;   // by op id: the conditions that the branches around this line have decided
    unsigned spare_ops; // how many more may be copied into cases
    GArray *sites;      // of TimedSite
    unsigned indent;
} TimedWriter;

typedef struct {
    SourcePos pos;
    bool is_loop;
} TimedSite;

static inline bool timed_is_component(const TimedWriter *w)
{
    return w->design->kernel && w->design->kernel->kind != KERNEL_FUNCTION;
}

// ---- timed.c ----

// Whether each instance has a copy of the memory.
bool timed_is_in_state(const TimedWriter *w, const Memory *memory);

// ---- timed_marks.c ----

// The members of State that locals are copied to, and the table of where its variables lie.
void timed_declare_kept(TimedWriter *w);
void timed_write_storage(TimedWriter *w);
// Whether the region being written is a free-running kernel's first. The rest are for that one.
bool timed_begins_firings(const TimedWriter *w);
// At its top, unless it is stepped.
void timed_mark_firing(TimedWriter *w);
// If it is: before the first cycle, and at the top of each.
void timed_resume_pipeline(TimedWriter *w);
void timed_mark_cycle(TimedWriter *w);

// ---- timed_ops.c ----

#define timed_text(w, ...) chunk_printf((w)->texts, __VA_ARGS__)
// Writes one line, indented by the braces that are open.
void timed_line(TimedWriter *w, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *timed_constant(TimedWriter *w, const mpz_t value, unsigned width);
// An op's value; "1" for a missing guard.
const char *timed_value(TimedWriter *w, const Op *op);
unsigned timed_port_index(const TimedWriter *w, const Port *port);
// For `is_counter`. The caller frees it.
bool *timed_find_counters(const Design *design);
// A plain function's DONE.
void timed_finish_call(TimedWriter *w, const Op *op);
// Any op but a port op or a GOTO.
void timed_statement(TimedWriter *w, const Op *op);

// ---- timed_branches.c ----

// Writes the segment's ops other than its port op and its GOTOs.
void timed_write_ops(TimedWriter *w, const Segment *segment);

// ---- timed_units.c ----

// The result of a divider or a floating-point unit.
const char *timed_unit_result(TimedWriter *w, const Op *op);

// ---- timed_regions.c ----

void timed_write_region(TimedWriter *w, const Region *region);
// Declares `ring`, which holds the tokens of a stepped region, as an array of `struct tag`.
void timed_declare_tokens(TimedWriter *w, const char *tag);
