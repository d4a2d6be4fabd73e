// Plain functions made of loops over array parameters and local, static and constant arrays.
#include "family.h"
#include "generator.h"

#include "base/each.h"

#define PARAMETERS                                                                              \
    "uint8_t u8[256], int16_t s16[256], int32_t s32[256], int32_t t32[256], uint64_t u64[32], " \
    "int16_t grid[16][16], int x, unsigned y"
#define ARGUMENTS "u8, s16, s32, t32, u64, grid, x, y"

static const Array PARAMETER_ARRAYS[] = {
    {"u8", "uint8_t", 256, 0, false},  {"s16", "int16_t", 256, 0, false},
    {"s32", "int32_t", 256, 0, false}, {"t32", "int32_t", 256, 0, false},
    {"u64", "uint64_t", 32, 0, false}, {"grid", "int16_t", 256, 16, false},
};

// The first launch has small values, so that addresses collide and comparisons are equal.
static const char TESTBENCH[] =
    "static uint64_t state;\n"
    "static uint64_t draw(int launch)\n{\n"
    "    state = state * 6364136223846793005 + 1442695040888963407;\n"
    "    return launch == 0 ? state >> 61 : state ^ state >> 31;\n}\n"
    "#define FILL(array, count) for (int k = 0; k < (count); k++) (array)[k] = draw(launch)\n"
    "int main(void)\n{\n"
    "    uint8_t u8[256];\n"
    "    int16_t s16[256], grid[16][16];\n"
    "    int32_t s32[256], t32[256];\n"
    "    uint64_t u64[32];\n"
    "    for (unsigned at = 0; at < sizeof seeds / sizeof *seeds; at++) {\n"
    "        state = seeds[at];\n"
    "        for (int launch = 0; launch < 4; launch++) {\n"
    "            FILL(u8, 256); FILL(s16, 256); FILL(s32, 256); FILL(t32, 256); FILL(u64, 32);\n"
    "            for (int row = 0; row < 16; row++) FILL(grid[row], 16);\n"
    "            int x = draw(launch);\n"
    "            unsigned y = draw(launch);\n"
    "            uint64_t hash = kernel(seeds[at], " ARGUMENTS ");\n"
    "            for (int k = 0; k < 256; k++)\n"
    "                hash = hash * 31 + u8[k] + s16[k] + s32[k] + t32[k] + u64[k % 32] + grid[k / "
    "16][k % 16];\n"
    "            printf(\"%llx\\n\", (unsigned long long)hash);\n"
    "        }\n"
    "    }\n"
    "    return 0;\n}\n";

static void declare_storage(Generator *g)
{
    static const char *const QUALIFIERS[] = {"", "static ", "static ", "static const "};
    g->inputs[g->input_count++] = "x";
    g->inputs[g->input_count++] = "y";
    for (unsigned k = 1 + gen_below(g, 3); k > 0; k--) {
        Array array = GEN_PICK(g, PARAMETER_ARRAYS);
        if (g->array_count == 0 && array.size != SWEEP_ELEMENTS)
            array = PARAMETER_ARRAYS[0];
        array.is_const = g->array_count > 0 && gen_chance(g, 40);
        g->arrays[g->array_count++] = array;
    }
    for (unsigned k = 1 + gen_below(g, 3); k > 0; k--)
        gen_declare_variable(g);
    if (gen_chance(g, 50))
        gen_declare_array(g, GEN_PICK(g, QUALIFIERS));
}

static char *generate(uint32_t seed, G_GNUC_UNUSED const char *work_dir)
{
    g_autoptr(Generator) g = generator_new(seed);
    if (gen_chance(g, 15))
        gen_define_helper(g, gen_text(g, "p%u_helper", seed));
    gen_line(g, "static uint64_t p%u_run(" PARAMETERS ") {", seed);
    declare_storage(g);
    g->early_return = gen_text(g, "return %s;", gen_variable(g));
    if (gen_chance(g, 40))
        gen_sweep(g);
    else
        gen_loop(g);
    if (gen_chance(g, 30))
        gen_statement(g);
    if (gen_chance(g, 25))
        gen_loop(g);

    // Whatever the testbench cannot see goes into the result.
    gen_line(g, "uint64_t hash = 0;");
    const Array *last = &g->arrays[g->array_count - 1];
    if (g_str_has_prefix(last->name, "own") && !last->is_const)
        gen_line(g, "for (int k = 0; k < %u; k++) hash = (hash << 3 | hash >> 61) ^ %s[k];",
                 last->size, last->name);
    for (unsigned k = 0; k < g->variable_count; k++)
        gen_line(g, "hash = (hash << 9 | hash >> 55) ^ %s;", g->variables[k]);
    gen_line(g, "return hash;");
    gen_line(g, "}");
    return g_strdup(g->out->str);
}

static char *assemble_with(const GPtrArray *programs, const char *pragmas)
{
    GString *out = g_string_new("#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n");
    FOR_EACH (Program, program, programs)
        g_string_append(out, program->text);
    g_string_append(out, "uint64_t kernel(unsigned seed, " PARAMETERS ")\n{\n");
    g_string_append(out, pragmas);
    FOR_EACH (Program, program, programs)
        g_string_append_printf(out, "    if (seed == %u) return p%u_run(" ARGUMENTS ");\n",
                               program->seed, program->seed);
    g_string_append(out, "    return 0;\n}\nstatic const unsigned seeds[] = {");
    FOR_EACH (Program, program, programs)
        g_string_append_printf(out, "%u, ", program->seed);
    g_string_append_printf(out, "};\n%s", TESTBENCH);
    return g_string_free(out, FALSE);
}

static char *assemble(const GPtrArray *programs)
{
    return assemble_with(programs, "");
}

static char *assemble_on_buses(const GPtrArray *programs)
{
    return assemble_with(programs, "#pragma HLS interface m_axi port=u8\n"
                                   "#pragma HLS interface m_axi port=s16 offset=slave\n"
                                   "#pragma HLS interface m_axi port=s32\n"
                                   "#pragma HLS interface m_axi port=grid offset=off\n"
                                   "#pragma HLS interface s_axilite port=u64\n");
}

const Family buses_family = {"buses", "kernel", 8, generate, NULL, assemble_on_buses};
const Family loops_family = {"loops", "kernel", 16, generate, NULL, assemble};
