#include <hwkit/hwkit.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static const char *put(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
    return path;
}
#define PUT(path, text) put(path, text, sizeof text - 1)

// Loading must give exactly these values.
#define LOADS(path, T, ...)                               \
    do {                                                  \
        Simulation *sim = sim_new();                      \
        const T want[] = {__VA_ARGS__};                   \
        size_t count;                                     \
        T *found = hw_vector_load(sim, path, T, &count);  \
        assert_int_equal(count * sizeof(T), sizeof want); \
        assert_memory_equal(found, want, sizeof want);    \
        sim_free(sim);                                    \
    } while (0)
#define FAILS(call, message)                                  \
    do {                                                      \
        Simulation *sim = sim_new();                          \
        assert_false(call);                                   \
        assert_non_null(strstr(sim_end_cause(sim), message)); \
        sim_free(sim);                                        \
    } while (0)
#define REFUSES(path, T, message) FAILS(hw_vector_load(sim, path, T, &(size_t){0}), message)

static void test_round_trips(void **state)
{
    (void)state;
    Simulation *saver = sim_new();
    static const char *const paths[] = {"v.bin", "v.CSV", "v.hex", "v.npy"};
    for (int i = 0; i < 4; i++) {
        assert_true(hw_vector_save(saver, paths[i], ((int64_t[]){INT64_MIN, -1, INT64_MAX}), 3));
        LOADS(paths[i], int64_t, INT64_MIN, -1, INT64_MAX);
        assert_true(hw_vector_save(saver, paths[i], ((float[]){0.1F, -0.0F, 1e-44F, INFINITY}), 4));
        LOADS(paths[i], float, 0.1F, -0.0F, 1e-44F, INFINITY);
    }
    sim_free(saver);
}

static void test_saving_keeps_links_and_reports_failure(void **state)
{
    (void)state;
    const int values[] = {7};
    remove("link.txt");
    assert_int_equal(symlink(PUT("target.txt", "1\n"), "link.txt"), 0);
    Simulation *saver = sim_new();
    assert_true(hw_vector_save(saver, "link.txt", values, 1));
    sim_free(saver);
    LOADS("target.txt", int, 7);
    FAILS(hw_vector_save(sim, "no/such.txt", values, 1), "cannot write 'no/such.txt'");
}

static void test_files_as_saved(void **state)
{
    (void)state;
    LOADS(PUT("v.csv", "\xef\xbb\xbfRun 5\r\nre,im\r\n\"1\", -2,\r\n,,\r\n0x10,4.0e1 # note\r\n"),
          int8_t, 1, -2, 16, 40);
    LOADS(PUT("v.csv", "a;b\n1,5;-2\n"), double, 1.5, -2);
    LOADS(PUT("v.hex", "// top\n@0 ff_fe /* one\n more */ 0x7F\n"), int16_t, -2, 127);
    LOADS(PUT("v.npy", "\x93NUMPY\1\0\x39\0{'descr': '>i2', 'fortran_order': True, 'shape': "
                       "(2,2),}\n\0\1\0\3\0\2\xff\xfc"),
          int, 1, 2, 3, -4);
    LOADS(PUT("v.npy", "\x93NUMPY\1\0\x38\0{'descr': '<f2', 'fortran_order': False, 'shape': "
                       "(2,)}\n\0\x3e\0\xc0"),
          float, 1.5F, -2);
}

static void test_bad_files(void **state)
{
    (void)state;
    REFUSES("missing.txt", int, "No such file");
    REFUSES("v.wav", int, "must end in");
    REFUSES(PUT("v.txt", "1\n128\n"), int8_t, "v.txt:2: element 1 is 128");
    REFUSES(PUT("v.txt", "1.5\n"), int, "does not fit");
    REFUSES(PUT("v.txt", "1x\n2\n"), int, "not a number");
    REFUSES(PUT("v.csv", "1\n#N/A\n"), int, "not a number");
    REFUSES(PUT("v.csv", "re,im\nabout 1,2\n3,4\n"), int, "v.csv:2: 'about'");
    REFUSES(PUT("v.csv", "re,im\n"), int, "holds no numbers");
    REFUSES(PUT("v.csv", "1,,2\n"), int, "column 2 is empty");
    REFUSES(PUT("v.csv", "x\n1\n\"\"\n2\n"), int, "v.csv:3: column 1 is empty");
    REFUSES(PUT("v.tsv", "2.5\t1,500\n"), float, "with '1,500', its numbers have both points");
    REFUSES(PUT("v.csv", "1,2\n3\n"), int, "this row has 1");
    REFUSES(PUT("v.csv", "1,5\n2,25\n"), float, "decimal points");
    REFUSES(PUT("v.hex", "100\n"), uint8_t, "at most 8 bits");
    REFUSES(PUT("v.bin", "abc"), int16_t, "not a whole number");
}

static const char *above(const char *first, const char *rows)
{
    char text[256];
    return put("v.csv", text, snprintf(text, sizeof text, "%s\n%s", first, rows));
}

static void test_a_damaged_first_value_is_no_title(void **state)
{
    (void)state;
    static const char *const values[] = {
        "$12",      "\u20134", "\uff11\uff12", "\u0663",  "\u0967",    "\u20ac 12", "\u00a012",
        "\u200b12", "\2264",   "\24312",       "<5",      "~3",        "=1+2",      "\u201c7\u201d",
        "?",        "-",       "--",           "\u221e",  "\u2013inf", "*****",     "null",
        "None",     "<NA>",    "n/a",          "#DIV/0!", "O5",        "l2",        "about -12"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        REFUSES(above(values[i], "1\n2\n"), int, "v.csv:1: '");
        REFUSES(above("Samples", values[i]), int, "if this line is a title, start it with #");
    }
    REFUSES(above("\u20134", "1\n"), int, "it holds U+2013, which is not ASCII");
    REFUSES(above("$1,$2", "3,4\n"), int, "'$1' in column 1 is not a number");
    REFUSES(above("x1 2 3", "4 5 6\n"), int, "v.csv:1: 'x1 2 3' may be a row with a damaged value");
}

static void test_titles_are_skipped(void **state)
{
    (void)state;
    static const char *const titles[] = {
        "Run 5",     "*** Run 5 ***", "x1,x2",           "o1,o2",        ",re",
        "n,%",       "[V],[A]",       "\u0394t,\u00b5V", "\u5165\u529b", "\xe9t\xe9",
        "Null test", "info,nanos",    "a,b\n----,----",  "# 16 taps"};
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++)
        LOADS(above(titles[i], "1, 2\n"), int, 1, 2);
    LOADS(above("Output of run 5", "1 2 3 4\n"), int, 1, 2, 3, 4);
}

static void test_golden_files(void **state)
{
    (void)state;
    const int16_t values[] = {10, 1000, -3};
    const char *golden = PUT("golden.txt", "10.25\n1004\n-3\n");
    Simulation *passing = sim_new();
    assert_true(hw_vector_check(passing, golden, values, 3, .absolute = 0.25, .relative = 0.004));
    sim_free(passing);
    FAILS(hw_vector_check(sim, golden, values, 3), "2 of 3 elements differ, by up to 4");
    FAILS(hw_vector_check(sim, golden, values, 3, .absolute = 1), "the first is element 1");
    FAILS(hw_vector_check(sim, golden, values, 2, .absolute = 9), "it has 3 elements");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_round_trips),
        cmocka_unit_test(test_files_as_saved),
        cmocka_unit_test(test_saving_keeps_links_and_reports_failure),
        cmocka_unit_test(test_a_damaged_first_value_is_no_title),
        cmocka_unit_test(test_titles_are_skipped),
        cmocka_unit_test(test_bad_files),
        cmocka_unit_test(test_golden_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
