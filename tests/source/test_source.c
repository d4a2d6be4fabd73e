// The source stage, through sources_read: the text that it writes, and what it says of it.
#include "base/each.h"
#include "base/files.h"
#include "source/source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// Reads `text` as k.c, from a new directory each time.
static Sources *read_text(const char *text, const char *top, Diags *diags)
{
    g_autoptr(TempDir) directory = temp_dir_new();
    g_autofree char *path = file_write(directory, "k.c", text);
    return sources_read(&(SourceRequest){.files = (char *[]){path, NULL}, .top = top}, diags);
}

static Sources *accept_text(const char *text, const char *top)
{
    g_autoptr(Diags) diags = diags_new();
    Sources *sources = read_text(text, top, diags);
    diags_print(diags, stderr);
    assert_non_null(sources);
    assert_int_equal(diags->all->len, 0);
    return sources;
}

static const Kernel *first_kernel(const Sources *sources)
{
    return sources->kernels->pdata[0];
}

static const Port *port_at(const Sources *sources, unsigned index)
{
    return first_kernel(sources)->ports->pdata[index];
}

static void assert_same_extraction(const char *text, const char *variant)
{
    g_autoptr(Sources) first = accept_text(text, "kernel");
    g_autoptr(Sources) second = accept_text(variant, "kernel");
    assert_string_equal(first_kernel(first)->c_text, first_kernel(second)->c_text);
}

static void assert_refused(const char *text, const char *top, const char *name)
{
    g_autoptr(Diags) diags = diags_new();
    assert_null(read_text(text, top, diags));
    assert_string_equal(((Diag *)diags->all->pdata[0])->name, name);
}

static char *replace(const char *text, const char *old, const char *with)
{
    GString *result = g_string_new(text);
    assert_true(g_string_replace(result, old, with, 0) > 0);
    return g_string_free(result, false);
}

// Each folder of cases/ holds sources and, in `extracted`, the C expected of them.
static void assert_case(const char *name, const char *top)
{
    g_autofree char *directory = g_build_filename(CASES, name, NULL);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(0, g_free, true);
    for (const char *file; (file = g_dir_read_name(listing));)
        if (g_str_has_suffix(file, ".c"))
            g_ptr_array_add(files, g_build_filename(directory, file, NULL));
    g_autoptr(Diags) diags = diags_new();
    g_autoptr(Sources) sources =
        sources_read(&(SourceRequest){.files = (char **)files->pdata, .top = top}, diags);
    diags_print(diags, stderr);
    assert_non_null(sources);
    g_autofree char *expected = file_read(directory, "extracted");
    assert_string_equal(first_kernel(sources)->c_text, expected);
}

static void cases_give_the_expected_c(void **state)
{
    (void)state;
    assert_case("marks", NULL);
    assert_case("files", "kernel");
    assert_case("macros", "kernel");
    assert_case("old_c", "kernel");
}

static const char PROGRAM[] = "// Größe\n"
                              "#include <stdint.h>\n"
                              "#define GAIN \\\n"
                              "    3 /* a\n"
                              "         b */\n"
                              "static int32_t total, scratch;\n"
                              "\n"
                              "int32_t kernel(int32_t x)\n"
                              "{\n"
                              "    return total += x * GAIN; // µs\n"
                              "}\n"
                              "int main(void) { return kernel(scratch); }\n";

static void the_way_a_file_is_saved_changes_nothing(void **state)
{
    (void)state;
    g_autofree char *windows = replace(PROGRAM, "\n", "\r\n");
    g_autofree char *marked = g_strconcat("\xef\xbb\xbf", windows, NULL);
    g_autofree char *unfinished = g_strndup(PROGRAM, strlen(PROGRAM) - 1);
    g_autofree char *padded = replace(PROGRAM, "\n", " \t\n");
    assert_same_extraction(PROGRAM, padded);
    assert_same_extraction(PROGRAM, marked);
    assert_same_extraction(PROGRAM, unfinished);

    g_autofree char *latin1 = replace(PROGRAM, "µ", "\xb5");
    g_autoptr(Sources) sources = accept_text(latin1, "kernel");
    assert_true(g_utf8_validate(first_kernel(sources)->c_text, -1, NULL));
}

static void editing_the_testbench_changes_nothing(void **state)
{
    (void)state;
    g_autofree char *included =
        replace(PROGRAM, "#include <stdint.h>\n",
                "#include <stdlib.h>\n#include <stdint.h>\n#define TRIALS 9\n"
                "static int draw(void)\n{\n    return rand();\n}\n");
    g_autofree char *declared = replace(included, "total, scratch", "more, total, scratch = 1");
    g_autofree char *edited = replace(declared, "kernel(scratch)", "kernel(draw() + TRIALS)");
    assert_same_extraction(PROGRAM, edited);
}

static void lines_lead_back_to_the_source(void **state)
{
    (void)state;
    g_autoptr(Sources) sources = accept_text(PROGRAM, "kernel");
    const Kernel *kernel = first_kernel(sources);
    unsigned line = 1;
    for (const char *c = kernel->c_text; !g_str_has_prefix(c, "return total"); c++)
        line += *c == '\n';
    assert_int_equal(kernel_origin(kernel, line, 5).line, 10);
}

// The preprocessor does not report pop_macro, so the writer takes LEFT for the wrong definition.
static void a_misread_macro_is_expanded(void **state)
{
    (void)state;
    g_autoptr(Sources) sources =
        accept_text("#include <math.h>\n#define LEFT x + 1 + x\n#define RIGHT sin(x)\n"
                    "#pragma push_macro(\"LEFT\")\n#undef LEFT\n#define LEFT 0\n"
                    "#pragma pop_macro(\"LEFT\")\n"
                    "double kernel(double x) { return LEFT + 1 + RIGHT; }\n",
                    "kernel");
    assert_non_null(strstr(first_kernel(sources)->c_text, "return x + 1 + x + 1 + hwkit_sin(x);"));
}

static void a_function_has_ports_for_its_parameters_and_shared_globals(void **state)
{
    (void)state;
    g_autoptr(Sources) sources = accept_text(
        "struct s { char c; unsigned low : 3; };\n"
        "int shared[3], *aimed, private_state; const int table[2];\n"
        "_Bool kernel(unsigned _BitInt(9) n, short rows[4][2], int grid[n][n], void *raw,\n"
        "             struct s s) { return shared[0] + *aimed + private_state++ + table[n]; }\n"
        "int main(void) { aimed = shared; return table[0]; }\n",
        "kernel");
    const PortKind kinds[] = {PORT_SCALAR, PORT_POINTER, PORT_POINTER, PORT_POINTER,
                              PORT_SCALAR, PORT_RETURN,  PORT_GLOBAL,  PORT_GLOBAL_POINTER};
    assert_int_equal(first_kernel(sources)->ports->len, G_N_ELEMENTS(kinds));
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_int_equal(port_at(sources, i)->kind, kinds[i]);
    assert_true(sources->needs_clang);
    assert_int_equal(port_at(sources, 0)->type->bits, 9);
    assert_false(port_at(sources, 0)->type->is_signed);
    assert_int_equal(port_at(sources, 1)->count, 4);
    assert_int_equal(port_at(sources, 1)->type->size, 4);
    assert_int_equal(port_at(sources, 2)->count, 0);
    assert_int_equal(port_at(sources, 2)->type->size, 4);
    assert_int_equal(port_at(sources, 3)->type->size, 1);
    const TypeMember *low = &g_array_index(port_at(sources, 4)->type->members, TypeMember, 1);
    assert_int_equal(low->bit_offset, 8);
    assert_int_equal(low->bit_width, 3);
    assert_string_equal(g_array_index(sources->globals, Definition, 1).name, "aimed");
}

static void main_as_the_top_shares_nothing(void **state)
{
    (void)state;
    g_autoptr(Sources) sources = accept_text(PROGRAM, "main");
    assert_int_equal(first_kernel(sources)->ports->len, 1);
}

static void a_component_has_its_table_and_then_its_state(void **state)
{
    (void)state;
    g_autoptr(Sources) sources = accept_text(
        "#include <hwkit/hwkit.h>\n"
        "typedef struct { HwComponent base; SIM_ONLY long log; char small[256], large[257];\n"
        "    HW_STREAM(float) lanes[2][3]; unsigned a : 7, b : 7; } FIRBank2D;\n"
        "static void run(FIRBank2D *self) { self->a = hw_read(self->lanes[1][2]); }\n"
        "HW_COMPONENT(FIRBank2D, HW_STREAM_IN(lanes), HW_OUT(large), HW_IN(small),\n"
        "             HW_FREE_RUNNING(run));\n",
        NULL);
    assert_string_equal(first_kernel(sources)->name, "fir_bank2d");
    assert_int_equal(first_kernel(sources)->kind, KERNEL_FREE_RUNNING);
    assert_int_equal(port_at(sources, 0)->count, 6);
    assert_int_equal(port_at(sources, 0)->type->kind, TYPE_FLOAT);
    assert_int_equal(port_at(sources, 1)->kind, PORT_WINDOW_OUT);
    assert_int_equal(port_at(sources, 2)->kind, PORT_REGISTER_IN);
    assert_int_equal(port_at(sources, 2)->field_offset, sizeof(void *));
    assert_int_equal(port_at(sources, 3)->kind, PORT_STATE);
    assert_int_equal(port_at(sources, 3)->field_size, 2);
}

static void directives_name_their_loops(void **state)
{
    (void)state;
    g_autoptr(Sources) sources =
        accept_text("#define LANES (1 << 2)\nenum { GAP = 3 };\n"
                    "void kernel(int a[8][8]) {\n"
                    "#pragma HLS ARRAY_PARTITION variable=a type=block factor=LANES/2 dim=2\n"
                    "rows: for (int i = 0; i < 8; i++) { int k = 0; while (k < 8) {\n"
                    "#pragma HLS dependence variable=a inter RAW distance=GAP true\n"
                    "    a[i][k++] = 0; }\n"
                    "    _Pragma(\"HLS pipeline off\") } }\n",
                    "kernel");
    const Kernel *kernel = first_kernel(sources);
    const Directive *partition = kernel->directives->pdata[0];
    const Directive *dependence = kernel->directives->pdata[1];
    const Directive *pipeline = kernel->directives->pdata[2];
    g_auto(GStrv) lines = g_strsplit(kernel->c_text, "\n", -1);
    assert_true(partition->partition == PARTITION_BLOCK && partition->value == 2 &&
                partition->dimension == 2 && partition->loop_line == 0);
    assert_true(dependence->value == 3 && dependence->hazards == HAZARD_RAW && !dependence->off);
    assert_true(
        g_str_has_prefix(lines[dependence->loop_line - 1] + dependence->loop_column - 1, "while"));
    assert_true(pipeline->off);
    assert_true(
        g_str_has_prefix(lines[pipeline->loop_line - 1] + pipeline->loop_column - 1, "for"));
}

static void a_missing_top_is_refused(void **state)
{
    (void)state;
    assert_refused(PROGRAM, NULL, "no-top");
    assert_refused(PROGRAM, "total", "no-top");
    assert_refused("", "kernel", "no-top");
}

static void the_limits_are_enforced(void **state)
{
    (void)state;
    enum { CHAIN = 1100 };
    g_autoptr(GString) calls = g_string_new("int f0(int x) { return x; }\n");
    for (int i = 1; i <= CHAIN; i++)
        g_string_append_printf(calls, "int f%d(int x) { return f%d(x); }\n", i, i - 1);
    assert_refused(calls->str, "f1100", "too-deep");
    assert_refused("#define A(x) x x x x x x x x x x x x x\n"
                   "char table[] = {A(A(A(A(A(A(;))))))};\n",
                   "kernel", "too-large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_give_the_expected_c),
        cmocka_unit_test(the_way_a_file_is_saved_changes_nothing),
        cmocka_unit_test(editing_the_testbench_changes_nothing),
        cmocka_unit_test(lines_lead_back_to_the_source),
        cmocka_unit_test(a_misread_macro_is_expanded),
        cmocka_unit_test(a_function_has_ports_for_its_parameters_and_shared_globals),
        cmocka_unit_test(main_as_the_top_shares_nothing),
        cmocka_unit_test(a_component_has_its_table_and_then_its_state),
        cmocka_unit_test(directives_name_their_loops),
        cmocka_unit_test(a_missing_top_is_refused),
        cmocka_unit_test(the_limits_are_enforced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
