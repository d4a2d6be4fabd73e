// The test finisher, with which a bare-metal program ends the run.
#include "system/devices/peripheral.h"

static uint64_t read_word(HwPeripheral *self, uint64_t offset)
{
    (void)self, (void)offset;
    return 0;
}

static void write_word(HwPeripheral *self, uint64_t offset, uint64_t value, uint64_t mask)
{
    (void)mask;
    switch (offset == 0 ? (uint16_t)value : 0) {
    case HW_FINISHER_PASS: hw_system_exit(self->system, 0); break;
    case HW_FINISHER_FAIL: hw_system_guest_exits(self->system, value >> 16); break;
    case HW_FINISHER_RESET:
        sim_fail(self->target.obj.sim, "the program asks %s for a reset, and a system has none",
                 self->target.obj.name);
        break;
    default: break;
    }
}

bool hw_finisher_add(HwSystem *system)
{
    static const HwPeripheralKind kind = {
        .object = {.type = "TestFinisher", .reg_stats = hw_peripheral_reg_stats},
        .name = "finisher",
        .base = HW_FINISHER_BASE,
        .size = HW_FINISHER_SIZE,
        .word_bytes = sizeof(uint32_t),
        .state_size = sizeof(HwPeripheral),
        .read = read_word,
        .write = write_word,
    };
    return hw_peripheral_new(system, &kind);
}
