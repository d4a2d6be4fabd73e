#include "cosim/log.h"

#include <string.h>

Log hw_log_new(Simulation *sim, size_t size)
{
    size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    return (Log){.sim = sim, .entry_size = sizeof(LogEntry) + words * sizeof(uint64_t)};
}

static bool grow(Log *log)
{
    Log larger = *log;
    larger.capacity = log->capacity ? 2 * log->capacity : 4;
    larger.entries = sim_alloc(log->sim, larger.capacity * log->entry_size);
    if (!larger.entries)
        return false;
    for (uint64_t number = log->removed; number < log->added; number++)
        memcpy(hw_log_entry(&larger, number), hw_log_entry(log, number), log->entry_size);
    sim_dealloc(log->entries);
    *log = larger;
    return true;
}

LogEntry *hw_log_add(Log *log, uint64_t cycle)
{
    if (log->added - log->removed == log->capacity && !grow(log))
        return NULL;
    LogEntry *entry = hw_log_entry(log, log->added++);
    *entry = (LogEntry){.cycle = cycle};
    return entry;
}
