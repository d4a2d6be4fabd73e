#include "source/describe.h"

#include "base/texts.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REGISTER_BYTES = 256 };

static char *spell(CXType type, const char *example)
{
    const char *spelling = type_spelling(type_unqualified(type));
    if (!strstr(spelling, "(unnamed") && !strstr(spelling, "(anonymous"))
        return g_strdup(spelling);
    return g_strdup_printf("__typeof__(%s)", example);
}

static void describe_members(Kernel *kernel, Type *result, CXType record, const char *example)
{
    result->kind =
        clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT;
    result->members = g_array_new(false, false, sizeof(TypeMember));
    g_autoptr(GArray) fields = type_fields(record);
    for (unsigned i = 0; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        const char *name = intern_cx(clang_getCursorSpelling(field));
        bool is_named = *name && !strchr(name, ' ');
        bool is_bitfield = clang_Cursor_isBitField(field);
        if (is_bitfield && !is_named)
            continue;
        g_autofree char *access = g_strconcat(example, is_named ? "." : NULL, name, NULL);
        TypeMember member = {
            .name = g_strdup(is_named ? name : ""),
            .bit_offset = clang_Cursor_getOffsetOfField(field),
            .bit_width = is_bitfield ? clang_getFieldDeclBitWidth(field) : 0,
            .type = describe_type(kernel, clang_getCursorType(field), access),
        };
        g_array_append_val(result->members, member);
    }
}

static void describe_integer(Type *result, CXType type)
{
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    const char *spelling = type_spelling(type);
    const char *width = strstr(spelling, "_BitInt("); // libclang has no kind for these
    result->kind = TYPE_INT;
    result->is_signed = type.kind != CXType_Char_U && !strstr(spelling, "unsigned");
    if (width)
        result->bits = strtoul(strchr(width, '(') + 1, NULL, 10);
}

const Type *describe_type(Kernel *kernel, CXType type, const char *example)
{
    CXType canonical = clang_getCanonicalType(type);
    Type *result = g_new0(Type, 1);
    g_ptr_array_add(kernel->types, result);
    // A typedef or a __typeof__ may be local, or name something that a macro has since hidden.
    result->spelling = spell(canonical, example);
    result->size = MAX(clang_Type_getSizeOf(canonical), 0);
    result->align = MAX(clang_Type_getAlignOf(type), 1);
    if (type_is_array(canonical)) {
        g_autofree char *element = g_strconcat(example, "[0]", NULL);
        result->kind = TYPE_ARRAY;
        result->count = MAX(clang_getArraySize(canonical), 0);
        result->element = describe_type(kernel, clang_getArrayElementType(canonical), element);
        return result;
    }
    if (canonical.kind == CXType_Record) {
        describe_members(kernel, result, canonical, example);
        return result;
    }
    result->bits = canonical.kind == CXType_Bool ? 1 : 8 * result->size;
    switch (canonical.kind) {
    case CXType_Bool: result->kind = TYPE_BOOL; break;
    case CXType_Pointer: result->kind = TYPE_POINTER; break;
    case CXType_Float:
    case CXType_Double: result->kind = TYPE_FLOAT; break;
    default: describe_integer(result, canonical);
    }
    return result;
}

static const Type *describe_byte(Kernel *kernel)
{
    Type *byte = g_new(Type, 1);
    *byte = (Type){TYPE_INT, g_strdup("unsigned char"), .size = 1, .align = 1, .bits = 8};
    g_ptr_array_add(kernel->types, byte);
    return byte;
}

static Port *add_port(Kernel *kernel, PortKind kind, const char *name, SourcePos pos)
{
    Port *port = g_new(Port, 1);
    *port = (Port){.kind = kind, .name = g_strdup(name), .pos = pos};
    g_ptr_array_add(kernel->ports, port);
    return port;
}

// `declared` is a pointer or an array. Rows whose length is not constant are flattened.
static void describe_pointee(Kernel *kernel, Port *port, CXType declared, const char *example)
{
    CXType pointee = type_pointee(declared);
    port->count = MAX(clang_getArraySize(declared), 0);
    while (type_is_array(pointee) && clang_Type_getSizeOf(pointee) < 0) {
        pointee = type_pointee(pointee);
        port->count = 0;
    }
    // check_ports lets pointers through only in a parameter that is never used.
    bool is_opaque = pointee.kind == CXType_Void || clang_Type_getSizeOf(pointee) <= 0 ||
                     clang_getNumArgTypes(pointee) >= 0 || type_holds_pointer(pointee);
    port->type = is_opaque ? describe_byte(kernel) : describe_type(kernel, pointee, example);
}

static CXType type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

void describe_signature(const Symbol *top, CXCursor function, Kernel *kernel)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        const Symbol *original =
            field_symbol(top->unit, clang_Cursor_getArgument(top->definition->cursor, i));
        g_autofree char *numbered = g_strdup_printf("arg%d", i);
        bool is_named = original && original->kind == SYMBOL_PARAMETER;
        CXType type = type_of(parameter);
        bool is_pointer = type_is_pointer_like(type) || clang_getNumArgTypes(type) >= 0;
        Port *port = add_port(kernel, is_pointer ? PORT_POINTER : PORT_SCALAR,
                              is_named ? original->name : numbered,
                              is_named ? symbol_pos(original) : kernel->pos);
        if (is_pointer)
            describe_pointee(kernel, port, type, port->name);
        else
            port->type = describe_type(kernel, type, port->name);
    }
    CXType result = clang_getCanonicalType(clang_getCursorResultType(function));
    if (result.kind != CXType_Void)
        add_port(kernel, PORT_RETURN, "return", kernel->pos)->type =
            describe_type(kernel, result, "0");
}

static void describe_function(const Slice *slice, Kernel *kernel, GHashTable *defined)
{
    CXCursor function = *(CXCursor *)g_hash_table_lookup(defined, slice_name(slice, slice->top));
    describe_signature(slice->top, function, kernel);
    FOR_EACH (Symbol, global, slice->shared) {
        const char *name = slice_name(slice, global);
        CXType type = type_of(*(CXCursor *)g_hash_table_lookup(defined, name));
        bool is_pointer = type.kind == CXType_Pointer;
        Port *port = add_port(kernel, is_pointer ? PORT_GLOBAL_POINTER : PORT_GLOBAL, global->name,
                              symbol_pos(global));
        g_autofree char *pointee = g_strconcat(name, "[0]", NULL);
        port->c_name = g_strdup(name);
        if (is_pointer)
            describe_pointee(kernel, port, type, pointee);
        else
            port->type = describe_type(kernel, type, name);
    }
}

static void describe_field(Kernel *kernel, Port *port, CXCursor field)
{
    CXType type = type_of(field);
    g_autofree char *example = g_strdup_printf("((%s *)0)->%s", kernel->type_name, port->name);
    port->field_offset = clang_Cursor_getOffsetOfField(field) / 8;
    port->field_size = MAX(clang_Type_getSizeOf(type), 0);
    if (port->kind == PORT_STREAM_IN || port->kind == PORT_STREAM_OUT) {
        port->type = describe_type(kernel, type_stream_word(type), example);
        if (type_is_array(type_pointee(type)))
            port->count = port->field_size / clang_Type_getSizeOf(type_element(type));
        return;
    }
    if (port->kind == PORT_MASTER) {
        port->type = describe_type(kernel, type_master_word(type), example);
        return;
    }
    port->type = describe_type(kernel, type, example);
    if (port->kind != PORT_STATE && type_is_array(type) && port->field_size > MAX_REGISTER_BYTES) {
        port->kind = port->kind == PORT_REGISTER_IN ? PORT_WINDOW_IN : PORT_WINDOW_OUT;
        if (port->mode == HW_REGISTER_INOUT) // both sides may read and write any window
            port->mode = HW_REGISTER_PLAIN;
    }
}

static SourcePos extracted_pos(const Kernel *kernel, CXSourceLocation location)
{
    unsigned line = 0;
    unsigned column = 0;
    CXFile file = NULL;
    clang_getExpansionLocation(location, &file, &line, &column, NULL);
    bool is_ours = file && g_str_has_suffix(intern_cx(clang_getFileName(file)), ".c");
    return kernel_origin(kernel, is_ours ? line : 0, column);
}

// Neighbouring bitfields share bytes, so they are one piece of state, named after the first.
static void describe_bitfield(Kernel *kernel, const char *name, CXCursor field, SourcePos pos)
{
    uint64_t first_bit = clang_Cursor_getOffsetOfField(field);
    uint64_t end = (first_bit + clang_getFieldDeclBitWidth(field) + 7) / 8;
    Port *port = kernel->ports->len ? kernel->ports->pdata[kernel->ports->len - 1] : NULL;
    if (!port || port->kind != PORT_STATE ||
        !g_str_equal(port->type->spelling, "unsigned char[]")) {
        port = add_port(kernel, PORT_STATE, name, pos);
        port->field_offset = first_bit / 8;
        Type *bytes = g_new(Type, 1);
        *bytes = (Type){TYPE_ARRAY, g_strdup("unsigned char[]"), .align = 1,
                        .element = describe_byte(kernel)};
        g_ptr_array_add(kernel->types, bytes);
        port->type = bytes;
    }
    Type *bytes = (Type *)port->type;
    bytes->size = bytes->count = port->field_size = end - port->field_offset;
}

static void add_entries(const Component *component, Kernel *kernel)
{
    for (unsigned i = 0; i < component->entries->len; i++) {
        const TableEntry *entry = &g_array_index(component->entries, TableEntry, i);
        add_port(kernel, entry->kind, entry->field->name, symbol_pos(entry->field))->mode =
            entry->mode;
    }
}

static void add_channels(const Component *component, Kernel *kernel)
{
    for (unsigned i = 0; i < component->entries->len; i++)
        if (((Port *)kernel->ports->pdata[i])->kind == PORT_MASTER)
            kernel_add_channels(kernel, kernel->ports->pdata[i]);
}

void describe_table(const Component *component, Kernel *kernel)
{
    add_entries(component, kernel);
    for (unsigned i = 0; i < component->entries->len; i++)
        describe_field(kernel, kernel->ports->pdata[i],
                       g_array_index(component->entries, TableEntry, i).field->cursor);
    add_channels(component, kernel);
}

static bool is_same_field(CXCursor a, CXCursor b)
{
    const char *first = intern_cx(clang_getCursorSpelling(a));
    const char *second = intern_cx(clang_getCursorSpelling(b));
    bool are_anonymous = (!*first || strchr(first, ' ')) && (!*second || strchr(second, ' '));
    return (first == second || are_anonymous) &&
           clang_Cursor_isBitField(a) == clang_Cursor_isBitField(b);
}

// The user's struct also has its SIM_ONLY fields. Both lists are in the same order.
static void find_native_places(Kernel *kernel, const GArray *fields, CXType record)
{
    g_autoptr(GArray) natives = type_fields(record);
    unsigned next = 1;
    for (unsigned i = 1; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        while (next < natives->len && !is_same_field(field, g_array_index(natives, CXCursor, next)))
            next++;
        if (next == natives->len)
            return;
        CXCursor native = g_array_index(natives, CXCursor, next++);
        uint64_t bit = clang_Cursor_getOffsetOfField(field);
        uint64_t native_bit = clang_Cursor_getOffsetOfField(native);
        bool has_same_size = clang_Type_getSizeOf(clang_getCursorType(field)) ==
                             clang_Type_getSizeOf(clang_getCursorType(native));
        FOR_EACH (Port, port, kernel->ports) {
            uint64_t within = bit - 8 * port->field_offset;
            if (within >= 8 * port->field_size)
                continue;
            if (within < 8 && !port->native_offset) {
                port->native_offset = native_bit / 8;
                port->is_native = true;
            }
            port->is_native &= has_same_size && native_bit == 8 * port->native_offset + within;
        }
    }
}

static void describe_component(const Slice *slice, Kernel *kernel, GHashTable *defined)
{
    const Component *component = slice->component;
    CXCursor function = *(CXCursor *)g_hash_table_lookup(defined, slice_name(slice, slice->top));
    g_autoptr(GArray) fields =
        type_fields(type_pointee(type_of(clang_Cursor_getArgument(function, 0))));
    add_entries(component, kernel);
    for (unsigned i = 1; i < fields->len; i++) {
        CXCursor field = g_array_index(fields, CXCursor, i);
        const char *name = intern_cx(clang_getCursorSpelling(field));
        const TableEntry *entry = component_entry(component, name);
        SourcePos pos = extracted_pos(kernel, clang_getCursorLocation(field));
        g_autofree char *numbered = g_strdup_printf("field%u", i);
        if (!*name || strchr(name, ' '))
            name = numbered;
        if (entry)
            describe_field(kernel,
                           kernel->ports->pdata[entry - (TableEntry *)component->entries->data],
                           field);
        else if (clang_Cursor_isBitField(field))
            describe_bitfield(kernel, name, field, pos);
        else
            describe_field(kernel, add_port(kernel, PORT_STATE, name, pos), field);
    }
    find_native_places(kernel, fields, component->record);
    add_channels(component, kernel);
}

static enum CXChildVisitResult collect_definition(CXCursor cursor, CXCursor parent,
                                                  CXClientData defined)
{
    (void)parent;
    bool is_wanted = cursor.kind == CXCursor_VarDecl ||
                     (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor));
    if (is_wanted)
        g_hash_table_insert(defined, (char *)intern_cx(clang_getCursorSpelling(cursor)),
                            g_memdup2(&cursor, sizeof cursor));
    return CXChildVisit_Continue;
}

// Each unit was valid alone, so these are misused streams, or units that disagree.
static bool report_errors(const Kernel *kernel, CXTranslationUnit parsed, Diags *diags)
{
    unsigned before = diags->error_count;
    for (unsigned i = 0; i < clang_getNumDiagnostics(parsed); i++) {
        CXDiagnostic found = clang_getDiagnostic(parsed, i);
        if (clang_getDiagnosticSeverity(found) >= CXDiagnostic_Error)
            diag_hint(diag_error(diags, "invalid-c",
                                 extracted_pos(kernel, clang_getDiagnosticLocation(found)), "%s",
                                 intern_cx(clang_getDiagnosticSpelling(found))),
                      "this is in the extracted C, where words must suit their streams, and all "
                      "files must agree on what they share");
        clang_disposeDiagnostic(found);
    }
    return diags->error_count == before;
}

// The model would use what the stack holds, and the hardware something else.
static void warn_of_uninitialized(const Kernel *kernel, CXTranslationUnit parsed, Diags *diags)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(parsed); i++) {
        CXDiagnostic found = clang_getDiagnostic(parsed, i);
        if (is_one_of(intern_cx(clang_getDiagnosticOption(found, NULL)),
                      "-Wuninitialized -Wsometimes-uninitialized"))
            diag_hint(diag_warning(diags, "uninitialized",
                                   extracted_pos(kernel, clang_getDiagnosticLocation(found)), "%s",
                                   intern_cx(clang_getDiagnosticSpelling(found))),
                      "give it a value; a local keeps none from one launch or firing to the next");
        clang_disposeDiagnostic(found);
    }
}

void describe_ports(const Slice *slice, Kernel *kernel)
{
    unsigned count = 1 + kernel->headers->len;
    g_autofree struct CXUnsavedFile *files = g_new(struct CXUnsavedFile, count);
    files[0] =
        (struct CXUnsavedFile){"/extracted/kernel.c", kernel->c_text, strlen(kernel->c_text)};
    for (unsigned i = 1; i < count; i++) {
        const KernelFile *header = kernel->headers->pdata[i - 1];
        g_autofree char *path = g_strconcat("/extracted/", header->name, NULL);
        files[i] = (struct CXUnsavedFile){intern(path), header->text, strlen(header->text)};
    }
    CXTranslationUnit parsed = parse_text(slice->program->index, files, count,
                                          (const char *const[]){"-Wuninitialized", NULL});
    if (report_errors(kernel, parsed, slice->program->diags)) {
        warn_of_uninitialized(kernel, parsed, slice->program->diags);
        g_autoptr(GHashTable) defined = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        clang_visitChildren(clang_getTranslationUnitCursor(parsed), collect_definition, defined);
        if (slice->component)
            describe_component(slice, kernel, defined);
        else
            describe_function(slice, kernel, defined);
    }
    clang_disposeTranslationUnit(parsed);
}
