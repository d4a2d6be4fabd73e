// The Vitis HLS top for a component. hls::stream needs C++ and much valid C is not C++, so there
// are two halves: <name>_top.cpp has the ports, and <name>_link.c includes the extracted C and
// holds the component's state. Only C's own scalars and plain bytes pass between them.
#include "emit/vendor_parts.h"

#include "base/each.h"
#include "emit/register_map.h"

#include <inttypes.h>

// ap_int's default limit on a width.
enum { AP_INT_DEFAULT_BITS = 1024 };

static const char HEADER_TYPES[] =
    "#include <ap_int.h>\n"
    "#include <hls_stream.h>\n"
    "#include <stdint.h>\n\n"
    "#ifndef HWKIT_BEAT\n"
    "#define HWKIT_BEAT\n"
    "// One transfer: `data` is the word as it lies in memory, and `last` is TLAST.\n"
    "#if __has_include(<ap_axi_sdata.h>)\n"
    "#include <ap_axi_sdata.h>\n"
    "template <int Bits> using HwkitBeat = ap_axiu<Bits, 0, 0, 0>;\n"
    "#else\n"
    "template <int Bits> struct HwkitBeat {\n"
    "    ap_uint<Bits> data;\n"
    "    ap_uint<Bits / 8> keep, strb;\n"
    "    ap_uint<1> last;\n"
    "};\n"
    "#endif\n"
    "#endif\n";

static const char CONVERSIONS[] =
    "template <int Bits> static void hwkit_to_bytes(const ap_uint<Bits> &value, uint8_t *bytes)\n"
    "{\n"
    "    for (int k = 0; k < Bits / 8; k++) {\n"
    "#pragma HLS unroll\n"
    "        bytes[k] = value.range(8 * k + 7, 8 * k).to_uint();\n"
    "    }\n"
    "}\n\n"
    "template <int Bits> static void hwkit_from_bytes(ap_uint<Bits> &value, const uint8_t *bytes)\n"
    "{\n"
    "    value = 0;\n"
    "    for (int k = 0; k < Bits / 8; k++) {\n"
    "#pragma HLS unroll\n"
    "        value.range(8 * k + 7, 8 * k) = bytes[k];\n"
    "    }\n"
    "}\n\n";

static const char TRANSFERS[] = "template <int Bits>\n"
                                "static bool hwkit_take(hls::stream<HwkitBeat<Bits>> &stream, bool "
                                "blocks, void *word, bool *last)\n"
                                "{\n"
                                "    HwkitBeat<Bits> beat;\n"
                                "    if (blocks)\n"
                                "        beat = stream.read();\n"
                                "    else if (!stream.read_nb(beat))\n"
                                "        return false;\n"
                                "    hwkit_to_bytes<Bits>(beat.data, (uint8_t *)word);\n"
                                "    *last = beat.last;\n"
                                "    return true;\n"
                                "}\n\n"
                                "template <int Bits>\n"
                                "static bool hwkit_give(hls::stream<HwkitBeat<Bits>> &stream, bool "
                                "blocks, const void *word, bool last)\n"
                                "{\n"
                                "    HwkitBeat<Bits> beat;\n"
                                "    hwkit_from_bytes<Bits>(beat.data, (const uint8_t *)word);\n"
                                "    beat.keep = beat.strb = -1;\n"
                                "    beat.last = last;\n"
                                "    if (!blocks)\n"
                                "        return stream.write_nb(beat);\n"
                                "    stream.write(beat);\n"
                                "    return true;\n"
                                "}\n\n";

// In the templates below, `$` is the component's name.
static const char HOOKS[] =
    "// What the extracted C calls. Each switch folds away once `port` is known.\n"
    "extern \"C\" bool $_stream_read(void *port, void *word, size_t)\n"
    "{\n"
    "    bool last = false;\n"
    "    hwkit_read(port, true, word, &last);\n"
    "    return last;\n"
    "}\n\n"
    "extern \"C\" bool $_stream_try_read(void *port, void *word, size_t, bool *last)\n"
    "{\n"
    "    return hwkit_read(port, false, word, last);\n"
    "}\n\n"
    "extern \"C\" void $_stream_write(void *port, const void *word, size_t, bool last)\n"
    "{\n"
    "    hwkit_write(port, true, word, last);\n"
    "}\n\n"
    "extern \"C\" bool $_stream_try_write(void *port, const void *word, size_t, bool last)\n"
    "{\n"
    "    return hwkit_write(port, false, word, last);\n"
    "}\n\n";

static const char HOOK_NAMES[] = "#define hwkit_stream_read $_stream_read\n"
                                 "#define hwkit_stream_try_read $_stream_try_read\n"
                                 "#define hwkit_stream_write $_stream_write\n"
                                 "#define hwkit_stream_try_write $_stream_try_write\n";

// A master is a pointer, through which each word moves when the kernel takes or gives it.
static const char MASTER_HOOKS[] =
    "typedef struct {\n"
    "    uint8_t *memory;\n"
    "    HwkitLoad loads[HWKIT_LOAD_BUFFER_WORDS];\n"
    "    uint8_t first, end;\n"
    "    uint64_t store;\n"
    "} HwkitMaster;\n\n"
    "static HwkitMaster *hwkit_master(void *channel, unsigned *number);\n\n"
    "bool $_master_read(void *channel, void *word, size_t size)\n"
    "{\n"
    "    unsigned number;\n"
    "    HwkitMaster *master = hwkit_master(channel, &number);\n"
    "    HwkitLoad *load = &master->loads[master->first];\n"
    "    if (number == HWKIT_LOAD_DATA) {\n"
    "        __builtin_memcpy(word, master->memory + load->address, size);\n"
    "        load->address += size;\n"
    "        master->first += --load->words == 0;\n"
    "    }\n"
    "    return false;\n"
    "}\n\n"
    "void $_master_write(void *channel, const void *word, size_t size, bool last)\n"
    "{\n"
    "    unsigned number;\n"
    "    HwkitMaster *master = hwkit_master(channel, &number);\n"
    "    const uint8_t *bytes = word;\n"
    "    (void)last;\n"
    "    if (number == HWKIT_LOAD_COMMAND) {\n"
    "        master->loads[master->end] = *(const HwkitLoad *)word;\n"
    "        master->end += master->loads[master->end].words != 0;\n"
    "    } else if (number == HWKIT_STORE_COMMAND) {\n"
    "        master->store = *(const uint64_t *)word;\n"
    "    } else {\n"
    "        size -= (size + 8) / 9; // the strobes\n"
    "        for (size_t k = 0; k < size; k++, master->store++)\n"
    "            if (bytes[size + k / 8] >> k % 8 & 1)\n"
    "                master->memory[master->store] = bytes[k];\n"
    "    }\n"
    "}\n\n";

static const char MASTER_HOOK_NAMES[] = "#define hwkit_stream_master_read $_master_read\n"
                                        "#define hwkit_stream_master_write $_master_write\n";

typedef enum {
    // Of the C++ half.
    PARAMETERS,
    PRAGMAS,
    BEFORE,
    ARGUMENTS,
    AFTER,
    STREAM_POINTERS,
    READ_CASES,
    WRITE_CASES,
    // Of the C half.
    LINK_PARAMETERS,
    LINK_BEFORE,
    LINK_AFTER,
    STREAM_NUMBERS,
    MASTER_CASES,
    PIECE_COUNT,
} Piece;

typedef struct {
    const Kernel *kernel;
    const char *prefix; // of the symbols that the halves share
    Namer *namer;
    GString *pieces[PIECE_COUNT];
    unsigned stream_count, master_count;
    uint64_t widest; // ap_uint, in bits
} Wrapper;

static G_GNUC_PRINTF(3, 4) void add(Wrapper *wrapper, Piece piece, const char *format, ...)
{
    GString *text = wrapper->pieces[piece];
    if (text->len > 0 && (piece == PARAMETERS || piece == LINK_PARAMETERS || piece == ARGUMENTS))
        g_string_append(text, piece == PARAMETERS ? ",\n    " : ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static const char *piece(const Wrapper *wrapper, Piece which)
{
    return wrapper->pieces[which]->str;
}

static void append_template(GString *out, const Wrapper *wrapper, const char *template)
{
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "$", wrapper->prefix, 0);
    g_string_append(out, text->str);
}

// The type by a name that both languages know, or NULL if it has none.
static const char *shared_name(const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return "bool";
    if (type->kind == TYPE_FLOAT && type->size <= sizeof(double))
        return type->size == sizeof(float) ? "float" : "double";
    if (type->kind == TYPE_INT && type->size <= sizeof(uint64_t) && type->bits == 8 * type->size)
        return verilog_identifier("%sint%u_t", type->is_signed ? "" : "u", type->bits);
    return NULL;
}

static void convert(Wrapper *wrapper, const Port *port, Piece where, const char *name,
                    const char *bytes, bool is_pointer)
{
    uint64_t size = type_innermost(port->type)->size;
    const char *function = where == AFTER ? "hwkit_from_bytes" : "hwkit_to_bytes";
    if (port->type->kind == TYPE_ARRAY)
        add(wrapper, where,
            "    for (int hwkit_k = 0; hwkit_k < %" PRIu64 "; hwkit_k++)\n"
            "        %s(%s[hwkit_k], %s + %" PRIu64 " * hwkit_k);\n",
            port->type->size / size, function, name, bytes, size);
    else
        add(wrapper, where, "    %s(%s%s, %s);\n", function, is_pointer ? "*" : "", name, bytes);
}

// A register of a type that only C knows is an ap_uint on the port and bytes between the halves.
static void add_conversion(Wrapper *wrapper, const Port *port, const char *name, bool is_output)
{
    uint64_t size = type_innermost(port->type)->size;
    const char *bytes = namer_take(wrapper->namer, "%s_bytes", name);
    add(wrapper, BEFORE, "    uint8_t %s[%" PRIu64 "];\n", bytes, port->type->size);
    if (!is_output || hw_register_feeds_back(port->mode))
        convert(wrapper, port, BEFORE, name, bytes, is_output);
    if (is_output)
        convert(wrapper, port, AFTER, name, bytes, is_output);
    add(wrapper, ARGUMENTS, "%s", bytes);
    wrapper->widest = MAX(wrapper->widest, 8 * size);
}

static void add_register(Wrapper *wrapper, const Port *port, bool is_output)
{
    const Type *element = type_innermost(port->type);
    const char *name = namer_take(wrapper->namer, "%s", port->pin);
    const char *shared = shared_name(element);
    const char *qualifier = is_output ? "" : "const ";
    bool is_array = port->type->kind == TYPE_ARRAY;
    g_autofree char *type =
        shared ? g_strdup(shared) : g_strdup_printf("ap_uint<%" PRIu64 ">", 8 * element->size);

    if (is_array)
        add(wrapper, PARAMETERS, "%s%s %s[%" PRIu64 "]", qualifier, type, name,
            port->type->size / element->size);
    else
        add(wrapper, PARAMETERS, "%s %s%s", type, is_output ? "*" : "", name);
    if (port->mode == HW_REGISTER_WIRE)
        add(wrapper, PRAGMAS, "#pragma HLS interface mode=ap_none port=%s\n", name);
    else
        add(wrapper, PRAGMAS, "#pragma HLS interface mode=s_axilite port=%s bundle=control\n",
            name);
    if (shared)
        add(wrapper, ARGUMENTS, "%s%s", is_array || is_output ? "" : "&", name);
    else
        add_conversion(wrapper, port, name, is_output);

    // The prefix keeps a parameter from hiding a name of the user's.
    add(wrapper, LINK_PARAMETERS, "%s%s *port_%s", qualifier, shared ?: "uint8_t", name);
    if (is_output)
        add(wrapper, LINK_AFTER,
            "    __builtin_memcpy(port_%s, (void *)&hwkit_self.%s, %" PRIu64 ");\n", name,
            port->name, port->type->size);
    if (port->mode == HW_REGISTER_W1C)
        add(wrapper, LINK_BEFORE, "    hwkit_self.%s = 0;\n", port->name);
    if (!is_output || hw_register_feeds_back(port->mode))
        add(wrapper, LINK_BEFORE,
            "    __builtin_memcpy((void *)&hwkit_self.%s, port_%s, %" PRIu64 ");\n", port->name,
            name, port->type->size);
}

static void add_stream(Wrapper *wrapper, const Port *port, unsigned index)
{
    unsigned number = wrapper->stream_count++;
    const char *name = port->count ? namer_take(wrapper->namer, "%s_%u", port->pin, index)
                                   : namer_take(wrapper->namer, "%s", port->pin);
    g_autofree char *type =
        g_strdup_printf("hls::stream<HwkitBeat<%" PRIu64 ">>", 8 * port->type->size);
    wrapper->widest = MAX(wrapper->widest, 8 * port->type->size);

    add(wrapper, PARAMETERS, "%s &%s", type, name);
    add(wrapper, PRAGMAS, "#pragma HLS interface mode=axis port=%s\n", name);
    add(wrapper, STREAM_POINTERS, "static %s *hwkit_stream_%u; // %s\n", type, number, name);
    add(wrapper, BEFORE, "    hwkit_stream_%u = &%s;\n", number, name);
    bool reads = port->kind == PORT_STREAM_IN;
    add(wrapper, reads ? READ_CASES : WRITE_CASES,
        "    case %u: return hwkit_%s<%" PRIu64 ">(*hwkit_stream_%u, blocks, word, last);\n",
        number, reads ? "take" : "give", 8 * port->type->size, number);
    add(wrapper, STREAM_NUMBERS, "    if (port == (char *)&hwkit_self.%s", port->name);
    if (index > 0)
        add(wrapper, STREAM_NUMBERS, " + sizeof hwkit_self.%s / %" PRIu64 " * %u", port->name,
            port->count, index);
    add(wrapper, STREAM_NUMBERS, ")\n        return %u;\n", number);
}

static void add_master(Wrapper *wrapper, const Port *port)
{
    unsigned number = wrapper->master_count++;
    const char *name = namer_take(wrapper->namer, "%s", port->pin);
    add(wrapper, PARAMETERS, "uint8_t *%s", name);
    add(wrapper, PRAGMAS, "#pragma HLS interface mode=m_axi port=%s bundle=%s offset=off\n", name,
        name);
    add(wrapper, ARGUMENTS, "%s", name);
    add(wrapper, LINK_PARAMETERS, "uint8_t *port_%s", name);
    add(wrapper, LINK_BEFORE, "    hwkit_masters[%u].memory = port_%s;\n", number, name);
    add(wrapper, MASTER_CASES,
        "    *number = (char *)channel - (char *)hwkit_self.%s;\n"
        "    if (*number < HWKIT_CHANNELS)\n        return &hwkit_masters[%u];\n",
        port->name, number);
}

static GString *header_text(const Wrapper *wrapper, const char *top)
{
    GString *text = vendor_text_new(wrapper->kernel, "//");
    g_string_append(text, "#pragma once\n\n");
    if (wrapper->widest > AP_INT_DEFAULT_BITS)
        g_string_append_printf(text, "#define AP_INT_MAX_W %" PRIu64 "\n", wrapper->widest);
    g_string_append_printf(text, "%s\n// One %s.\nvoid %s(\n    %s);\n", HEADER_TYPES,
                           wrapper->kernel->kind == KERNEL_LAUNCHED ? "launch" : "firing", top,
                           piece(wrapper, PARAMETERS));
    return text;
}

static void append_dispatch(GString *text, const Wrapper *wrapper, const char *head, Piece cases)
{
    g_string_append_printf(text, "static bool %s\n{\n", head);
    if (wrapper->pieces[cases]->len > 0)
        g_string_append_printf(text, "    switch (%s_stream_number(port)) {\n%s    }\n",
                               wrapper->prefix, piece(wrapper, cases));
    else
        g_string_append(text, "    (void)port, (void)blocks, (void)word, (void)last;\n");
    g_string_append(text, "    return false;\n}\n\n");
}

static GString *top_text(const Wrapper *wrapper, const char *top)
{
    GString *text = vendor_text_new(wrapper->kernel, "//");
    g_string_append_printf(text, "#include \"%s_top.h\"\n\nextern \"C\" void %s_run(%s);\n", top,
                           wrapper->prefix, piece(wrapper, LINK_PARAMETERS));
    if (wrapper->stream_count > 0)
        g_string_append_printf(text, "extern \"C\" int %s_stream_number(void *port);\n\n%s",
                               wrapper->prefix, piece(wrapper, STREAM_POINTERS));
    g_string_append_printf(text, "\n%s", wrapper->widest ? CONVERSIONS : "");
    if (wrapper->stream_count > 0) {
        g_string_append(text, TRANSFERS);
        append_dispatch(text, wrapper,
                        "hwkit_read(void *port, bool blocks, void *word, bool *last)", READ_CASES);
        append_dispatch(text, wrapper,
                        "hwkit_write(void *port, bool blocks, const void *word, bool last)",
                        WRITE_CASES);
        append_template(text, wrapper, HOOKS);
    }
    g_string_append_printf(
        text,
        "void %s(\n    %s)\n{\n%s#pragma HLS interface mode=%s\n#pragma HLS inline recursive\n"
        "%s    %s_run(%s);\n%s}\n",
        top, piece(wrapper, PARAMETERS), piece(wrapper, PRAGMAS),
        wrapper->kernel->kind == KERNEL_LAUNCHED ? "s_axilite port=return bundle=control"
                                                 : "ap_ctrl_none port=return",
        piece(wrapper, BEFORE), wrapper->prefix, piece(wrapper, ARGUMENTS), piece(wrapper, AFTER));
    return text;
}

static GString *link_text(const Wrapper *wrapper)
{
    const Kernel *kernel = wrapper->kernel;
    GString *text = vendor_text_new(kernel, "//");
    append_template(text, wrapper, HOOK_NAMES);
    append_template(text, wrapper, wrapper->master_count ? MASTER_HOOK_NAMES : "");
    g_string_append_printf(text,
                           "#include \"../%s.c\"\n\n#include <stdbool.h>\n#include "
                           "<stdint.h>\n\nstatic %s hwkit_self;\n\n",
                           kernel->name, kernel->type_name);
    if (wrapper->stream_count > 0)
        g_string_append_printf(text, "int %s_stream_number(void *port)\n{\n%s    return -1;\n}\n\n",
                               wrapper->prefix, piece(wrapper, STREAM_NUMBERS));
    if (wrapper->master_count > 0) {
        append_template(text, wrapper, MASTER_HOOKS);
        g_string_append_printf(
            text,
            "static HwkitMaster hwkit_masters[%u];\n\nstatic HwkitMaster "
            "*hwkit_master(void *channel, unsigned *number)\n{\n%s    return 0;\n}\n\n",
            wrapper->master_count, piece(wrapper, MASTER_CASES));
    }
    g_string_append_printf(
        text, "void %s_run(%s)\n{\n%s    %s(&hwkit_self);\n%s}\n", wrapper->prefix,
        *piece(wrapper, LINK_PARAMETERS) ? piece(wrapper, LINK_PARAMETERS) : "void",
        piece(wrapper, LINK_BEFORE), kernel->function, piece(wrapper, LINK_AFTER));
    return text;
}

const char *emit_vitis_component(GPtrArray *files, const Kernel *kernel)
{
    g_autoptr(Namer) namer = namer_new();
    const char *top = namer_take(namer, "%s", kernel->name);
    Wrapper wrapper = {
        .kernel = kernel, .prefix = verilog_identifier("hwkit_%s", top), .namer = namer};
    for (Piece which = 0; which < PIECE_COUNT; which++)
        wrapper.pieces[which] = g_string_new("");
    if (kernel->reset_object)
        add(&wrapper, LINK_BEFORE,
            "    static bool hwkit_is_reset;\n    if (!hwkit_is_reset)\n"
            "        __builtin_memcpy(&hwkit_self, &%s, sizeof hwkit_self);\n    hwkit_is_reset = "
            "true;\n",
            kernel->reset_object);

    FOR_EACH (Port, port, kernel->ports) {
        if (port->master)
            continue;
        if (port->kind == PORT_MASTER)
            add_master(&wrapper, port);
        else if (port->kind == PORT_STREAM_IN || port->kind == PORT_STREAM_OUT)
            for (unsigned index = 0; index < MAX(port->count, 1); index++)
                add_stream(&wrapper, port, index);
        else if (port->kind != PORT_STATE)
            add_register(&wrapper, port,
                         port->kind == PORT_REGISTER_OUT || port->kind == PORT_WINDOW_OUT);
    }
    vendor_add_file(files, header_text(&wrapper, top), "vitis/%s_top.h", top);
    vendor_add_file(files, top_text(&wrapper, top), "vitis/%s_top.cpp", top);
    vendor_add_file(files, link_text(&wrapper), "vitis/%s_link.c", top);

    for (Piece which = 0; which < PIECE_COUNT; which++)
        g_string_free(wrapper.pieces[which], TRUE);
    return top;
}
