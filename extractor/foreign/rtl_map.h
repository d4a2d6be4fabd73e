// How Verilog that hwkit did not write differs from what it would have written: the files of
// --rtl-map and --rtl-registers (docs/own-rtl.md).
#pragma once

#include "ir/kernel.h"

typedef enum {
    RULE_PIN,       // key: our name; value: the RTL's. Both may end in *.
    RULE_ABSENT,    // key: our name
    RULE_TIE,       // key: the RTL's input
    RULE_PARAMETER, // value: a Verilog constant
    RULE_REGISTER, // key: a field; value: its name in the header, or NULL if `number` is its offset
} RuleKind;

typedef struct {
    RuleKind kind;
    SourcePos pos;
    const char *key, *value; // interned
    uint64_t number;
    bool inverts;
} MapRule;

typedef struct {
    const char *module; // or NULL, if it is named like the block
    GPtrArray *rules;   // of MapRule
    const char *header; // the path of x<top>_hw.h, or NULL
} RtlMap;

// Either path may be NULL. Faults are reported.
RtlMap *rtl_map_read(const char *path, const char *header, Diags *diags);
void rtl_map_free(RtlMap *map);
static inline bool rtl_map_is_empty(const RtlMap *map)
{
    return !map->module && !map->rules->len && !map->header;
}

// Sets `foreign_offset` of the kernel's registers, if the map or the header moves any.
void rtl_map_place_registers(const RtlMap *map, Kernel *kernel, Diags *diags);
