// The address map, ROMs, memory modes and a workload of one's own.
#include "bench.h"

enum { MEBIBYTE = 1 << 20, LOOPS = 1000 };

// Stores a0 to the page after the code LOOPS times, and calls with a0 = 0.
static const uint32_t STORING[] = {
    0x00001297, // auipc t0, 1
    0x3e800513, // li a0, 1000
    0x00a2b023, // sd a0, 0(t0)
    0xfff50513, // addi a0, a0, -1
    0xfe051ce3, // bnez a0, .-8
    0x00000073, // ecall
};
static const uint64_t STORED_AT = HW_MEMORY_BASE + HW_GUEST_PAGE;

TEST(tells_what_is_memory)
{
    HwSystem *system = bench_system((HwSystemOptions){.memory_size = MEBIBYTE}, NULL, 0);
    hw_system_add_shadow_rom(system, HW_MEMORY_BASE - HW_GUEST_PAGE, HW_GUEST_PAGE);
    uint64_t end = HW_MEMORY_BASE + MEBIBYTE, word = 0x1122334455667788, found = 0;
    assert_int_equal(hw_system_memory_size(system), MEBIBYTE);
    assert_true(hw_system_is_memory(system, end - 1) && !hw_system_is_memory(system, end));
    assert_false(hw_system_is_memory(system, HW_UART_BASE));
    assert_true(hw_system_is_shadow_rom(system, HW_MEMORY_BASE - 1));
    assert_false(hw_system_is_shadow_rom(system, HW_MEMORY_BASE));

    assert_true(hw_system_write(system, HW_MEMORY_BASE - 4, &word, sizeof word));
    assert_true(hw_system_zero(system, HW_MEMORY_BASE - 1, 2));
    assert_true(hw_system_read(system, HW_MEMORY_BASE - 4, &found, sizeof found));
    assert_int_equal(found, 0x1122330000667788);
    assert_false(hw_system_write(system, end - 4, &word, sizeof word));
    assert_true(hw_system_read(system, end - 8, &found, sizeof found));
    assert_int_equal(found, 0);
    assert_false(hw_system_read(system, HW_UART_BASE, &found, 1));
    assert_false(hw_system_zero(system, HW_MEMORY_BASE, UINT64_MAX));
    assert_clean_run();
}

TEST(runs_a_workload_of_ones_own)
{
    HwSystem *system = bench_system((HwSystemOptions){0}, STORING, sizeof STORING);
    assert_clean_run();
    uint64_t stored;
    hw_memory_read(hw_system_memory(system), STORED_AT, &stored, sizeof stored);
    assert_int_equal(stored, 1);
    assert_int_equal(((BenchWorkload *)hw_system_workload(system))->calls, 1);
}

TEST(a_hart_cannot_store_to_rom)
{
    HwSystem *system = bench_system((HwSystemOptions){0}, STORING, sizeof STORING);
    hw_system_add_shadow_rom(system, HW_MEMORY_BASE, 2 * HW_GUEST_PAGE);
    assert_int_equal(sim_run(test_sim), 139);
    assert_logged("bench_code+0x8");
    assert_logged("0x80001000");
}

BODY(store_to_rom)
{
    assert_int_equal(bench_load(arg, HW_GUEST_PAGE, 1), 'x');
    bench_store(arg, HW_GUEST_PAGE, 1, 1);
}

TEST(a_master_cannot_store_to_rom)
{
    HwSystem *system = bench_system((HwSystemOptions){0}, NULL, 0);
    hw_system_add_shadow_rom(system, HW_GUEST_PAGE, HW_GUEST_PAGE);
    hw_system_write(system, HW_GUEST_PAGE, "x", 1);
    sim_spawn(test_sim, "master", store_to_rom, system);
    assert_failed_run("master writes 1 bytes at 0x1000, but 'ROM' (0x1000 to 0x1fff) is read-only");
}

TEST(refuses_a_bad_rom)
{
    static const struct {
        uint64_t base, size;
        const char *cause;
    } cases[] = {
        {0x1800, 0x1000, "whole 4 KiB pages"},
        {0x2000, 0x2000, "overlaps another"},
        {HW_MEMORY_BASE - 0x1000, 0x2000, "only part of it"},
        {HW_UART_BASE, 0x1000, "overlaps 'system.uart'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++, fixture_restart()) {
        HwSystem *system = bench_system((HwSystemOptions){0}, NULL, 0);
        hw_system_add_shadow_rom(system, 0x3000, 0x1000);
        hw_system_add_shadow_rom(system, cases[i].base, cases[i].size);
        assert_int_equal(sim_run(test_sim), 2);
        assert_logged(cases[i].cause);
    }
}

TEST(needs_a_workload)
{
    hw_system_new(test_sim, "idle", sim_clock_new(test_sim, "clock", SIM_NS), (HwSystemOptions){0});
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged("idle has nothing to run");
}

// Starts in one mode and, after about 100 stores in the atomic one, changes to the other.
static uint64_t timed_stores(HwMemoryMode first, HwMemoryMode second, SimTime *end)
{
    fixture_restart();
    HwSystem *system =
        bench_system((HwSystemOptions){.memory_mode = first, .memory_latency = 100 * SIM_NS},
                     STORING, sizeof STORING);
    sim_run_until(test_sim, (SimTime)300 * BENCH_PERIOD);
    hw_system_set_memory_mode(system, second);
    assert_int_equal(hw_system_memory_mode(system), second);
    assert_clean_run();
    *end = sim_now(test_sim);
    return hw_memory_counts(hw_system_memory(system)).writes;
}

TEST(switches_the_memory_mode)
{
    SimTime atomic, slowing, hastening, timing;
    assert_int_equal(timed_stores(HW_MEMORY_ATOMIC, HW_MEMORY_ATOMIC, &atomic), 0);
    assert_int_equal(timed_stores(HW_MEMORY_TIMING, HW_MEMORY_TIMING, &timing), LOOPS);
    assert_in_range(timed_stores(HW_MEMORY_ATOMIC, HW_MEMORY_TIMING, &slowing), 890, 950);
    assert_in_range(timed_stores(HW_MEMORY_TIMING, HW_MEMORY_ATOMIC, &hastening), 10, 30);
    assert_true(atomic < hastening && hastening < slowing && slowing < timing);
    assert_true(timing - atomic >= 100 * SIM_NS * LOOPS);
}

TEST(drains_although_some_hart_is_always_in_an_access)
{
    HwSystem *system = bench_system((HwSystemOptions){.harts = 8,
                                                      .memory_mode = HW_MEMORY_TIMING,
                                                      .memory_latency = 50 * SIM_NS},
                                    STORING, sizeof STORING);
    sim_run_until(test_sim, SIM_US);
    hw_system_set_memory_mode(system, HW_MEMORY_ATOMIC);
    assert_clean_run();
    assert_in_range(hw_memory_counts(hw_system_memory(system)).writes, 80,
                    96); // those of the first 1 us
    for (unsigned i = 0; i < hw_system_hart_count(system); i++)
        assert_in_range(hw_hart_reg(hw_system_hart(system, i), HW_REG_A0), 0, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(tells_what_is_memory),       CASE(runs_a_workload_of_ones_own),
        CASE(a_hart_cannot_store_to_rom), CASE(a_master_cannot_store_to_rom),
        CASE(refuses_a_bad_rom),          CASE(needs_a_workload),
        CASE(switches_the_memory_mode),   CASE(drains_although_some_hart_is_always_in_an_access),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
