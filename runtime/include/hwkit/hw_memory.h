// Shared memory and the way to it. Masters and hosts send bursts to a target: a memory, a crossbar
// or a device of your own. All of them see one space of 64-bit byte addresses.
#pragma once

#include <hwkit/hw_master.h>

typedef struct HwTarget HwTarget;
typedef struct HwMemory HwMemory;
typedef struct HwCrossbar HwCrossbar;

// Leads a master port to a target. Every port needs exactly one before time starts.
#define hw_attach(master, target) \
    hw_master_attach(HWKIT_HANDLE(master), HW_TARGET(target), SIM_HERE)

// A processor's accesses, of any size and alignment. They take time, and so belong in a process.
#define host_load(target, address, to, size) \
    host_target_access(HW_TARGET(target), false, address, to, size, SIM_HERE)
#define host_store(target, address, from, size)                                              \
    host_target_access(HW_TARGET(target), true, address, (void *)(const void *){from}, size, \
                       SIM_HERE)

// ---- Memory ----

typedef struct {
    uint64_t base, size;       // its addresses; a size of 0 reaches to the end of the space
    SimTime latency;           // from a request to its first word, or to a write's response
    uint64_t bytes_per_second; // reads and writes together; 0 for no limit
} HwMemoryOptions;

// It reads as zeros, and takes space only where it has been written. Only its buffers may be
// accessed: anything else fails the run, naming the port, address, nearest buffer and cycle.
HwMemory *hw_memory_new(Simulation *sim, const char *name, HwMemoryOptions options);

// Gives the address of a new buffer of zeros: never 0, a multiple of 64, and apart from the others.
uint64_t hw_memory_alloc(HwMemory *memory, const char *name, uint64_t size);
// A buffer at an address of your choice. Accesses may run on into one that it touches.
void hw_memory_reserve(HwMemory *memory, const char *name, uint64_t address, uint64_t size);
void hw_memory_free(HwMemory *memory, uint64_t address);

// A testbench's or a loader's accesses, which take no time. False if the run has failed.
#define hw_memory_read(memory, address, to, size) \
    hw_memory_read_from(memory, address, to, size, SIM_HERE)
#define hw_memory_write(memory, address, from, size) \
    hw_memory_write_from(memory, address, from, size, SIM_HERE)

typedef struct {
    uint64_t reads, writes; // bursts; untimed accesses do not count
    uint64_t bytes_read, bytes_written;
    uint64_t resident_bytes;
} HwMemoryCounts;

HwMemoryCounts hw_memory_counts(const HwMemory *memory);
HwMemoryOptions hw_memory_options(const HwMemory *memory);

// ---- Crossbar ----

typedef struct {
    unsigned latency; // cycles on the way to a target, and as many back
    unsigned width;   // bytes a cycle, each way, to each target; 0 for the burst's own word
} HwCrossbarOptions;

// Each target takes one read and one write at a time, from the waiting ports in turn.
HwCrossbar *hw_crossbar_new(Simulation *sim, const char *name, const SimClock *clock,
                            HwCrossbarOptions options);

// Ranges that overlap, and accesses that no one range holds, fail the run.
void hw_crossbar_map(HwCrossbar *crossbar, uint64_t base, uint64_t size, HwTarget *target);
void hw_crossbar_map_memory(HwCrossbar *crossbar, HwMemory *memory);
#define hw_crossbar_map_registers(crossbar, address, component) \
    hw_crossbar_map_component(crossbar, address, &(component)->base)
// The target that holds the address, or NULL.
HwTarget *hw_crossbar_decode(const HwCrossbar *crossbar, uint64_t address);

// ---- Targets of your own ----

typedef struct HwBurst {
    bool is_write;
    uint64_t address, size;
    unsigned char *data;
    const bool *enables; // of a write: one for each byte, or NULL for all
    unsigned word_bytes; // of the port's bus; 0 for a host

    const char *port;      // "dma.mem", or a host's process
    const SimClock *clock; // the port's; NULL for a host
    SimTime issued;
    unsigned source;        // tells the ports apart; 0 for hosts
    bool can_be_sent_again; // a hart's, until its first grant: a checkpoint need not wait for it

    // When it arrives, which may lie ahead. The target moves both on, to the times of a read's
    // first and last word or of a write's response.
    SimTime first, last;
    SimTime way_back;
    void (*answered)(struct HwBurst *burst);
    struct HwBurst *next; // the target's to use
} HwBurst;

// Put it first in your struct. `access` does not block. It calls hw_burst_answer, then or later,
// or else hw_burst_fail.
struct HwTarget {
    SimObj obj;
    void (*access)(HwTarget *target, HwBurst *burst);
};

void hw_burst_answer(HwBurst *burst);
// Fails the run: "dma.mem reads 64 bytes at 0x1000 in cycle 7, " and the message.
void hw_burst_fail(const HwTarget *target, const HwBurst *burst, const char *format, ...)
    SIM_PRINTF(3);

#define HW_TARGET(target) \
    ((HwTarget *)_Generic(target, HwMemory *: target, HwCrossbar *: target, HwTarget *: target))

// ---- What the macros expand to ----

void hw_master_attach(HwMaster *master, HwTarget *target, const char *where);
void host_target_access(HwTarget *target, bool is_write, uint64_t address, void *data,
                        uint64_t size, const char *where);
bool hw_memory_read_from(HwMemory *memory, uint64_t address, void *to, uint64_t size,
                         const char *where);
bool hw_memory_write_from(HwMemory *memory, uint64_t address, const void *from, uint64_t size,
                          const char *where);
void hw_crossbar_map_component(HwCrossbar *crossbar, uint64_t address, HwComponent *component);
