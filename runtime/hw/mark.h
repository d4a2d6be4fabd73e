// The latest point from which a kernel could be started again: see "Checkpoints" in hw_timed.h.
#pragma once

#include <hwkit/hw_timed.h>

typedef struct HwInstance HwInstance;

// What has happened to the user's kernel since one mark, which going back to it cannot undo.
typedef struct {
    uint64_t ends;    // of that mark
    bool is_written;  // other code has changed the struct while the kernel waited
    uint64_t counted; // things outside the simulation: see sim__is_repeat
} HwSinceMark;

typedef struct {
    HwMarkKind kind;
    bool has_copy;
    bool awaits_capture, has_inputs; // the first capture after it is still to come, or has been
    bool replays_inputs;             // restored: the next capture is to see `inputs`
    bool is_idling;                  // the latest firing moved and changed nothing
    uint64_t cycle, words, ends, accesses;
    unsigned char *copy;         // of the component, or the timed state
    unsigned char *inputs;       // packed
    size_t first_word, end_word; // of what a quick mark copies
    int64_t debt;                // bytes copied, less an allowance for each firing

    // While draining: the words moved when last seen to change, and the firings begun by then.
    uint64_t seen_words, seen_begins;

    HwSinceMark since;
    unsigned char *as_left; // the component when its kernel began to wait
    bool has_left;
    uint64_t repeats; // restored: how many of the things to be counted next have been already
} HwMark;

// Why something cannot be saved, or cannot go to another level.
#define HW_IN_LAUNCH "is in the middle of a launch"
#define HW_IN_FIRING "is in the middle of a firing"
#define HW_WRITTEN_IN_FIRING "has had its struct written directly in the middle of a firing"
#define HW_FIRINGS_IN_FLIGHT "a firing that had begun had changed its state"

// The kernel is to start from its reset in `cycle`.
void hw_mark_reset(HwInstance *instance, uint64_t cycle);
// A model with a small state marks every firing, which costs less than asking whether it should.
// This says whether it is such a one, and makes its first mark.
bool hw_mark_prepare_quick(HwInstance *instance);
// hw_timed_mark for the model that shadows RTL. False if that would cost too much.
bool hw_mark_shadow(HwInstance *instance);
// Notes the first capture after the mark.
void hw_mark_keep_inputs(HwInstance *instance, const unsigned char *packed);

// For the process that runs a free-running kernel's C, before its first firing.
void hw_mark_watch_waits(HwInstance *instance);
// Whether going back to the mark would lose what other code has written into the struct.
bool hw_mark_is_overwritten(HwInstance *instance);

// Why a model or timed kernel cannot be taken back to its mark, or NULL.
const char *hw_mark_obstacle(HwInstance *instance);
// Puts the state at the mark into `to`, which has the size of `timed.state`.
void hw_mark_recall(const HwInstance *instance, unsigned char *to);
// The bytes at `timed.state`.
size_t hw_instance_state_size(const HwInstance *instance);
// Whether so many firings have ended since a word moved that none in flight can hold one. The
// answer rests on earlier calls.
bool hw_firings_hold_no_words(HwInstance *instance);
// For an instance that dozes: the cycle in which it wakes, or the next if that is sooner.
uint64_t hw_instance_wake_cycle(const HwInstance *instance);

// Saves or loads the cycle and the inputs to go on with.
void hw_mark_checkpoint(HwInstance *instance, SimArchive *archive);
// The part that all levels share.
void hw_mark_checkpoint_repeats(HwInstance *instance, SimArchive *archive);
