#include "mover.h"

static HwMemory *plain_memory(void)
{
    return hw_memory_new(test_sim, "dram", (HwMemoryOptions){0});
}

TEST(space_follows_what_is_written)
{
    HwMemory *memory = plain_memory();
    hw_memory_reserve(memory, "all", 1, UINT64_MAX);
    for (uint64_t k = 1; k <= 500; k++) // each across two pages
        hw_memory_write(memory, (k << 54) - 4, &k, sizeof k);
    for (uint64_t k = 1, value; k <= 500; k++) {
        hw_memory_read(memory, (k << 54) - 4, &value, sizeof value);
        assert_int_equal(value, k);
        hw_memory_read(memory, UINT64_MAX - 7 - (k << 40), &value, sizeof value);
        assert_int_equal(value, 0);
    }
    assert_int_equal(hw_memory_counts(memory).resident_bytes, 1000 * 4096);
    hw_memory_free(memory, 1);
    hw_memory_reserve(memory, "again", (1ULL << 54) - 4, 1);
    uint8_t byte;
    hw_memory_read(memory, (1ULL << 54) - 4, &byte, 1);
    assert_int_equal(byte, 0);
    assert_clean_run();
}

TEST(freed_room_is_used_again_and_holds_zeros)
{
    HwMemory *memory =
        hw_memory_new(test_sim, "sram", (HwMemoryOptions){.base = 0x8000, .size = 0x1000});
    for (uint32_t round = 1, value; round < 50; round++) {
        uint64_t address = hw_memory_alloc(memory, "piece", 1500);
        assert_in_range(address, 0x8000, 0x9000 - 1500);
        assert_int_equal(address % 64, 0);
        hw_memory_read(memory, address + 1496, &value, sizeof value);
        assert_int_equal(value, 0);
        hw_memory_write(memory, address + 1496, &round, sizeof round);
        hw_memory_free(memory, address);
    }
    assert_string_equal(log_text(), "");
    assert_int_equal(hw_memory_alloc(memory, "whale", 0x1001), 0);
    assert_failed_run("sram has no room for the 4097 bytes of 'whale'");
}

TEST(buffers_may_not_overlap)
{
    HwMemory *memory = plain_memory();
    hw_memory_reserve(memory, "ring", 0x100, 0x100);
    hw_memory_reserve(memory, "table", 0x1ff, 8);
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged("cannot reserve 8 bytes at 0x1ff in dram: they overlap 'ring' (0x100 to 0x1ff)");
}

TEST(a_stray_load_is_named)
{
    HwMemory *memory = plain_memory();
    hw_memory_reserve(memory, "samples", 0x1000, 100);
    hw_memory_reserve(memory, "far", 0x2000, 100);
    mover_new("dma", HW_TARGET(memory), load_words, 0x1000, 26);
    assert_failed_run("dma.mem reads 40 bytes at 0x1040 in cycle 5, but 0x1064 is outside every "
                      "buffer of dram: it is 0 bytes past the end of the nearest, 'samples' "
                      "(0x1000 to 0x1063)");
}

TEST(a_stray_store_is_named)
{
    HwMemory *memory = plain_memory();
    hw_memory_reserve(memory, "far", 0x100, 100);
    hw_memory_reserve(memory, "results", 0x1000, 100);
    mover_new("dma", HW_TARGET(memory), store_words, 0xff8, 1);
    assert_failed_run("it is 8 bytes before the start of the nearest, 'results'");
}

TEST(a_stray_testbench_is_named)
{
    HwMemory *memory = plain_memory();
    char text[8];
    assert_false(hw_memory_read(memory, hw_memory_alloc(memory, "text", 7), text, sizeof text));
    assert_failed_run("the testbench reads 8 bytes at");
}

static void reverse_five(Mover *self)
{
    char text[5];
    hw_burst_read(self->mem, self->address, text, 5);
    hw_burst_write(self->mem, self->address,
                   ((char[]){text[4], text[3], text[2], text[1], text[0]}), 5);
}

TEST(a_buffer_may_end_within_a_bus_word)
{
    HwMemory *memory = plain_memory();
    char text[6] = "";
    hw_memory_reserve(memory, "text", 0x1001, 5);
    hw_memory_write(memory, 0x1001, "live!", 5);
    mover_new("dma", HW_TARGET(memory), reverse_five, 0x1001, 0);
    assert_clean_run();
    hw_memory_read(memory, 0x1001, text, 5);
    assert_string_equal(text, "!evil");
}

static uint64_t cycles_of(void (*job)(Mover *), uint32_t words, HwMemoryOptions options)
{
    fixture_restart();
    HwMemory *memory = hw_memory_new(test_sim, "dram", options);
    uint64_t address = hw_memory_alloc(memory, "data", words * sizeof(uint32_t));
    Mover *mover = mover_new("dma", HW_TARGET(memory), job, address, words);
    assert_clean_run();
    return mover->cycles;
}

TEST(latency_is_paid_once_and_then_a_word_moves_each_clock)
{
    HwMemoryOptions slow = {.latency = 200 * PERIOD};
    assert_int_equal(cycles_of(load_words, 1, (HwMemoryOptions){0}), 4);
    assert_int_equal(cycles_of(load_words, 1, slow), 204);
    assert_int_equal(cycles_of(load_words, 4097, slow), 204 + 4096);
    assert_int_equal(cycles_of(store_words, 4096 + 16, slow) - cycles_of(store_words, 16, slow),
                     4096);
}

TEST(bandwidth_sets_the_pace)
{
    HwMemoryOptions narrow = {.bytes_per_second = 100000000}; // a byte a cycle
    assert_in_range(cycles_of(load_words, 1000, narrow), 4000, 4010);
    assert_in_range(cycles_of(store_words, 1000, narrow), 4000, 4050);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(space_follows_what_is_written),
        CASE(freed_room_is_used_again_and_holds_zeros),
        CASE(buffers_may_not_overlap),
        CASE(a_stray_load_is_named),
        CASE(a_stray_store_is_named),
        CASE(a_stray_testbench_is_named),
        CASE(a_buffer_may_end_within_a_bus_word),
        CASE(latency_is_paid_once_and_then_a_word_moves_each_clock),
        CASE(bandwidth_sets_the_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
