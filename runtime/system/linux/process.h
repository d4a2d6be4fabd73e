// A Linux process on the first hart of a system, and how its parts call each other.
//
// A system call takes no simulated time. One that must wait gives WAITS: the hart is suspended at
// the ecall and makes the call again when it wakes. So a waiting process has no state on the host's
// stack, and can be checkpointed.
#pragma once

#include "system/linux/abi.h"
#include "system/linux/address_space.h"
#include "system/linux/folders.h"

#include <errno.h>

enum {
    PROCESS_ID = 100,
    USER_ID = 1000,
    MAX_DESCRIPTORS = 1024,
    MAX_FILES = 2 * MAX_DESCRIPTORS, // a shared mapping keeps its file open too
    SIGNALS = 64,
    DMA_BUFFERS = 8,
    TRANSFER_BYTES = 1 << 16,
    MAX_REPORTED_CALLS = 64,
};

// The page to which a signal's handler returns.
#define SIGNAL_RETURN_ADDRESS MAPPINGS_TOP

// ---- The files that exist only in the simulation ----

typedef enum {
    NODE_FOLDER,
    NODE_TEXT,
    NODE_SETTING, // a text that takes any write
    NODE_CONSOLE,
    NODE_NULL,
    NODE_ZERO,
    NODE_RANDOM,
    NODE_MEMORY, // physical addresses to map
    NODE_UIO,    // the same, with an interrupt
    NODE_UIO_EVENTS,
} NodeKind;

typedef struct Node {
    const char *path;
    NodeKind kind;
    unsigned number; // of a console's stream or of a UIO device
    const char *text;
    uint64_t address, size;
    struct Node *next;
} Node;

// The interrupt of a UIO device, as uio_pdrv_genirq has it: each one disables the next.
typedef struct {
    unsigned irq;
    uint32_t events, is_disabled;
} UioInterrupt;

// ---- Open files ----

typedef enum { FILE_FREE, FILE_HOST, FILE_PIPE, FILE_NODE } FileKind;

typedef struct {
    FileKind kind;
    int flags;  // the guest's O_*
    char *path; // absolute
    int fd;     // the host's; -1 for a node other than a console
    bool is_in_writable_folder;
    const Node *node;
    uint64_t position; // in a node; for a UIO device, the events that it has been told of
    unsigned descriptors;
} File;

static inline bool file_is_output(const File *file)
{
    return file->node && file->node->kind == NODE_CONSOLE && file->node->number > 0;
}

typedef struct {
    uint16_t file; // 1 + its index, or 0 if it is closed
    uint16_t flags;
} Descriptor;

// ---- The process ----

typedef struct {
    GuestSignalAction actions[SIGNALS + 1];
    uint64_t blocked, pending;
    // While sigsuspend or ppoll has set another mask, the one to go back to.
    uint64_t usual_mask, has_other_mask;
    GuestStack stack;
    SimTime alarm_interval;
} Signals;

typedef struct {
    HwWorkload workload;
    Simulation *sim;
    HwHart *hart;
    const char *const *arguments, *const *environment;
    SimRandom random;

    AddressSpace space;
    uint64_t heap_start, heap_end, stack_size;
    // The second becomes the first once all has been restored: after a failed restore, nothing may
    // be written back.
    bool has_shared_mappings, restores_shared_mappings;

    Folder *folders;
    Node *nodes;
    UioInterrupt *interrupts; // for each UIO device
    size_t uio_count;
    char working_folder[PATH_MAX];
    unsigned umask;
    File files[MAX_FILES];
    Descriptor descriptors[MAX_DESCRIPTORS];
    unsigned char transfer[TRANSFER_BYTES]; // between the guest's memory and a file
    char drain_reason[PATH_MAX + 64];

    Signals signals;
    SimEvent *alarm;

    bool is_waiting;  // the call is being made again
    SimTime deadline; // of that call
    uint64_t reported_calls[MAX_REPORTED_CALLS];
    size_t reported_count;
    uint64_t calls;
} Process;

// ---- System calls ----

// `arg` holds a0 to a5. It gives the result, an error's negative number, or one of these.
typedef int64_t SystemCall(Process *process, const uint64_t *arg);
enum { WAITS = -5000, LEAVES_REGISTERS = -5001 };

// Each file has a table of its calls, by number.
typedef SystemCall *const SystemCallTable[NR_LIMIT];
extern SystemCallTable hw__file_calls, hw__poll_calls, hw__path_calls, hw__memory_calls,
    hw__time_calls, hw__signal_calls, hw__process_calls;

// ---- process.c ----

// Both give 0, or -EFAULT unless all of the guest's bytes allow the access.
int hw__copy_in(Process *process, void *to, uint64_t address, uint64_t size);
int hw__copy_out(Process *process, uint64_t address, const void *from, uint64_t size);
#define COPY_IN(process, variable, address) \
    hw__copy_in(process, &(variable), address, sizeof(variable))
#define COPY_OUT(process, address, variable) \
    hw__copy_out(process, address, &(variable), sizeof(variable))

// Gives WAITS, or 0 once `timeout` has passed since the call was first made. `reason` is as for
// hw_hart_suspend.
int64_t hw__process_wait(Process *process, SimTime timeout, const char *reason);
void hw__process_random(Process *process, void *to, size_t size);
void hw__process_exit(Process *process, int status);

// ---- start.c ----

void hw__process_load(HwWorkload *workload);
// Maps the stack, or more of it.
void hw__process_grow_stack(Process *process, uint64_t size);

// ---- files.c ----

// NULL if the descriptor is not open.
File *hw__file_of(Process *process, uint64_t descriptor);
// Gives the lowest free descriptor from `lowest` on to the file, or -EMFILE.
int hw__file_add_descriptor(Process *process, File *file, unsigned lowest, bool closes_on_exec);
// The same for a new file, like `model`. Its host descriptor is closed on failure.
int hw__file_add(Process *process, File model);
void hw__file_close(Process *process, unsigned descriptor);
// Closes a file that neither a descriptor nor a mapping needs any more.
void hw__file_release(Process *process, File *file);
// `path` is absolute, and the flags are the guest's. Gives a descriptor or an error.
int hw__file_open(Process *process, const char *path, int flags, unsigned mode);
// Into a free entry, with no descriptor. It creates and truncates nothing.
int hw__file_reopen(Process *process, File *file, const char *path, int flags);
// hw__folders_find in the process's folders.
int hw__process_find(const Process *process, const char *path, bool follows_link, Place *place);
int hw__file_stat(const File *file, GuestStat *stat);
int hw__host_stat(int fd, GuestStat *stat);

void hw__files_open_console(Process *process);
void hw__files_close_all(Process *process);

// ---- files_checkpoint.c ----

const char *hw__files_drain(Process *process);
void hw__files_checkpoint(Process *process, SimArchive *archive);

// ---- file_calls.c ----

int hw__file_truncate(Process *process, const File *file, int64_t size);

// ---- nodes.c ----

// The DMA buffers lie one after another at the start of the memory.
uint64_t hw__dma_buffer_size(const HwSystem *system);
void hw__nodes_create(Process *process);
// `path` is absolute. NULL if it names no node.
const Node *hw__node_find(const Process *process, const char *path);
// The folder's `index`th entry, or NULL.
const Node *hw__node_entry(const Process *process, const Node *folder, uint64_t index);
void hw__node_stat(const Node *node, GuestStat *stat);
int64_t hw__node_read(Process *process, File *file, void *to, size_t size, uint64_t position);
int64_t hw__node_write(Process *process, File *file, const void *from, size_t size);
bool hw__node_is_readable(const Process *process, const File *file);
// Counts the interrupts of the enabled UIO devices whose lines are high.
void hw__uio_poll(Process *process);

// ---- memory_calls.c ----

// Copies a part of a file to or from the shared mappings of it. With no file: all of every file.
void hw__sync_shared(Process *process, const File *file, uint64_t position, uint64_t size,
                     bool to_file);

// ---- time_calls.c ----

// From a timespec, which may be NULL for SIM_NEVER. Gives 0 or an error.
int hw__read_timeout(Process *process, uint64_t address, SimTime *timeout);
// Writes what is left of the call's timeout there, unless the address is NULL.
void hw__write_time_left(Process *process, uint64_t address);
void hw__alarm_rings(Simulation *sim, void *arg); // `arg` is the process

// ---- signals.c ----

void hw__signal_send(Process *process, int signal);
// The first pending signal that is not blocked, or 0.
int hw__signal_next(const Process *process);
// Enters the handler of that signal, or ends the program.
void hw__signal_deliver(Process *process);
// Enters the handler of a fault's signal, if there is one.
bool hw__signal_handle_fault(Process *process, HwTrap trap);
// For as long as the call lasts; NULL changes nothing. Gives 0 or an error.
int hw__signal_mask_for_call(Process *process, uint64_t address);
