#include "../../runtime/hw/layout.h"
#include "../engine/fixture.h"

typedef struct {
    int8_t tag;
    struct {
        int low : 3;
        unsigned high : 7;
    };
    float samples[2];
} Record;

static const HwLayout signed8 = {.kind = HW_LAYOUT_SIGNED, .size = 1, .bits = 8};
static const HwLayout signed32 = {.kind = HW_LAYOUT_SIGNED, .size = 4, .bits = 32};
static const HwLayout unsigned32 = {.kind = HW_LAYOUT_UNSIGNED, .size = 4, .bits = 32};
static const HwLayout float32 = {.kind = HW_LAYOUT_FLOAT, .size = 4, .bits = 32};
static const HwLayout floats = {
    .kind = HW_LAYOUT_ARRAY, .size = 8, .count = 2, .element = &float32};
static const HwMember bit_members[] = {{"low", 0, 3, &signed32}, {"high", 3, 7, &unsigned32}};
static const HwLayout bits = {
    .kind = HW_LAYOUT_STRUCT, .size = 4, .count = 2, .members = bit_members};
static const HwMember members[] = {
    {"tag", 0, 0, &signed8}, {"", 32, 0, &bits}, {"samples", 64, 0, &floats}};
static const HwLayout record = {
    .kind = HW_LAYOUT_STRUCT, .size = 16, .count = 3, .members = members};

static void fill(Record *value, int padding, float sample)
{
    memset(value, padding, sizeof *value);
    value->tag = 1;
    value->low = -2;
    value->high = 100;
    value->samples[0] = 0;
    value->samples[1] = sample;
}

TEST(padding_and_nan_payloads_do_not_count)
{
    Record a;
    Record b;
    fill(&a, 0, __builtin_nanf("1"));
    fill(&b, 0xff, -__builtin_nanf("2"));
    assert_false(hw_layout_differs(&record, &a, &b, NULL));
    unsigned char normal[2][sizeof a];
    hw_layout_normalize(&record, &a, 0, sizeof a, normal[0]);
    hw_layout_normalize(&record, &b, 0, sizeof b, normal[1]);
    assert_memory_equal(normal[0], normal[1], sizeof a);
    assert_memory_equal(normal[1], "\1\0\0\0\x26\3\0\0", 8);
}

TEST(the_first_difference_is_described)
{
    Record a;
    Record b;
    fill(&a, 0, 0.0F);
    fill(&b, 0xff, -0.0F);
    HwDifference difference;
    assert_true(hw_layout_differs(&record, &a, &b, &difference));
    assert_string_equal(difference.path, ".samples[1]");
    assert_string_equal(difference.actual, "-0 (0x80000000)");
    assert_false(hw_layout_part_differs(&record, &a, &b, 0, 12, NULL));
    b.low = 3;
    assert_true(hw_layout_differs(&record, &a, &b, &difference));
    assert_string_equal(difference.path, ".low");
    assert_string_equal(difference.expected, "-2 (0x6)");
    assert_string_equal(difference.actual, "3 (0x3)");
}

TEST(wide_integers_are_compared_up_to_their_width)
{
    const HwLayout wide = {.kind = HW_LAYOUT_UNSIGNED, .size = 16, .bits = 70};
    const uint64_t a[] = {5, 0x21};
    HwDifference difference;
    assert_false(hw_layout_differs(&wide, a, (uint64_t[]){5, 0x61}, &difference));
    assert_true(hw_layout_differs(&wide, a, (uint64_t[]){5, 0x01}, &difference));
    assert_string_equal(difference.expected, "0x00000000000000210000000000000005");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_and_nan_payloads_do_not_count),
        cmocka_unit_test(the_first_difference_is_described),
        cmocka_unit_test(wide_integers_are_compared_up_to_their_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
