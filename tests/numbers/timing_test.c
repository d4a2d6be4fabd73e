// The timing analysis, on netlists small enough to add up by hand.
#include "synth/netlist.h"
#include "synth/timing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static const TimingArc arcs[] = {
    {"FF", NULL, "Q.0", 300, NULL},
    {"FF", "D.0", NULL, 50, NULL},
    {"GATE", "A.0", "Y.0", 100, NULL},
    {"GATE", "B.0", "Y.0", 700, NULL},
    {"CARRY", "CI.0", "CO.0", 10, NULL},
    {"MUL", "A.*", "P.*", 2000, "!PREG"},
    {"MUL", "A.*", NULL, 1500, "PREG"},
    {"MUL", NULL, "P.*", 400, "PREG"},
    {0},
};
static const CellPin dedicated[] = {{"CARRY", "CI.0"}, {0}};
static const TimingModel model = {arcs, .net_ps = 1000, dedicated};
static const CellArea areas[] = {{"GATE", .luts = 1}, {"F?", .ffs = 1}, {0}};

// `cells` is JSON with single quotes. Net 2 is the input `in`, and net 9 the output `out`.
static Synthesis *analyse(const char *cells, unsigned input_ps, unsigned output_ps)
{
    g_autofree char *text =
        g_strdup_printf("{'ports': {'in': {'bits': [2]}, 'out': {'bits': [9]}}, 'netnames': "
                        "{'middle': {'bits': [4]}}, 'cells': {%s}}",
                        cells);
    json_auto_t *module = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    assert_non_null(module);
    Synthesis *synthesis = netlist_measure(module, areas);
    g_autoptr(Timing) timing = timing_new(module, &model);
    timing_constrain_port(timing, "in", false, input_ps);
    timing_constrain_port(timing, "out", true, output_ps);
    timing_analyse(timing, synthesis);
    return synthesis;
}

static void cells_alone_may_have_another_longest_path(void **state)
{
    (void)state;
    g_autoptr(Synthesis) synthesis =
        analyse("'r': {'type': 'FF', 'connections': {'Q': [3], 'D': [6]}},"
                "'g': {'type': 'GATE', 'connections': {'A': [3], 'B': ['0'], 'Y': [4]}},"
                "'h': {'type': 'GATE', 'connections': {'A': [4], 'B': [3], 'Y': [5]}},"
                "'c': {'type': 'CARRY', 'connections': {'CI': [5], 'CO': [6]}}",
                0, 0);
    assert_int_equal(synthesis->path_ps, 300 + 1100 + 1100 + 10 + 1050);
    assert_int_equal(synthesis->cell_path_ps, 300 + 700 + 10 + 50);
    assert_int_equal(synthesis->path->len, 5);
    assert_string_equal(g_array_index(synthesis->path, PathStep, 1).net, "middle");
    assert_int_equal(synthesis->luts, 2);
    assert_int_equal(synthesis->ffs, 1);
}

static void a_register_inside_a_cell_ends_a_path(void **state)
{
    (void)state;
    g_autoptr(Synthesis) through = analyse("'m': {'type': 'MUL', 'parameters': {'PREG': '00'}, "
                                           "'connections': {'A': ['1', 2], 'P': [8, 9]}}",
                                           600, 70);
    assert_int_equal(through->path_ps, 600 + 3000 + 1070);
    g_autoptr(Synthesis) registered = analyse("'m': {'type': 'MUL', 'parameters': {'PREG': '01'}, "
                                              "'connections': {'A': ['1', 2], 'P': [8, 9]}}",
                                              600, 70);
    assert_int_equal(registered->path_ps, 600 + 2500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_alone_may_have_another_longest_path),
        cmocka_unit_test(a_register_inside_a_cell_ends_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
