// Csmith's programs as plain functions. Each becomes `uint64_t p<seed>_run(const uint64_t *input)`,
// which mixes the inputs into the globals, so that nothing folds, and returns Csmith's checksum.
#include "family.h"

#include "base/each.h"
#include "base/files.h"
#include "base/tool.h"

#include <string.h>

enum { INPUTS = 16 };

static const char PRELUDE[] = "#include <limits.h>\n"
                              "#include <stdint.h>\n"
                              "#include <stdio.h>\n"
                              "#define STATIC static\n"
                              "#define FUNC_NAME(name) (safe_##name)\n"
                              "#define UNDEFINED(value) (value)\n"
                              "#define LOG_INDEX\n"
                              "#define LOG_EXEC\n"
                              "#include <float.h>\n"
                              "#include <math.h>\n"
                              "#include <csmith/safe_math.h>\n"
                              "#define transparent_crc(value, name, verbose) \\\n"
                              "    (hash = (hash << 7 | hash >> 57) + (uint64_t)(value))\n";

// Calls `launch(k)` in a child process for each k, and prints those that end within the fuel.
static const char SCREENING_MAIN[] =
    "#include <sys/wait.h>\n"
    "#include <unistd.h>\n"
    "static long fuel = 1L << 60;\n"
    "__attribute__((no_sanitize_coverage)) void __sanitizer_cov_trace_pc(void)\n"
    "{ if (--fuel < 0) _exit(1); }\n"
    "int main(void) {\n"
    "    for (unsigned k = 0; k < sizeof seeds / sizeof *seeds; k++) {\n"
    "        int status;\n"
    "        if (fork() == 0) { fuel = 30000; launch(seeds[k]); _exit(0); }\n"
    "        wait(&status);\n"
    "        putchar(status == 0 ? 'y' : 'n');\n"
    "    }\n"
    "}\n";

// `arguments` is split at its spaces. Csmith leaves a file in the directory where it runs.
static char *run_for_output(const char *work_dir, const char *program, const char *arguments)
{
    g_autoptr(Tool) tool = tool_new(program, program);
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    for (char **word = words; *word; word++)
        tool_add(tool, *word, NULL);
    tool_set_directory(tool, work_dir);
    tool_run_or_die(tool);
    return g_steal_pointer(&tool->out);
}

static void replace_all(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    char *result = g_regex_replace(regex, *text, -1, 0, replacement, 0, NULL);
    g_free(*text);
    *text = result;
}

// A statement for each integer global that is not const. Csmith's guarantees of defined behaviour
// do not depend on the values of integers.
static char *input_statements(const char *text)
{
    g_autoptr(GRegex) global = g_regex_new(
        "^static (?:volatile )?u?int\\d+_t (g_\\d+)((?:\\[\\d+\\])*) =", G_REGEX_MULTILINE, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *statements = g_string_new("");
    g_regex_match(global, text, 0, &match);
    for (unsigned k = 0; g_match_info_matches(match); g_match_info_next(match, NULL), k++) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *element = g_match_info_fetch(match, 2);
        replace_all(&element, "\\d+", "0");
        g_string_append_printf(statements, "    %s%s ^= input[%u];\n", name, element, k % INPUTS);
    }
    return g_string_free(statements, FALSE);
}

static char *program_of(uint32_t seed, const char *work_dir, const char *options, size_t min_bytes,
                        size_t max_bytes)
{
    g_autofree char *arguments = g_strdup_printf("--seed %u --no-argc --concise --%svolatiles %s",
                                                 seed, seed % 5 ? "no-" : "", options);
    g_autofree char *text = run_for_output(work_dir, "csmith", arguments);
    if (strlen(text) < min_bytes || strlen(text) > max_bytes)
        return NULL;

    g_autofree char *inputs = input_statements(text);
    g_autofree char *run = g_strdup_printf("static uint64_t p%u_run(const uint64_t *input)", seed);
    g_autofree char *prefixed = g_strdup_printf("p%u_\\0", seed);
    g_autofree char *begin = g_strconcat("    uint64_t hash = 0;\n", inputs, NULL);
    replace_all(&text,
                "^.*(csmith\\.h|__undefined|print_hash_value = |\\(print_hash_value\\)|"
                "crc32_gentab|platform_main_begin).*\n",
                "");
    replace_all(&text, "^int main \\(void\\)", run);
    replace_all(&text, "^(?=    func_1\\(\\);)", begin);
    replace_all(&text, "^    platform_main_end.*\n    return 0;", "    return hash;");
    if (g_regex_match_simple("^static (const )?u?int\\d+_t +func_1\\(", text, G_REGEX_MULTILINE, 0))
        replace_all(&text, "^    func_1\\(\\);", "    hash = func_1();");
    replace_all(&text, "\\b(g_\\d+|func_\\d+|[SU]\\d+)\\b", prefixed);
    replace_all(&text, "\n{3,}", "\n\n");
    return g_steal_pointer(&text);
}

// Shorter programs do next to nothing.
static char *generate_small(uint32_t seed, const char *work_dir)
{
    g_autofree char *options = g_strdup_printf(
        "--max-funcs %u --max-block-depth %u --max-block-size %u --max-expr-complexity %u "
        "--max-array-dim 2 --max-array-len-per-dim 5 --max-struct-fields 5",
        1 + seed % 3, 2 + seed / 3 % 2, 3 + seed / 6 % 2, 2 + seed / 12 % 3);
    return program_of(seed, work_dir, options, 2500, 9000);
}

static char *generate_large(uint32_t seed, const char *work_dir)
{
    g_autofree char *options = g_strdup_printf("--max-funcs %u", 2 + seed % 7);
    return program_of(seed, work_dir, options, 9000, 100000);
}

// Everything but main.
static GString *assemble_launches(const GPtrArray *programs)
{
    GString *out = g_string_new(PRELUDE);
    FOR_EACH (Program, program, programs)
        g_string_append(out, program->text);
    g_string_append_printf(out, "uint64_t kernel(unsigned seed, const uint64_t input[%d])\n{\n",
                           INPUTS);
    FOR_EACH (Program, program, programs)
        g_string_append_printf(out, "    if (seed == %u) return p%u_run(input);\n", program->seed,
                               program->seed);
    g_string_append(out, "    return 0;\n}\nstatic const unsigned seeds[] = {");
    FOR_EACH (Program, program, programs)
        g_string_append_printf(out, "%u, ", program->seed);
    g_string_append_printf(
        out,
        "};\n"
        "static uint64_t launch(unsigned seed)\n{\n"
        "    uint64_t input[%d], state = seed;\n"
        "    for (int k = 0; k < %d; k++) {\n"
        "        state = state * 6364136223846793005 + 1442695040888963407;\n"
        "        input[k] = state >> 62 ? (state ^ state >> 29) >> (state >> 40 & 63) : 0;\n"
        "    }\n"
        "    return kernel(seed, input);\n}\n",
        INPUTS, INPUTS);
    return out;
}

// A program runs once only, since Csmith relies on the first values of its global pointers.
static char *assemble(const GPtrArray *programs)
{
    GString *out = assemble_launches(programs);
    g_string_append(out, "int main(void)\n{\n"
                         "    for (unsigned k = 0; k < sizeof seeds / sizeof *seeds; k++)\n"
                         "        printf(\"%llx\\n\", (unsigned long long)launch(seeds[k]));\n"
                         "    return 0;\n}\n");
    return g_string_free(out, FALSE);
}

// Csmith does not promise that a program ends.
static void screen(GPtrArray *programs, const char *work_dir)
{
    g_autoptr(GString) text = assemble_launches(programs);
    g_string_append(text, SCREENING_MAIN);
    file_put(work_dir, "screen.c", text->str);
    g_free(run_for_output(work_dir, "gcc", "-w -fsanitize-coverage=trace-pc screen.c -o screen"));
    g_autofree char *program = g_build_filename(work_dir, "screen", NULL);
    g_autofree char *verdicts = run_for_output(work_dir, program, "");
    g_assert(strlen(verdicts) == programs->len);
    for (unsigned k = programs->len; k-- > 0;)
        if (verdicts[k] != 'y')
            g_ptr_array_remove_index(programs, k);
}

const Family csmith_family = {"csmith", "kernel", 24, generate_small, screen, assemble};
const Family csmith_large_family = {"csmith-large", "kernel", 1, generate_large, screen, assemble};
