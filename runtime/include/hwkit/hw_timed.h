// What a component's timed code calls. Testbenches do not include this.
//
// The code runs as a process and computes the cycle of each port operation. "In cycle c" means at
// clock edge c, where the RTL's handshake or tap is seen. Whatever others do in cycle c shows from
// c + 1. One rule holds: the cycles passed to the calls that act (all but the two queries) never
// decrease. Any such call may let other processes run.
#pragma once

#include <hwkit/hw_design.h>
#include <hwkit/hw_stream.h>

// A loop, or a line outside any loop, to which the profile charges cycles.
typedef struct {
    const char *file;
    unsigned line;
    bool is_loop;
} HwTimedSite;

// Where a variable or memory lies in the timed state.
typedef struct {
    size_t offset, word_bytes;
} HwTimedStorage;

typedef struct HwTimedCode {
    size_t state_size;
    void (*run)(HwTimed *timed); // from reset; it never returns
    const HwTimedSite *sites;
    size_t site_count;
    const HwTimedStorage *storage; // by HwStatePiece's number
    const char *fingerprint;       // code with the same one has the same state
} HwTimedCode;

// See "Checkpoints" below.
typedef enum {
    HW_MARK_NONE,
    HW_MARK_IDLE,   // in hw_timed_accept
    HW_MARK_RESET,  // nothing has happened yet
    HW_MARK_FIRING, // at the top of a firing, with no other under way
    // At the top of a cycle of overlapped firings. Unless `wants_mark` is set, such a mark copies
    // nothing, and so lasts only until the code clears `light_mark`.
    HW_MARK_EMPTY,     // none of them has moved a word
    HW_MARK_EAGER,     // the same, but they may have changed state
    HW_MARK_IN_FLIGHT, // any other
} HwMarkKind;

struct HwTimed {
    // Zeroed, and aligned to 64 bytes. Registers and windows lie at their `timed_offset`.
    void *state;
    HwStream **streams;    // in the table's order, arrays flattened
    uint64_t *site_cycles; // one counter a site, for the code to add to; NULL without a profile
    uint64_t first_cycle;  // the first edge after reset: 0, unless the instance was made mid-run
    // For each register that feeds back, at its `timed_offset`: the bits that the host wrote
    // between the last two captures.
    unsigned char *written;
    bool resumes; // `state` comes from a checkpoint, so there is no reset
    bool wants_mark;
    HwMarkKind light_mark; // the latest, if it has copied nothing and still holds
    uint64_t light_cycle;

    // The runtime's own.
    uint64_t quiet;   // before this cycle nothing else can happen
    uint64_t barrier; // from this cycle on, nothing may run ahead
    uint64_t begins, ends;
    bool has_inputs, has_outputs;
};

// ---- Launches and firings ----

// Waits for ap_start, and gives the first cycle from `earliest` on in which the core sees it.
uint64_t hw_timed_accept(HwTimed *timed, uint64_t earliest);
// After that: captures the inputs, and gives the cycle of tap_begin: `earliest` or later.
uint64_t hw_timed_start(HwTimed *timed, uint64_t earliest);
// Publishes a launch's outputs; ap_done is high in `cycle`.
void hw_timed_done(HwTimed *timed, uint64_t cycle);
// The kernel calls exit or abort, which ends the run: ap_exit is high in `cycle`. It never returns.
void hw_timed_exit(HwTimed *timed, uint64_t cycle, int status);

// A firing's tap_begin and tap_recapture, which refresh the input registers in `state`, and its
// tap_end, which publishes the output registers from there.
HW_INLINE_ void hw_timed_begin(HwTimed *timed, uint64_t cycle);
HW_INLINE_ void hw_timed_recapture(HwTimed *timed, uint64_t cycle);
HW_INLINE_ void hw_timed_end(HwTimed *timed, uint64_t cycle);

// Lets a kernel that may fire without moving a word sleep. Call it once the cycle of each tap_begin
// is complete, saying whether tap_changed was high since the last call; calls may be left out while
// words move. It gives the number of idle cycles skipped, by which everything in flight shifts.
uint64_t hw_timed_rest(HwTimed *timed, uint64_t cycle, bool changed);

// ---- Checkpoints ----
//
// A free-running kernel waits inside a firing, so it is saved as it was at its latest *mark*, and
// does again what it has done since. That is possible until it moves a word. Before marking, the
// code copies its locals to `state`. A launched kernel does that before hw_timed_accept.

// Whether the firing that is about to begin should be marked, since it may have to wait.
bool hw_timed_should_mark(HwTimed *timed);
HW_INLINE_ void hw_timed_mark(HwTimed *timed, uint64_t cycle, HwMarkKind kind);

// ---- Streams, one operation at a time ----

// These block, and give the cycle of the transfer: `cycle` or later. For a write, `cycle` must be
// the one in which TVALID rises, since stalls count from it.
HW_INLINE_ uint64_t hw_timed_read(HwTimed *timed, HwStream *stream, uint64_t cycle, void *word,
                                  size_t size, bool *last);
HW_INLINE_ uint64_t hw_timed_write(HwTimed *timed, HwStream *stream, uint64_t cycle,
                                   const void *word, size_t size, bool last);
// A try in exactly `cycle`.
bool hw_timed_try_read(HwTimed *timed, HwStream *stream, uint64_t cycle, void *word, bool *last);
bool hw_timed_try_write(HwTimed *timed, HwStream *stream, uint64_t cycle, const void *word,
                        bool last);

// ---- Streams, for overlapped operations ----

// The cycle from which the next word can be read or written, which may lie in the past; from then
// on it stays possible. HW_NEVER means not known yet. `offered` is the cycle in which TVALID rises;
// a polled output ignores it.
HW_INLINE_ uint64_t hw_timed_read_cycle(HwStream *stream);
HW_INLINE_ uint64_t hw_timed_write_cycle(HwStream *stream, uint64_t offered);
// Transfers that a query has allowed. The kernel has waited since `wanted`. Taking gives TLAST.
HW_INLINE_ bool hw_timed_take(HwTimed *timed, HwStream *stream, uint64_t wanted, uint64_t cycle,
                              void *word, size_t size);
HW_INLINE_ void hw_timed_put(HwTimed *timed, HwStream *stream, uint64_t wanted, uint64_t cycle,
                             const void *word, size_t size, bool last);
// Lets the rest of the simulation catch up. After it, HW_NEVER means later than `cycle`.
HW_INLINE_ void hw_timed_sync(HwTimed *timed, uint64_t cycle);
// For when nothing can move before `deadline`, which may be HW_NEVER, unless a stream whose cycle
// is unknown lets it. Gives the first cycle worth looking at again, already synchronized: from
// `cycle` to `deadline`. `stream` is one that is waited for, to name in a deadlock. No call that
// acts may lie between this one and the queries that it rests on.
uint64_t hw_timed_await(HwTimed *timed, HwStream *stream, uint64_t cycle, uint64_t deadline);

// ---- Implementation ----

void hw_timed_catch_up(HwTimed *timed, uint64_t cycle);
void hw_timed_capture(HwTimed *timed, uint64_t cycle, bool again);
void hw_timed_mark_with_copy(HwTimed *timed, uint64_t cycle, HwMarkKind kind);
void hw_timed_publish(HwTimed *timed, uint64_t cycle);
uint64_t hw_stream_ready(HwStream *stream, uint64_t offered);
uint64_t hw_stream_wait(HwStream *stream, uint64_t wanted, const char *where);
bool hw_stream_take(HwStream *stream, uint64_t wanted, uint64_t cycle, void *word);
void hw_stream_put(HwStream *stream, uint64_t wanted, uint64_t cycle, const void *word, bool last);

HW_INLINE_ void hw_timed_sync(HwTimed *timed, uint64_t cycle)
{
    if (cycle >= timed->quiet)
        hw_timed_catch_up(timed, cycle);
}

HW_INLINE_ void hw_timed_mark(HwTimed *timed, uint64_t cycle, HwMarkKind kind)
{
    if (kind == HW_MARK_FIRING || timed->wants_mark) {
        hw_timed_mark_with_copy(timed, cycle, kind);
    } else {
        timed->light_mark = kind;
        timed->light_cycle = cycle;
    }
}

HW_INLINE_ void hw_timed_recapture(HwTimed *timed, uint64_t cycle)
{
    if (timed->has_inputs)
        hw_timed_capture(timed, cycle, true);
}

HW_INLINE_ void hw_timed_begin(HwTimed *timed, uint64_t cycle)
{
    if (cycle >= timed->barrier)
        hw_timed_catch_up(timed, cycle);
    timed->begins++;
    if (timed->has_inputs)
        hw_timed_capture(timed, cycle, false);
}

HW_INLINE_ void hw_timed_end(HwTimed *timed, uint64_t cycle)
{
    timed->ends++;
    if (timed->has_outputs)
        hw_timed_publish(timed, cycle);
}

HW_INLINE_ uint64_t hw_timed_read_cycle(HwStream *stream)
{
    return stream->count < stream->readable ? hw_ring_word_cycle(stream)
                                            : hw_stream_ready(stream, 0);
}

HW_INLINE_ uint64_t hw_timed_write_cycle(HwStream *stream, uint64_t offered)
{
    return stream->count < stream->writable ? hw_ring_room_cycle(stream)
                                            : hw_stream_ready(stream, offered);
}

HW_INLINE_ bool hw_timed_take(HwTimed *timed, HwStream *stream, uint64_t wanted, uint64_t cycle,
                              void *word, size_t size)
{
    if (__builtin_expect(stream->count < stream->readable && cycle < timed->barrier, 1)) {
        stream->waited += cycle - wanted;
        return hw_ring_take(stream, cycle, word, size);
    }
    return hw_stream_take(stream, wanted, cycle, word);
}

HW_INLINE_ void hw_timed_put(HwTimed *timed, HwStream *stream, uint64_t wanted, uint64_t cycle,
                             const void *word, size_t size, bool last)
{
    if (__builtin_expect(stream->count < stream->writable && cycle < timed->barrier && !last, 1)) {
        stream->waited += cycle - wanted;
        hw_ring_put(stream, cycle, word, size, false);
    } else {
        hw_stream_put(stream, wanted, cycle, word, last);
    }
}

HW_INLINE_ uint64_t hw_timed_read(HwTimed *timed, HwStream *stream, uint64_t cycle, void *word,
                                  size_t size, bool *last)
{
    uint64_t granted = stream->count < stream->readable
                           ? hw_later(cycle, hw_ring_word_cycle(stream))
                           : hw_stream_wait(stream, cycle, NULL);
    *last = hw_timed_take(timed, stream, cycle, granted, word, size);
    return granted;
}

HW_INLINE_ uint64_t hw_timed_write(HwTimed *timed, HwStream *stream, uint64_t cycle,
                                   const void *word, size_t size, bool last)
{
    uint64_t granted = stream->count < stream->writable
                           ? hw_later(cycle, hw_ring_room_cycle(stream))
                           : hw_stream_wait(stream, cycle, NULL);
    hw_timed_put(timed, stream, cycle, granted, word, size, last);
    return granted;
}
