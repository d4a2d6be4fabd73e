// How the macros that save a user's memory say what type it has, so that a checkpoint is not
// restored into other fields. Nothing here is for direct use.
//
// C can name a number's type, but cannot list a struct's fields. The compiler's debug information
// does, and has them under a variable that is declared for the purpose.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *number; // such as "int32", for a number or an array of them; otherwise NULL
    const void *probe;  // a variable that is a pointer to the type
} SimType;

// The type that `pointer` points to. It is not evaluated.
#define SIM_TYPE_AT_(pointer)                  \
    __extension__({                            \
        SIM_DECLARE_TYPE_(sim_type_, pointer); \
        &sim_type_;                            \
    })

// With an initializer, the debug information would give the probe a value and no address.
#define SIM_DECLARE_TYPE_(name, pointer)                      \
    static __typeof__((void)0, (pointer)) const name##probe_; \
    static const SimType name = {SIM_NUMBER_AT_(pointer), (const void *)&name##probe_}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type
#define SIM_NUMBER_(T, name) T * : name, const T * : name, T(*)[] : name
#define SIM_INTEGERS_(T, bits) \
    SIM_NUMBER_(signed T, "int" #bits), SIM_NUMBER_(unsigned T, "uint" #bits)
#define SIM_NUMBER_AT_(pointer)         \
    _Generic((pointer),                 \
        SIM_NUMBER_(bool, "bool8"),     \
        SIM_NUMBER_(char, "int8"),      \
        SIM_INTEGERS_(char, 8),         \
        SIM_INTEGERS_(short, 16),       \
        SIM_INTEGERS_(int, 32),         \
        SIM_INTEGERS_(long, 64),        \
        SIM_INTEGERS_(long long, 64),   \
        SIM_NUMBER_(float, "float32"),  \
        SIM_NUMBER_(double, "float64"), \
        default: (const char *)0)

// A store is made without a type, so each put and get lists its own in a section of the program.
typedef struct {
    const char *store; // as the call spells it
    const SimType *type;
} SimStoreUse;

#define SIM_STORE_USE_(store, item)                                                            \
    __extension__({                                                                            \
        SIM_DECLARE_TYPE_(sim_item_, item);                                                    \
        static const SimStoreUse sim_use_ __attribute__((                                      \
            section("sim_store_uses"), used, aligned(sizeof(void *)))) = {#store, &sim_item_}; \
        (void)0;                                                                               \
    })
