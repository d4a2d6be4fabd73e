// Master ports in a simulation. The kernel's calls are in hwkit_master.h, and what a port can be
// attached to in hw_memory.h.
#pragma once

#include <hwkit/hw_component.h>

typedef struct HwMaster HwMaster;

// The table's entry for a HW_MASTER field.
#define HW_MASTER_PORT(field) \
    HW_PORT_(HW_ENTRY_MASTER, field, sizeof(HWKIT_BUS_WORD(HW_FIELD_(field))))

// ---- What the macros expand to ----

HwMaster *hw_master_handle(const void *field, const char *where);
void hw_master_send(HwMaster *master, unsigned channel, const void *word, bool last,
                    const char *where);
void hw_master_receive(HwMaster *master, unsigned channel, void *word, const char *where);
// For co-simulation: the next store holds elements whose value bits are `mask`, starting `offset`
// bytes into its first word.
void hw_master_note_elements(HwMaster *master, const void *mask, size_t size, size_t offset,
                             bool are_integers);

#if __has_builtin(__builtin_clear_padding)
#define HW_CLEAR_PADDING_(pointer) __builtin_clear_padding(pointer)
#else
#define HW_CLEAR_PADDING_(pointer) (void)0
#endif

#define HWKIT_HANDLE(m) hw_master_handle(m, SIM_HERE)
#define HWKIT_SEND(handle, channel, word, size, last) \
    hw_master_send(handle, channel, word, last, SIM_HERE)
#define HWKIT_RECEIVE(handle, channel, word, size) \
    hw_master_receive(handle, channel, word, SIM_HERE)
#define HWKIT_NOTE_ELEMENTS(handle, element, offset)                    \
    __typeof__((void)0, *HW_INNERMOST_(element)) hw_mask_;              \
    __builtin_memset(&hw_mask_, 0xff, sizeof hw_mask_);                 \
    HW_CLEAR_PADDING_(&hw_mask_);                                       \
    hw_master_note_elements(handle, &hw_mask_, sizeof hw_mask_, offset, \
                            __builtin_classify_type(hw_mask_) == __builtin_classify_type(0))

#include <hwkit/hwkit_master.h>
