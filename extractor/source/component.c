// Reads each table from its tokens: HW_COMPONENT ( Type , ENTRY ( name ) , ... )
#include "source/component.h"

#include <string.h>

typedef struct {
    const char *macro;
    PortKind kind;
    HwRegisterMode mode;
} PortEntry;

static const PortEntry port_entries[] = {
    {"HW_IN", PORT_REGISTER_IN, HW_REGISTER_PLAIN},
    {"HW_OUT", PORT_REGISTER_OUT, HW_REGISTER_PLAIN},
    {"HW_INOUT", PORT_REGISTER_OUT, HW_REGISTER_INOUT},
    {"HW_W1C", PORT_REGISTER_OUT, HW_REGISTER_W1C},
    {"HW_W1S", PORT_REGISTER_OUT, HW_REGISTER_W1S},
    {"HW_WIRE_IN", PORT_REGISTER_IN, HW_REGISTER_WIRE},
    {"HW_WIRE_OUT", PORT_REGISTER_OUT, HW_REGISTER_WIRE},
    {"HW_STREAM_IN", PORT_STREAM_IN, HW_REGISTER_PLAIN},
    {"HW_STREAM_OUT", PORT_STREAM_OUT, HW_REGISTER_PLAIN},
    {"HW_MASTER_PORT", PORT_MASTER, HW_REGISTER_PLAIN},
};

static void component_free(void *data)
{
    Component *component = data;
    g_free(component->name);
    g_array_unref(component->entries);
    g_free(component);
}

char *hardware_name(const char *name)
{
    GString *result = g_string_new(NULL);
    for (const char *c = name; *c; c++) {
        if (c > name && g_ascii_isupper(*c) && c[-1] != '_' &&
            (g_ascii_islower(c[-1]) || g_ascii_islower(c[1])))
            g_string_append_c(result, '_');
        g_string_append_c(result, g_ascii_tolower(*c));
    }
    return g_string_free(result, false);
}

const TableEntry *component_entry(const Component *component, const char *field)
{
    for (unsigned i = 0; i < component->entries->len; i++) {
        const TableEntry *entry = &g_array_index(component->entries, TableEntry, i);
        if (entry->field->name == field)
            return entry;
    }
    return NULL;
}

static Symbol *find_field(const Component *component, const char *name)
{
    g_autoptr(GArray) fields = type_fields(component->record);
    for (unsigned i = 1; i < fields->len; i++) {
        Symbol *field = field_symbol(component->type->unit, g_array_index(fields, CXCursor, i));
        if (field && field->name == name)
            return field;
    }
    return NULL;
}

static bool is_stream(const Symbol *field)
{
    return type_stream_word(clang_getCursorType(field->cursor)).kind != CXType_Invalid;
}

static bool is_master(const Symbol *field)
{
    return type_master_word(clang_getCursorType(field->cursor)).kind != CXType_Invalid;
}

static void check_master(const Symbol *field, Diags *diags)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(field->cursor));
    long long bytes = clang_Type_getSizeOf(type_master_word(type));
    if (type_is_array(type_pointee(type)))
        diag_hint(diag_error(diags, "port-type", symbol_pos(field),
                             "'%s' is an array of master ports", field->name),
                  "give each master a field of its own");
    else if (bytes < 1 || bytes > HWKIT_MAX_WORD_BYTES || bytes & (bytes - 1))
        diag_hint(diag_error(diags, "port-type", symbol_pos(field),
                             "the words of '%s' have %lld bytes", field->name, bytes),
                  "a bus has 1, 2, 4, 8, 16, 32 or 64; hw_burst_read and hw_burst_write move "
                  "elements of any size over it");
}

static void read_port(Component *component, const PortEntry *form, const char *name, SourcePos pos,
                      Diags *diags)
{
    PortKind kind = form->kind;
    TableEntry entry = {kind, find_field(component, name), pos, form->mode};
    bool wants_stream = kind == PORT_STREAM_IN || kind == PORT_STREAM_OUT;
    if (!entry.field) {
        diag_hint(diag_error(diags, "component-table", pos, "'%s' has no field '%s'",
                             component->type->name, name),
                  "an entry names a whole field of the struct itself");
        return;
    }
    if (component_entry(component, name))
        diag_hint(diag_error(diags, "component-table", pos, "'%s' is listed twice", name),
                  "use one field for the input and another for the output");
    else if (entry.field->is_marked)
        diag_hint(diag_error(diags, "component-table", pos,
                             "'%s' is simulation-only, so it cannot be a port", name),
                  "remove the entry, or the field's SIM_ONLY");
    else if ((kind == PORT_MASTER) != is_master(entry.field))
        diag_hint(diag_error(diags, "component-table", pos, "'%s' is %s master port", name,
                             kind == PORT_MASTER ? "not a" : "a"),
                  "list HW_MASTER fields, and no others, with HW_MASTER_PORT");
    else if (kind == PORT_MASTER)
        check_master(entry.field, diags);
    else if (wants_stream != is_stream(entry.field))
        diag_hint(diag_error(diags, "component-table", pos, "'%s' is %s stream", name,
                             wants_stream ? "not a" : "a"),
                  "list HW_STREAM fields with HW_STREAM_IN or HW_STREAM_OUT, and others with "
                  "HW_IN or HW_OUT");
    g_array_append_val(component->entries, entry);
}

static void read_kernel(Component *component, const char *name, SourcePos pos, Diags *diags)
{
    Symbol *function = g_hash_table_lookup(component->type->unit->names, name);
    CXType type = clang_getCursorType(function ? function->cursor : clang_getNullCursor());
    if (component->function)
        diag_hint(diag_error(diags, "component-table", pos, "'%s' has more than one kernel",
                             component->type->name),
                  "give exactly one HW_ON_START or HW_FREE_RUNNING");
    else if (!function || function->kind != SYMBOL_FUNCTION || !function->linked->definition)
        diag_hint(diag_error(diags, "undefined", pos, "the kernel '%s' is not defined", name),
                  "add the file that defines it to the command line");
    else if (clang_getNumArgTypes(type) != 1 ||
             clang_getCanonicalType(clang_getResultType(type)).kind != CXType_Void ||
             !clang_equalTypes(type_pointee(clang_getArgType(type, 0)), component->record))
        diag_hint(
            diag_error(diags, "component-table", pos, "the kernel '%s' has the wrong type", name),
            "declare it as `void %s(%s *self)`", name, component->type->name);
    else
        component->function = function->linked;
}

static void read_reset(Component *component, const char *name, SourcePos pos, Diags *diags)
{
    Symbol *object = g_hash_table_lookup(component->type->unit->names, name);
    const Node *definition =
        object && object->kind == SYMBOL_VARIABLE ? object->linked->definition : NULL;
    if (component->reset)
        diag_hint(diag_error(diags, "component-table", pos, "'%s' has more than one HW_RESET",
                             component->type->name),
                  "give all reset values in one object");
    else if (!definition || !type_is_const(definition->type) ||
             !clang_equalTypes(
                 type_unqualified(clang_getCanonicalType(clang_getCursorType(object->cursor))),
                 component->record))
        diag_hint(diag_error(diags, "component-table", pos, "'%s' is not a constant %s", name,
                             component->type->name),
                  "define it as `static const %s %s = {.field = value};`", component->type->name,
                  name);
    else
        component->reset = object->linked;
}

static bool is_kernel_entry(const Unit *unit, unsigned at)
{
    return is_one_of(unit_token(unit, at)->text, "HW_ON_START HW_FREE_RUNNING");
}

static void read_entry(Component *component, unsigned at, Diags *diags)
{
    const Unit *unit = component->type->unit;
    SourcePos pos = token_pos(unit, at);
    if (token_is(unit, at + 1, "(") && unit_token(unit, at + 1)->partner == at + 3) {
        const char *name = unit_token(unit, at + 2)->text;
        if (is_kernel_entry(unit, at)) {
            component->kind =
                token_is(unit, at, "HW_ON_START") ? KERNEL_LAUNCHED : KERNEL_FREE_RUNNING;
            read_kernel(component, name, pos, diags);
            return;
        }
        if (token_is(unit, at, "HW_RESET")) {
            read_reset(component, name, pos, diags);
            return;
        }
        for (size_t i = 0; i < G_N_ELEMENTS(port_entries); i++) {
            if (token_is(unit, at, port_entries[i].macro)) {
                read_port(component, &port_entries[i], name, pos, diags);
                return;
            }
        }
    }
    diag_hint(diag_error(diags, "component-table", pos, "this is not a table entry"),
              "an entry is a macro such as HW_ON_START, HW_IN or HW_STREAM_OUT, with one name; "
              "<hwkit/hw_component.h> lists them");
}

static void check_streams_listed(const Component *component, Diags *diags)
{
    g_autoptr(GArray) fields = type_fields(component->record);
    for (unsigned i = 1; i < fields->len; i++) {
        Symbol *field = field_symbol(component->type->unit, g_array_index(fields, CXCursor, i));
        if (field && is_stream(field) && !component_entry(component, field->name))
            diag_hint(diag_error(diags, "component-table", symbol_pos(field),
                                 "the stream '%s' is not in the table", field->name),
                      "add HW_STREAM_IN(%s) or HW_STREAM_OUT(%s)", field->name, field->name);
        if (field && is_master(field) && !component_entry(component, field->name))
            diag_hint(diag_error(diags, "component-table", symbol_pos(field),
                                 "the master port '%s' is not in the table", field->name),
                      "add HW_MASTER_PORT(%s)", field->name);
    }
}

static void read_table(Component *component, const Unit *unit, unsigned open, Diags *diags)
{
    const char *name = unit_token(unit, open + 1)->text;
    component->type = g_hash_table_lookup(unit->names, name);
    if (component->type && component->type->kind == SYMBOL_TYPEDEF)
        component->record = clang_getCanonicalType(clang_getCursorType(component->type->cursor));
    if (!type_is_component(component->record)) {
        diag_hint(diag_error(diags, "component-table", component->pos,
                             "'%s' is not a component's type", name),
                  "name a typedef of a struct whose first member is `HwComponent base`");
        return;
    }
    bool has_kernel = false;
    for (unsigned at = open + 1; at < unit_token(unit, open)->partner; at = token_skip(unit, at)) {
        if (token_is(unit, at, ",") && !token_is(unit, at + 1, ")")) {
            has_kernel |= is_kernel_entry(unit, at + 1);
            read_entry(component, at + 1, diags);
        }
    }
    if (!has_kernel)
        diag_hint(diag_error(diags, "component-table", component->pos, "'%s' has no kernel", name),
                  "give exactly one HW_ON_START or HW_FREE_RUNNING");
    check_streams_listed(component, diags);
}

// A component goes by its type, its hardware's name or its kernel's.
static bool is_selected(const Unit *unit, unsigned open, const char *name, const char *top)
{
    if (!top || g_str_equal(top, name) || token_is(unit, open + 1, top))
        return true;
    for (unsigned at = open; at + 2 < unit_token(unit, open)->partner; at++)
        if (is_kernel_entry(unit, at) && token_is(unit, at + 2, top))
            return true;
    return false;
}

static void add_component(GPtrArray *components, const Unit *unit, unsigned open, const char *top,
                          Diags *diags)
{
    g_autofree char *name = hardware_name(unit_token(unit, open + 1)->text);
    SourcePos pos = token_pos(unit, open - 1);
    if (!is_selected(unit, open, name, top))
        return;
    FOR_EACH (Component, other, components) {
        if (!g_str_equal(other->name, name))
            continue;
        Diag *diag =
            diag_error(diags, "component-table", pos, "a second component is named '%s'", name);
        diag_note(diag, other->pos, "the first is here");
        diag_hint(diag, "rename one type, or move a table out of a header into one source file");
        return;
    }
    Component *component = g_new(Component, 1);
    *component = (Component){.name = g_steal_pointer(&name),
                             .pos = pos,
                             .entries = g_array_new(false, false, sizeof(TableEntry))};
    read_table(component, unit, open, diags);
    g_ptr_array_add(components, component);
}

GPtrArray *components_find(const Program *program, const char *top, GHashTable *members)
{
    GPtrArray *components = g_ptr_array_new_with_free_func(component_free);
    FOR_EACH (Unit, unit, program->units)
        for (unsigned i = 1; i + 2 < unit->tokens->len; i++)
            if (token_is(unit, i, "HW_COMPONENT") && token_is(unit, i + 1, "("))
                add_component(components, unit, i + 1,
                              g_hash_table_contains(members, unit_token(unit, i + 2)->text) ? NULL
                                                                                            : top,
                              program->diags);
    return components;
}
