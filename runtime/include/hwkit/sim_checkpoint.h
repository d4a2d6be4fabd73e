// Checkpoints: saving a simulation to a file, and going on from there in another program run.
//
// Stacks are not saved, so a checkpoint waits until the simulation is *drained*: every object says
// that it is ready, and every process is at a safe point. Draining only watches, and holds nothing
// back. The restoring program builds the same design, and its processes start from their tops.
//
// What is saved of yours is restored only into the same type. For another program to take a struct,
// both must be compiled with -g, as `hwkit`, the CMake target and pkg-config see to.
#pragma once

#include <hwkit/sim_object.h>
#include <hwkit/sim_type.h>

// ---- Saving and restoring ----

// Runs on until the simulation is drained; in a process, that blocks. If it never is, the run fails
// with the name of what stood in the way, and this gives false.
bool sim_drain(Simulation *sim);
// Drains, and replaces the file atomically. A process that calls this counts as at a safe point.
bool sim_checkpoint(Simulation *sim, const char *path);
// The same at the first drained moment from `time` on, without stopping the run. HWKIT_CHECKPOINT
// and HWKIT_CHECKPOINT_AT ask for this too.
void sim_checkpoint_at(Simulation *sim, SimTime time, const char *path);

// Call it when the design is built, before the run, or set HWKIT_RESTORE. It takes the objects
// through their phases up to loading. A bad file fails the run with status 2, and gives false.
bool sim_restore(Simulation *sim, const char *path);
bool sim_restored(const Simulation *sim);

// A free-running kernel with a large state keeps a copy of it while it waits only if a checkpoint
// is expected. Every other call here says so too; this is for a main that makes none until late.
void sim_expect_checkpoints(Simulation *sim);
// Whether a drain is under way, so that code that runs ahead should stop where it can be saved.
bool sim_draining(const Simulation *sim);

// ---- Testbenches ----

// In a process, before its first safe point: names the variable that holds all that it needs to go
// on. In a restored run this fills the variable in, and gives true.
#define SIM_RESUME(sim, variable) sim_resume(sim, &(variable), sizeof(variable))
#define sim_resume(sim, state, size) sim_resume_as(sim, state, size, SIM_TYPE_AT_(state))

// The process may be saved here. Once restored it must get back here without blocking.
void sim_safe_point(Simulation *sim);

// For straight-line code: `if (sim_stage(sim)) { ... }` is a safe point and then a stage. A
// restored process passes over the stages that it had finished, and runs the code between them
// again.
bool sim_stage(Simulation *sim);

// A safe point that lasts through one blocking call, whose value it gives. The restored process
// makes the call again, and that ends as the first would have. It suits the waits of sim_process.h
// and sim_store.h, host_recv, host_wait and host_wait_interrupt. In a process that has stages, it
// must open one.
#define SIM_SAFE_WAIT(sim, ...)                                                        \
    __extension__({                                                                    \
        Simulation *sim_waiting_ __attribute__((cleanup(sim_safe_wait_end), unused)) = \
            sim_safe_wait_begin(sim);                                                  \
        __VA_ARGS__;                                                                   \
    })

// In main, before sim_restore: has a variable saved and restored under a name.
#define SIM_KEEP(sim, variable) sim_keep(sim, #variable, &(variable), sizeof(variable))
#define sim_keep(sim, name, state, size) sim_keep_as(sim, name, state, size, SIM_TYPE_AT_(state))

// ---- An object's `checkpoint` hook ----
//
// It lists the object's state once, by name. Each call writes its value when saving, and fills it
// in when loading. If the file lacks a field, or has another type, the run fails, and from then on
// the calls change nothing.

bool sim_archive_loading(const SimArchive *archive);

// SIM_ARCHIVE(archive, self, count): a number, or an array or struct without pointers.
#define SIM_ARCHIVE(archive, owner, field) SIM_ARCHIVE_AS(archive, #field, (owner)->field)
#define SIM_ARCHIVE_AS(archive, name, value)                                                  \
    __extension__({                                                                           \
        _Static_assert(                                                                       \
            __builtin_classify_type(value) != __builtin_classify_type((void *)0) ||           \
                !__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, value)), \
            "a pointer cannot be saved");                                                     \
        SIM_ARCHIVE_TYPE_(archive, name, value);                                              \
        _Generic(&(value), bool *: sim_archive_bools, default: sim_archive_bytes)(            \
            archive, name, &(value), sizeof(value));                                          \
    })
// Bytes in a format that you keep to: only their number is checked.
void sim_archive_bytes(SimArchive *archive, const char *name, void *bytes, size_t size);
// Memory of the type that `bytes` points to, which may hold pointers. One into the memory itself,
// or into an unchanged program, moves with its target. Any other keeps what the restoring program
// has put in its place, and if that is no address, the checkpoint is refused.
#define sim_archive_struct(archive, name, bytes, size) \
    sim_archive_struct_as(archive, name, bytes, size, SIM_TYPE_AT_(bytes))
// Bytes whose number varies. When loading, `*bytes` points into the file until the hook returns.
void sim_archive_view(SimArchive *archive, const char *name, const void **bytes, size_t *size);

// Part of the design rather than of its state: a checkpoint in which the text differs is refused.
void sim_archive_require(SimArchive *archive, const char *name, const char *format, ...)
    SIM_PRINTF(3);
// Fails the run, naming the file and the place in it: for a loaded value that makes no sense.
void sim_archive_refuse(SimArchive *archive, const char *format, ...) SIM_PRINTF(2);
bool sim_archive_failed(const SimArchive *archive);

// Whether there is such a field or group still to load; true when saving. It lets a field be added
// that older files lack.
bool sim_archive_has(const SimArchive *archive, const char *name);
// Opens a group of fields: when saving, if it is `present`; when loading, if the file has one more
// of that name. So a loop over it handles a list. Close each that opened.
bool sim_archive_enter(SimArchive *archive, const char *name, bool present);
// The same for a group that must be there.
bool sim_archive_group(SimArchive *archive, const char *name);
void sim_archive_leave(SimArchive *archive);

// A pending event is saved without any code, and found again by its description. This leaves one
// out, for an owner that makes or schedules it afresh when it is loaded.
void sim_event_set_transient(SimEvent *event);

// ---- What the macros expand to ----

#ifdef HWKIT_RUNTIME // whose own types are fixed by the format's version
#define SIM_ARCHIVE_TYPE_(archive, name, value) (void)0
#else
#define SIM_ARCHIVE_TYPE_(archive, name, value) \
    sim_archive_type(archive, name, SIM_TYPE_AT_(&(value)))
#endif

bool sim_resume_as(Simulation *sim, void *state, size_t size, const SimType *type);
void sim_keep_as(Simulation *sim, const char *name, void *state, size_t size, const SimType *type);
void sim_archive_struct_as(SimArchive *archive, const char *name, void *bytes, size_t size,
                           const SimType *type);
void sim_archive_type(SimArchive *archive, const char *name, const SimType *type);
Simulation *sim_safe_wait_begin(Simulation *sim);
void sim_safe_wait_end(Simulation **sim);
void sim_archive_bools(SimArchive *archive, const char *name, void *bools, size_t count);
