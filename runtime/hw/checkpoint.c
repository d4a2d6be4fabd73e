#include "hw/checkpoint.h"

#include "hw/power.h"
#include "hw/wire.h"
#include "sim/archive.h"

const char *hw_component_drain(SimObj *obj)
{
    HwInstance *instance = ((HwComponent *)obj)->instance;
    const char *obstacle = instance->level->checkpoint->obstacle(instance);
    for (size_t i = 0; i < instance->master_count && !obstacle; i++)
        if (!hw_master_is_idle(&instance->masters[i]))
            obstacle = "has a load or store under way";
    const HwRegisterFile *file = &instance->registers;
    for (size_t i = 0; file->has_special && i < file->count && !obstacle; i++)
        if (file->fields[i].wire && file->fields[i].wire->time > sim_now(obj->sim))
            obstacle = "has a wire that is about to change";
    return obstacle;
}

// ---- What all levels share ----

static void require_table(const HwInstance *instance, SimArchive *archive)
{
    const HwType *type = instance->type;
    sim_archive_require(archive, "the component", "%s, %s", type->name,
                        instance->free_running ? "free-running" : "launched");
    size_t ports = 0;
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++)
        ports += hw_entry_is_port(entry);
    sim_archive_require(archive, "the number of ports", "%zu", ports);
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++)
        if (hw_entry_is_port(entry))
            sim_archive_require(archive, "a port", "%s, kind %d.%d, %zu bytes at %zu", entry->name,
                                entry->kind - HW_ENTRY_IN, entry->mode, entry->size,
                                entry->offset - sizeof(HwComponent));
}

static void archive_control(HwControl *control, SimArchive *archive)
{
    if (!sim_archive_group(archive, "control"))
        return;
    SIM_ARCHIVE(archive, control, start);
    SIM_ARCHIVE(archive, control, done);
    SIM_ARCHIVE(archive, control, ready);
    SIM_ARCHIVE(archive, control, auto_restart);
    SIM_ARCHIVE(archive, control, global_enable);
    SIM_ARCHIVE(archive, control, enabled);
    SIM_ARCHIVE(archive, control, raised);
    SIM_ARCHIVE(archive, control, just_raised);
    SIM_ARCHIVE(archive, control, line);
    SIM_ARCHIVE(archive, control, line_before);
    HW_ARCHIVE_CYCLE(archive, control, start_cycle);
    HW_ARCHIVE_CYCLE(archive, control, done_cycle);
    HW_ARCHIVE_CYCLE(archive, control, line_cycle);
    sim_archive_leave(archive);
}

static void archive_interfaces(HwInstance *instance, SimArchive *archive)
{
    SIM_ARCHIVE(archive, instance, launches);
    SIM_ARCHIVE(archive, instance, launch_cycles);
    SIM_ARCHIVE(archive, instance, accesses);
    SIM_ARCHIVE(archive, instance, bus_stalls);
    SIM_ARCHIVE(archive, instance, interrupt_pin);
    HW_ARCHIVE_CYCLE(archive, instance, bus_free);
    archive_control(&instance->control, archive);
    hw_bell_checkpoint(&instance->done_bell, archive, "done_bell");
    hw_bell_checkpoint(&instance->interrupt_bell, archive, "interrupt_bell");
    for (size_t i = 0; i < instance->registers.count; i++)
        hw_field_checkpoint(&instance->registers.fields[i], archive);
    for (size_t i = 0; i < instance->port_count; i++)
        hw_port_checkpoint(&instance->ports[i], archive);
    for (size_t i = 0; i < instance->master_count; i++)
        hw_master_checkpoint(&instance->masters[i], archive);
}

// ---- The portable form ----

// The handles of streams and masters belong to the process: they are saved as zeros.
static void set_handles(const HwInstance *instance, const unsigned char *from)
{
    const HwType *type = instance->type;
    for (const HwEntry *entry = type->entries; entry < type->entries + type->entry_count; entry++) {
        char *place = (char *)instance->component + entry->offset;
        if (entry->kind >= HW_ENTRY_STREAM_IN && from)
            memcpy(place, from + entry->offset, entry->size);
        else if (entry->kind >= HW_ENTRY_STREAM_IN)
            memset(place, 0, entry->size);
    }
}

// The struct is saved where it lies, so that its pointers to itself are known for what they are.
const char *hw_component_archive_struct(HwInstance *instance, SimArchive *archive,
                                        const char *(*gather)(HwInstance *))
{
    HwComponent *component = instance->component;
    size_t size = instance->type->size - sizeof *component;
    unsigned char *before = sim_alloc(instance->sim, instance->type->size);
    if (!before)
        return "";
    memcpy(before, component, instance->type->size);
    bool is_loading = sim_archive_loading(archive);
    const char *obstacle = is_loading ? NULL : gather(instance);
    set_handles(instance, NULL);
    sim__archive_memory(
        archive, "struct", component + 1, size,
        sim__archive_layout(archive, "struct", instance->type->fields, sizeof *component));
    if (is_loading)
        set_handles(instance, before);
    else
        memcpy(component + 1, before + sizeof *component, size);
    sim_dealloc(before);

    const void *text = obstacle ? obstacle : "";
    size_t length = strlen(text);
    sim_archive_view(archive, "not_portable", &text, &length);
    return length && is_loading
               ? sim_format(instance->sim, "%.*s", (int)(length & 0xff), (const char *)text)
               : NULL;
}

bool hw_enter_exact_form(SimArchive *archive, const char *name, const char *fingerprint)
{
    if (!sim_archive_enter(archive, name, true))
        return false;
    const void *saved = fingerprint;
    size_t size = strlen(fingerprint);
    sim_archive_view(archive, "fingerprint", &saved, &size);
    if (size == strlen(fingerprint) && memcmp(saved, fingerprint, size) == 0)
        return true;
    sim_archive_leave(archive);
    return false;
}

void hw_component_checkpoint(SimObj *obj, SimArchive *archive)
{
    HwInstance *instance = ((HwComponent *)obj)->instance;
    const HwLevelCheckpoint *level = instance->level->checkpoint;
    require_table(instance, archive);
    const char *obstacle = hw_component_archive_struct(instance, archive, level->gather);
    archive_interfaces(instance, archive);
    hw_mark_checkpoint_repeats(instance, archive);
    if (level->exact(instance, archive) || sim_archive_failed(archive) ||
        !sim_archive_loading(archive))
        return;
    instance->was_moved = instance->timed.resumes = true;
    instance->mark.kind = HW_MARK_NONE;
    if (!obstacle)
        obstacle = level->scatter(instance);
    if (obstacle)
        sim_archive_refuse(archive, "only the level and build that saved it can restore it: %s",
                           obstacle);
}

// Its clock has been loaded by now.
void hw_component_startup(SimObj *obj)
{
    HwInstance *instance = ((HwComponent *)obj)->instance;
    if (!obj->sim->checkpoints.archive) {
        sim__note_first_pointers(obj->sim, instance->component + 1,
                                 instance->type->size - sizeof(HwComponent));
        return;
    }
    if (instance->was_moved)
        instance->cycle = instance->timed.first_cycle = sim_clock_cycle(instance->clock) + 1;
    hw_rest_restart(instance, instance->cycle);
    if (instance->in_lockstep && instance->level_kind != HW_LEVEL_RTL)
        hw_instance_watch_line(instance);
}
