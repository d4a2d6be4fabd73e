// Typed parameters: reading them from text, checking them and describing them.
#include "run.h"
#include "setting_text.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Wide enough for every signed and unsigned member.
typedef __int128_t Integer;

static const char *param_name(const SimParam *param)
{
    const char *dot = strrchr(param->member, '.');
    return dot ? dot + 1 : param->member;
}

static const SimParam *first_param(const SimObj *obj)
{
    static const SimParam none[1];
    return obj->ops->params ? obj->ops->params : none;
}

static const SimParam *find_param(const SimObj *obj, const char *name)
{
    for (const SimParam *param = first_param(obj); param->member; param++)
        if (strcmp(param_name(param), name) == 0)
            return param;
    return NULL;
}

// ---- Members, which are little-endian on every host that we run on ----

static Integer integer_in(const SimObj *obj, const SimParam *param)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)obj + param->offset, param->size);
    bool is_negative = param->kind == SIM_PARAM_KIND_SIGNED && bits >> (8 * param->size - 1);
    return (Integer)bits - ((Integer)is_negative << 8 * param->size);
}

static double number_in(const SimObj *obj, const SimParam *param)
{
    const void *place = (const char *)obj + param->offset;
    if (param->kind != SIM_PARAM_KIND_REAL)
        return (double)integer_in(obj, param);
    return param->size == sizeof(float) ? *(const float *)place : *(const double *)place;
}

static const void *pointer_in(const SimObj *obj, const SimParam *param)
{
    const void *pointer;
    memcpy(&pointer, (const char *)obj + param->offset, sizeof pointer);
    return pointer;
}

// ---- Text ----

static bool read_bool(const char *text, bool *value)
{
    *value = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *value || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

static bool read_integer(const char *text, const SimParam *param, void *place)
{
    bool is_negative = *text == '-';
    uint64_t magnitude;
    if (!setting_parse_size(text + is_negative, &magnitude))
        return false;
    Integer value = is_negative ? -(Integer)magnitude : magnitude;
    Integer count = (Integer)1 << 8 * param->size;
    Integer least = param->kind == SIM_PARAM_KIND_SIGNED ? -count / 2 : 0;
    if (value < least || value >= least + count)
        return false;
    memcpy(place, &value, param->size);
    return true;
}

static bool read_real(const char *text, const SimParam *param, void *place)
{
    char *end;
    locale_t before = uselocale(sim__file_locale());
    double value = strtod(text, &end);
    uselocale(before);
    if (param->size == sizeof(float))
        value = *(float *)place = (float)value;
    else
        *(double *)place = value;
    return end != text && !*end && isfinite(value);
}

static bool keep_pointer(const void *pointer, void *place)
{
    memcpy(place, &pointer, sizeof pointer);
    return pointer;
}

// Gives what the text should have been, or NULL.
static const char *assign(SimObj *obj, const SimParam *param, const char *text)
{
    void *place = (char *)obj + param->offset;
    switch (param->kind) {
    case SIM_PARAM_KIND_BOOL: return read_bool(text, place) ? NULL : "true or false";
    case SIM_PARAM_KIND_SIGNED:
    case SIM_PARAM_KIND_UNSIGNED:
        return read_integer(text, param, place) ? NULL : "a whole number that its type can hold";
    case SIM_PARAM_KIND_REAL: return read_real(text, param, place) ? NULL : "a finite number";
    case SIM_PARAM_KIND_TEXT:
        return keep_pointer(sim_format(obj->sim, "%s", text), place) ? NULL : "a shorter text";
    case SIM_PARAM_KIND_TIME: return sim_time_parse(text, place) ? NULL : "a time such as 2.5ns";
    case SIM_PARAM_KIND_OBJECT: {
        // Only the table's author knows which structs the pointer may be taken for.
        const SimObj *now = pointer_in(obj, param), *named = sim_obj_find(obj->sim, text);
        if (now && named && now->ops != named->ops)
            return "an object of the same type as the one that it replaces";
        return keep_pointer(named, place) ? NULL : "the name of an object";
    }
    }
    return NULL;
}

static bool set(SimObj *obj, const SimParam *param, const char *text)
{
    const char *wanted = assign(obj, param, text);
    if (wanted)
        sim_fail_at(obj->sim, STATUS_BAD_USAGE, NULL, "parameter %s.%s takes %s, not '%s'",
                    obj->name, param_name(param), wanted, text);
    return !wanted;
}

static void refuse_unknown(const SimObj *obj, const char *name)
{
    sim_fail_at(obj->sim, STATUS_BAD_USAGE, NULL, "'%s' has no parameter '%s'", obj->name, name);
    for (const SimParam *param = first_param(obj); param->member; param++)
        fprintf(obj->sim->log, "  it has %s: %s\n", param_name(param),
                param->description ? param->description : "");
}

bool sim_param_set(SimObj *obj, const char *name, const char *value)
{
    const SimParam *param = find_param(obj, name);
    if (!param)
        refuse_unknown(obj, name);
    else if (obj->engine->is_settled)
        sim_fail_at(obj->sim, STATUS_BAD_USAGE, NULL,
                    "parameter %s.%s cannot be set after the object's init", obj->name, name);
    else
        return set(obj, param, value);
    return false;
}

// ---- The lifecycle ----

void sim__params_set_initial(SimObj *obj)
{
    for (const SimParam *param = first_param(obj); param->member; param++)
        if (param->initial)
            set(obj, param, param->initial);
}

static void check_range(const SimObj *obj, const SimParam *param)
{
    double value = number_in(obj, param);
    const char *name = param_name(param);
    const char *unit = param->kind == SIM_PARAM_KIND_TIME ? " ps" : "";
    bool too_low = (param->min != 0 || param->max != 0) && !(value >= param->min);
    if (param->required && value == 0)
        sim_fail_at(obj->sim, STATUS_BAD_USAGE, NULL, "parameter %s.%s needs a value", obj->name,
                    name);
    else if (too_low || (param->max != 0 && value > param->max))
        sim_fail_at(obj->sim, STATUS_BAD_USAGE, NULL,
                    "parameter %s.%s is %.15g%s, and must be at %s %.15g%s", obj->name, name, value,
                    unit, too_low ? "least" : "most", too_low ? param->min : param->max, unit);
}

void sim__params_settle(SimObj *obj)
{
    for (Override *item = obj->sim->overrides; item; item = item->next)
        if (strcmp(item->object, obj->name) == 0)
            sim_param_set(obj, item->name, item->value);
    obj->engine->is_settled = true;
    for (const SimParam *param = first_param(obj); param->member; param++)
        check_range(obj, param);
}

void sim__params_check_overrides(Simulation *sim)
{
    for (const Override *item = sim->overrides; item; item = item->next)
        if (!sim_obj_find(sim, item->object))
            sim_fail_at(sim, STATUS_BAD_USAGE, NULL,
                        "cannot set %s.%s: no object is named '%s' when the run begins",
                        item->object, item->name, item->object);
}

void sim__params_describe(const SimObj *obj, SimConfig *config)
{
    for (const SimParam *param = first_param(obj); param->member; param++) {
        const char *name = param_name(param);
        char text[24];
        switch (param->kind) {
        case SIM_PARAM_KIND_BOOL:
            sim__config_literal(config, name, integer_in(obj, param) ? "true" : "false");
            break;
        case SIM_PARAM_KIND_SIGNED:
            snprintf(text, sizeof text, "%" PRId64, (int64_t)integer_in(obj, param));
            sim__config_literal(config, name, text);
            break;
        case SIM_PARAM_KIND_UNSIGNED:
        case SIM_PARAM_KIND_TIME:
            sim_config_number(config, name, (uint64_t)integer_in(obj, param));
            break;
        case SIM_PARAM_KIND_REAL: sim_config_real(config, name, number_in(obj, param)); break;
        case SIM_PARAM_KIND_TEXT: sim_config_text(config, name, pointer_in(obj, param)); break;
        case SIM_PARAM_KIND_OBJECT: {
            const SimObj *other = pointer_in(obj, param);
            sim_config_text(config, name, other ? other->name : NULL);
            break;
        }
        }
    }
}
