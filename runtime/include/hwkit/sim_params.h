// Typed parameters, and the dump of a run's configuration.
//
// A parameter is a member of an object's struct that its SimObjOps lists:
//
//     static const SimParam cache_params[] = {
//         SIM_PARAM(Cache, ways, "Lines in a set", .initial = "4", .min = 1, .max = 16),
//         SIM_PARAM_TIME(Cache, latency, "Of a hit", .initial = "2 ns"),
//         SIM_PARAM_OBJECT(Cache, next, "Where misses go", .required = true),
//         {0},
//     };
//     Cache *l1 = SIM_OBJ_NEW_WITH(Cache, sim, "cpu.l1", &cache_ops, .ways = 8, .next = l2);
//
// It has its initial value once the object is made, and may be assigned until the run begins. Just
// before `init`, HWKIT_PARAMS is applied, and a value out of range fails the run with status 2.
#pragma once

#include <hwkit/sim_object.h>

typedef enum {
    SIM_PARAM_KIND_BOOL,
    SIM_PARAM_KIND_SIGNED,
    SIM_PARAM_KIND_UNSIGNED,
    SIM_PARAM_KIND_REAL,
    SIM_PARAM_KIND_TEXT,
    SIM_PARAM_KIND_TIME,
    SIM_PARAM_KIND_OBJECT,
} SimParamKind;

struct SimParam {
    const char *member; // the parameter's name follows its last dot
    SimParamKind kind;
    size_t offset, size;
    const char *description;
    const char *initial; // as for sim_param_set; NULL leaves the member as it is
    double min, max;     // of a number or a time; a `max` of 0 is none, and so are two zeros
    bool required;       // it may not be left 0 or NULL
};

// A member that is a bool, an integer, a float, a double or a `const char *`. After the description
// come any further fields of SimParam.
#define SIM_PARAM(Type, member, ...) \
    SIM_PARAM_(Type, member, SIM_PARAM_KIND_OF_(((Type *)0)->member), __VA_ARGS__)
// A SimTime.
#define SIM_PARAM_TIME(Type, member, ...)                                                 \
    SIM_PARAM_(Type, member, _Generic(((Type *)0)->member, SimTime: SIM_PARAM_KIND_TIME), \
               __VA_ARGS__)
// A pointer to a SimObj, or to a struct that begins with one.
#define SIM_PARAM_OBJECT(Type, member, ...) \
    SIM_PARAM_(Type, member, SIM_PARAM_KIND_OBJECT + 0 * sizeof *((Type *)0)->member, __VA_ARGS__)

// SIM_OBJ_NEW, then up to 12 assignments of the form `.member = value`.
#define SIM_OBJ_NEW_WITH(Type, sim, name, ops, ...)                       \
    __extension__({                                                       \
        Type *sim_made_ = SIM_OBJ_NEW(Type, sim, name, ops);              \
        if (sim_made_) {                                                  \
            SIM_ASSIGN_(*sim_made_, __VA_ARGS__, , , , , , , , , , , , ); \
        }                                                                 \
        sim_made_;                                                        \
    })

// Sets a parameter from text: "true", "-3", "0x40", "32 KiB" or "32K", "0.5", "2.5 ns", or an
// object's name.
// A value that does not fit, or an object that has had its `init`, fails the run and gives false.
bool sim_param_set(SimObj *obj, const char *name, const char *value);

// ---- The configuration ----

// Writes each object's name, type, place in the hierarchy, parameters and probe points: as JSON if
// the path ends in ".json", and otherwise in the layout of gem5's config.ini. "-" is sim_log. It
// calls sim_instantiate first. False if that or the writing failed the run.
bool sim_config_dump(Simulation *sim, const char *path);

// For a `describe` hook, which adds what is not a parameter.
void sim_config_number(SimConfig *config, const char *name, uint64_t value);
void sim_config_real(SimConfig *config, const char *name, double value);
void sim_config_text(SimConfig *config, const char *name, const char *text);

// ---- What the macros expand to ----

#define SIM_PARAM_(Type, field, its_kind, ...)       \
    {.member = #field,                               \
     .kind = its_kind,                               \
     .offset = offsetof(Type, field),                \
     .size = sizeof(__typeof__(((Type *)0)->field)), \
     .description = __VA_ARGS__}
#define SIM_PARAM_KIND_OF_(x)                        \
    _Generic(x,                                      \
        bool: SIM_PARAM_KIND_BOOL,                   \
        signed char: SIM_PARAM_KIND_SIGNED,          \
        short: SIM_PARAM_KIND_SIGNED,                \
        int: SIM_PARAM_KIND_SIGNED,                  \
        long: SIM_PARAM_KIND_SIGNED,                 \
        long long: SIM_PARAM_KIND_SIGNED,            \
        unsigned char: SIM_PARAM_KIND_UNSIGNED,      \
        unsigned short: SIM_PARAM_KIND_UNSIGNED,     \
        unsigned: SIM_PARAM_KIND_UNSIGNED,           \
        unsigned long: SIM_PARAM_KIND_UNSIGNED,      \
        unsigned long long: SIM_PARAM_KIND_UNSIGNED, \
        float: SIM_PARAM_KIND_REAL,                  \
        double: SIM_PARAM_KIND_REAL,                 \
        const char *: SIM_PARAM_KIND_TEXT)
#define SIM_ASSIGN_(it, a, b, c, d, e, f, g, h, i, j, k, l, more, ...)                        \
    _Static_assert(sizeof #more == 1, "SIM_OBJ_NEW_WITH takes at most 12 assignments");       \
    (void)((it)a), (void)((it)b), (void)((it)c), (void)((it)d), (void)((it)e), (void)((it)f), \
        (void)((it)g), (void)((it)h), (void)((it)i), (void)((it)j), (void)((it)k), (void)((it)l)
