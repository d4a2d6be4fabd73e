// What --rtl changes in a build: which blocks it replaces, and how little of their C is needed.
#include "cli/testbench_parts.h"

#include "base/each.h"
#include "emit/composite.h"
#include "emit/verilog_pins.h"
#include "foreign/rtl_files.h"

#include <string.h>

static void read_maps(Build *build)
{
    build->maps = g_ptr_array_new_with_free_func((GDestroyNotify)rtl_map_free);
    char **paths = build->options->rtl_maps;
    for (char **path = paths; path && *path; path++) {
        RtlMap *map = rtl_map_read(*path, build->diags);
        if (!map->block && paths[1])
            diag_error(build->diags, "bad-map", map->pos,
                       "of several port maps, each needs a line `block NAME`");
        else if (map->block && foreign_map(build, map->block))
            diag_error(build->diags, "bad-map", map->pos, "'%s' has a port map already",
                       map->block);
        g_ptr_array_add(build->maps, map);
    }
    g_ptr_array_add(build->maps, rtl_map_read(NULL, build->diags));
}

// Verilator drops every CR, so a // comment would run on over the lines after it.
static void check_saved_form(const char *path, GHashTable *seen, Diags *diags)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_hash_table_add(seen, g_strdup(path)) || !g_file_get_contents(path, &text, &size, NULL))
        return;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff")) {
        diag_error(diags, "bad-rtl", nowhere, "'%s' is UTF-16; save it as UTF-8", path);
        return;
    }
    unsigned line = 1;
    for (const char *at = text; at + 1 < text + size; at++) {
        line += *at == '\n';
        if (*at == '\r' && at[1] != '\n' && at[1] != '\r') {
            diag_hint(diag_error(diags, "bad-rtl", nowhere,
                                 "line %u of '%s' ends in CR alone, which Verilator does not take "
                                 "for a line end",
                                 line, path),
                      "save it with LF or CRLF line ends");
            return;
        }
    }
}

// Of each file that the preprocessor entered, which takes in those that `include names.
static void check_entered_files(const Verilog *verilog, GHashTable *seen, Diags *diags)
{
    g_autoptr(GRegex) marker =
        g_regex_new("^`line \\d+ \"(.*)\" 1$", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(marker, verilog->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            check_saved_form(path, seen, diags);
    }
}

bool foreign_read(Build *build)
{
    const Options *options = build->options;
    read_maps(build);
    g_auto(GStrv) files = rtl_files_list(options->rtl_files, build->diags);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **file = files; *file; file++)
        check_saved_form(*file, seen, build->diags);
    if (build->diags->error_count)
        return false;
    build->foreign = verilog_from_files(files, options->source.include_dirs, build->diags);
    if (build->foreign)
        check_entered_files(build->foreign, seen, build->diags);
    if (build->diags->error_count)
        return false;
    rtl_files_find_images(&build->foreign->text, files);
    FOR_EACH (RtlMap, map, build->maps)
        if (map->module && !verilog_has_module(build->foreign, map->module))
            diag_error(build->diags, "bad-rtl", nowhere,
                       "the Verilog given by --rtl has no module '%s'", map->module);
    return build->diags->error_count == 0;
}

const RtlMap *foreign_map(const Build *build, const char *module)
{
    FOR_EACH (RtlMap, map, build->maps)
        if (!map->block || rtl_map_names_block(map, module))
            return map;
    return NULL;
}

bool foreign_replaces(const Build *build, const char *module)
{
    return build->foreign &&
           (foreign_map(build, module)->module || verilog_has_module(build->foreign, module));
}

static bool is_one_block(const Hardware *hardware)
{
    return hardware->sources->kernels->len == 1 && !hardware->sources->composites->len;
}

// A composite's model holds its members, so a map cannot reach them.
static bool takes_map(const Hardware *hardware, const Kernel *kernel)
{
    return !composites_hold(hardware->sources->composites, kernel->type_name);
}

static void check_map_finds_block(const Build *build, const Hardware *hardware, const RtlMap *map)
{
    FOR_EACH (Kernel, kernel, hardware->sources->kernels)
        if (takes_map(hardware, kernel) && rtl_map_names_block(map, top_module_name(kernel)))
            return;
    if (map->block)
        diag_error(build->diags, "bad-map", map->pos,
                   "there is no block '%s', or it is part of a composite", map->block);
    else if (map->pos.file && !is_one_block(hardware))
        diag_hint(diag_error(build->diags, "bad-map", map->pos,
                             "a port map is for one component, and there are several"),
                  "add the line `block NAME`, or pick it with --top");
}

static bool maps_find_blocks(const Build *build, const Hardware *hardware)
{
    FOR_EACH (RtlMap, map, build->maps)
        check_map_finds_block(build, hardware, map);
    return build->diags->error_count == 0;
}

// Verilog with our taps is held against more than a description can tell.
static Hardware *describe_replaced(const Build *build)
{
    g_autoptr(Diags) reported_later = diags_new();
    g_autoptr(Hardware) hardware = strstr(build->foreign->text, "tap_begin")
                                       ? NULL
                                       : hardware_describe(build->options, reported_later);
    if (!hardware || hardware->sources->composites->len || !maps_find_blocks(build, hardware))
        return NULL;
    FOR_EACH (Kernel, kernel, hardware->sources->kernels)
        if (!foreign_replaces(build, top_module_name(kernel)))
            return NULL;
    return g_steal_pointer(&hardware);
}

// Its refusals surprise someone who meant --rtl to replace the block, so they say why they come.
static Hardware *extract_unreplaced(const Build *build)
{
    Hardware *hardware = hardware_read(build->options, build->diags);
    if (!hardware && !strstr(build->foreign->text, "tap_begin"))
        diag_note(g_ptr_array_index(build->diags->all, build->diags->all->len - 1), nowhere,
                  "the C must be fit for hardware unless --rtl has a module for each block: one of "
                  "its name, or the `module` of an --rtl-map");
    return hardware;
}

// A plain function's shared globals and interface pragmas are found only by extracting it.
static Hardware *read_hardware(const Build *build)
{
    g_autoptr(Hardware) described = describe_replaced(build);
    if (!described)
        return build->diags->error_count ? NULL : extract_unreplaced(build);
    const Kernel *first = described->sources->kernels->pdata[0];
    g_autoptr(Diags) refusals = diags_new();
    g_autoptr(Hardware) extracted =
        first->kind == KERNEL_FUNCTION ? hardware_read(build->options, refusals) : NULL;
    bool is_synthesizable = extracted && hardware_compile(extracted, build->options, refusals);
    return is_synthesizable ? g_steal_pointer(&extracted) : g_steal_pointer(&described);
}

// Among several blocks, Vitis's name for the header tells whose it is.
static bool header_is_for(const Build *build, const Hardware *hardware, const char *path,
                          const Kernel *kernel)
{
    const char *ours = top_module_name(kernel), *theirs = foreign_map(build, ours)->module;
    g_autofree char *wanted = g_strdup_printf("x%s_hw.h", theirs ? theirs : ours);
    g_autofree char *name = g_path_get_basename(path);
    return (is_one_block(hardware) && !build->options->rtl_headers[1]) ||
           (takes_map(hardware, kernel) && g_ascii_strcasecmp(name, wanted) == 0);
}

static void place_registers(const Build *build, const Hardware *hardware)
{
    g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL);
    for (char **path = build->options->rtl_headers; path && *path; path++) {
        bool is_used = false;
        FOR_EACH (Kernel, kernel, hardware->sources->kernels)
            if (header_is_for(build, hardware, *path, kernel))
                is_used |= g_hash_table_insert(headers, kernel, *path);
        if (!is_used)
            diag_hint(diag_error(build->diags, "bad-map", nowhere,
                                 "cannot tell which block '%s' is for", *path),
                      "name it x<module>_hw.h, as Vitis does, or pick the block with --top");
    }
    FOR_EACH (Kernel, kernel, hardware->sources->kernels)
        rtl_map_place_registers(foreign_map(build, top_module_name(kernel)),
                                g_hash_table_lookup(headers, kernel), kernel, build->diags);
}

Hardware *foreign_read_hardware(const Build *build)
{
    g_autoptr(Hardware) hardware = read_hardware(build);
    if (!hardware || !maps_find_blocks(build, hardware))
        return NULL;
    place_registers(build, hardware);
    return build->diags->error_count ? NULL : g_steal_pointer(&hardware);
}
