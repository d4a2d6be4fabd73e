// The model that shadows RTL, in a checkpoint. One that waits inside a firing is saved as it was at
// the top, with what it has replayed since put back in its logs.
#include "cosim/shadow_state.h"
#include "hw/checkpoint.h"

const char *hw_shadow_obstacle(const Shadow *shadow)
{
    HwInstance *instance = shadow->instance;
    if (hw_mark_is_overwritten(instance))
        return HW_WRITTEN_IN_FIRING;
    bool is_behind = shadow->running ? !shadow->is_marked
                                     : instance->master_count && !hw_log_is_empty(&shadow->begins);
    if (!is_behind && !shadow->exit_run)
        return NULL;
    return instance->free_running ? HW_IN_FIRING : HW_IN_LAUNCH;
}

static void archive_entry(SimArchive *archive, const Log *log, LogEntry *entry)
{
    SIM_ARCHIVE(archive, entry, cycle);
    SIM_ARCHIVE(archive, entry, missed);
    SIM_ARCHIVE(archive, entry, last);
    sim_archive_bytes(archive, "value", entry->value, log->entry_size - sizeof *entry);
    sim_archive_leave(archive);
}

// When saving, `copies` of an entry with this value go before those in the log. With no value, they
// are misses.
static void archive_log(SimArchive *archive, const char *name, Log *log, uint64_t copies,
                        const void *value, size_t size)
{
    LogEntry *replayed = copies ? sim_alloc(log->sim, log->entry_size) : NULL;
    if (replayed && value)
        memcpy(replayed->value, value, size);
    for (; replayed && copies > 0 && sim_archive_enter(archive, name, true); copies--) {
        replayed->missed = !value;
        archive_entry(archive, log, replayed);
    }
    sim_dealloc(replayed);
    for (uint64_t i = log->removed; sim_archive_enter(archive, name, i < log->added); i++) {
        LogEntry *entry = sim_archive_loading(archive) ? hw_log_add(log, 0) : hw_log_entry(log, i);
        if (entry)
            archive_entry(archive, log, entry);
    }
}

static const char *gather(HwInstance *instance)
{
    if (((RtlInstance *)instance->level_state)->shadow->running)
        hw_mark_recall(instance, (unsigned char *)instance->component);
    return NULL;
}

void hw_shadow_checkpoint(Shadow *shadow, SimArchive *archive)
{
    HwInstance *instance = shadow->instance;
    bool goes_back = shadow->running;
    uint64_t run = shadow->run - goes_back;
    SIM_ARCHIVE_AS(archive, "run", run);
    shadow->run = run + goes_back;
    hw_component_archive_struct(instance, archive, gather);
    archive_log(archive, "begin", &shadow->begins, goes_back && !instance->opaque,
                instance->mark.inputs, instance->registers.inputs.size);
    archive_log(archive, "recapture", &shadow->recaptures, 0, NULL, 0);
    archive_log(archive, "end", &shadow->ends, 0, NULL, 0);
    for (Replay *port = shadow->ports; port < shadow->ports + instance->port_count; port++) {
        if (!sim_archive_group(archive, "stream"))
            return;
        SIM_ARCHIVE(archive, port, index);
        archive_log(archive, "transfer", &port->log, goes_back ? port->misses : 0, NULL, 0);
        sim_archive_leave(archive);
    }
}
