// Each test runs cases of a guest program in a new, temporary folder.
#define _GNU_SOURCE
#include <hwkit/hw_system.h>

#include <fcntl.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

// ---- A device for the driver ----

typedef struct {
    HwTarget target;
    HwSystem *system;
    SimEvent *done;
    uint64_t address;
} Doubler;

static void doubler_access(HwTarget *target, HwBurst *burst)
{
    Doubler *doubler = (Doubler *)target;
    memcpy(&doubler->address, burst->data, sizeof doubler->address);
    hw_system_set_interrupt(doubler->system, 1, false);
    sim_event_schedule_in(doubler->done, SIM_MS);
    hw_burst_answer(burst);
}

static void doubler_finishes(Simulation *sim, void *arg)
{
    Doubler *doubler = arg;
    uint32_t word;
    SIM_CHECK(sim, hw_system_read(doubler->system, doubler->address, &word, sizeof word));
    word *= 2;
    hw_system_write(doubler->system, doubler->address, &word, sizeof word);
    hw_system_set_interrupt(doubler->system, 1, true);
}

static void attach_doubler(HwSystem *system)
{
    Simulation *sim = hw_system_obj(system)->sim;
    Doubler *doubler = SIM_OBJ_NEW(Doubler, sim, "doubler", NULL);
    doubler->target.access = doubler_access;
    doubler->system = system;
    doubler->done = sim_event_new(sim, "doubled", doubler_finishes, doubler);
    hw_system_attach_target(system, &doubler->target, HW_DEVICE_BASE, 8, 1);
}

// ---- Running a case ----

typedef struct {
    const char *name;
    bool is_portable;
    HwSystemOptions system;
    const char *save_to, *restore_from;
    SimTime save_at;
    int status; // expected, as is this part of the messages
    const char *message;
} Run;

static char messages[4096];

static void read_file(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
}

// Gives the time at the end.
static SimTime run(Run options)
{
    Simulation *sim = sim_new();
    FILE *log = fopen("log", "w");
    sim_set_log(sim, log);
    HwSystem *system =
        hw_system_new(sim, "system", sim_clock_new(sim, "clock", 10 * SIM_NS), options.system);
    hw_system_set_console(system, (HwConsole){-1, fileno(log), -1});
    attach_doubler(system);
    HwProgramOptions program = {.arguments = (const char *[]){options.name, NULL},
                                .environment = (const char *[]){"COLOUR=dark blue", NULL},
                                .folders =
                                    (const char *[]){options.is_portable ? "." : "open", NULL},
                                .read_folders = (const char *[]){"shelf", NULL}};
    hw_system_load(system, options.is_portable ? GUESTS "/portable_calls" : GUESTS "/board_calls",
                   program);
    if (options.save_to)
        sim_checkpoint_at(sim, options.save_at, options.save_to);
    if (options.restore_from)
        sim_restore(sim, options.restore_from);
    int status = sim_run(sim);
    SimTime end = sim_now(sim);
    sim_free(sim);
    fclose(log);
    read_file("log", messages, sizeof messages);
    if (status != options.status || (options.message && !strstr(messages, options.message)))
        fail_msg("%s gave %d: %s", options.name, status, messages);
    return end;
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int enter_folder(void **state)
{
    *state = strdup("/tmp/hwkit-process-XXXXXX");
    if (!mkdtemp(*state) || chdir(*state) || mkdir("open", 0777) || mkdir("open-too", 0777) ||
        mkdir("shelf", 0777))
        return -1;
    write_file("secret", "secret");
    write_file("shelf/book", "0123456789");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    int result = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

// ---- The tests ----

static void test_ordinary_calls(void **state)
{
    (void)state;
    static const char *const names[] = {"start",        "files",   "folders",      "memory",
                                        "mapped_files", "signals", "changing_code"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        run((Run){.name = names[i], .is_portable = true});
        assert_string_equal(messages, "");
    }
    run((Run){.name = "signals",
              .is_portable = true,
              .system = {.memory_mode = HW_MEMORY_TIMING, .memory_latency = 95 * SIM_NS}});
}

static void test_clocks_read_simulated_time(void **state)
{
    (void)state;
    assert_int_equal(run((Run){.name = "clocks"}) / SIM_SEC, 86400);
}

static void test_a_driver_finds_and_waits_for_its_device(void **state)
{
    (void)state;
    run((Run){.name = "driver"});
    run((Run){.name = "driver", .system.memory_mode = HW_MEMORY_TIMING});
}

static void test_files_stay_within_the_folders(void **state)
{
    (void)state;
    char text[16];
    run((Run){.name = "confined"});
    read_file("secret", text, sizeof text);
    assert_string_equal(text, "secret");
    assert_int_not_equal(access("new", F_OK), 0);
}

static void test_bad_arguments_do_no_harm(void **state)
{
    (void)state;
    run((Run){.name = "careless"});
}

static void test_an_unknown_call_is_reported_once(void **state)
{
    (void)state;
    run((Run){.name = "unknown_calls", .message = "system call 4000 at pc"});
    assert_ptr_equal(strchr(messages, '\n'), strrchr(messages, '\n'));
}

static void test_faults_say_where(void **state)
{
    (void)state;
    run((Run){.name = "wild_store", .status = 139, .message = "cannot store to address 0x123"});
    assert_non_null(strstr(messages, "(wild_store+0x"));
    run((Run){
        .name = "wild_instruction", .status = 132, .message = "illegal instruction 0x30002073"});
    run((Run){.name = "endless", .status = 139, .message = "overflowed its stack of 8192 KiB"});
    run((Run){.name = "abort", .status = 134, .message = "signal 6"});
    run((Run){.name = "greedy",
              .system.memory_size = 8 << 20,
              .status = 137,
              .message = "used up the 8192 KiB"});
}

static void test_a_restored_process_goes_on_alike(void **state)
{
    (void)state;
    char unbroken[1024], restored[1024];
    // Before its files are open, in a sleep, and in a loop.
    static const SimTime times[] = {20 * SIM_US, 9 * SIM_MS, 2500 * SIM_US};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        SimTime end = run((Run){.name = "lasting", .save_to = "saved", .save_at = times[i]});
        read_file("open/copy", unbroken, sizeof unbroken);
        assert_int_equal(truncate("open/copy", (off_t)strlen(unbroken) / 2), 0);
        assert_int_equal(run((Run){.name = "lasting", .restore_from = "saved"}), end);
        read_file("open/copy", restored, sizeof restored);
        assert_string_equal(restored, unbroken);
    }
    unlink("open/copy");
    run((Run){.name = "lasting", .restore_from = "saved", .status = 2, .message = "open/copy"});
    run((Run){.name = "unsaveable",
              .save_to = "saved",
              .save_at = SIM_MS,
              .status = 1,
              .message = "open/gone"});
}

static void test_files_that_the_saving_run_went_on_to_change_are_refused(void **state)
{
    (void)state;
    write_file("open/journal", "start");
    write_file("open/total", "1");
    run((Run){.name = "bookkeeping", .save_to = "saved", .save_at = SIM_MS});
    run((Run){.name = "bookkeeping",
              .restore_from = "saved",
              .status = 2,
              .message = "open/journal has changed"});
    write_file("open/journal", "start");
    run((Run){.name = "bookkeeping",
              .restore_from = "saved",
              .status = 2,
              .message = "open/total has changed"});
    write_file("open/total", "1");
    run((Run){.name = "bookkeeping", .restore_from = "saved"});
}

static void test_an_edited_input_is_refused(void **state)
{
    (void)state;
    write_file("shelf/book", "chapter");
    run((Run){.name = "lasting", .save_to = "saved", .save_at = 5 * SIM_MS});
    write_file("shelf/book", "chaptor");
    run((Run){.name = "lasting",
              .restore_from = "saved",
              .status = 2,
              .message = "shelf/book has changed"});
    write_file("shelf/book", "chapters");
    run((Run){.name = "lasting", .restore_from = "saved"});
}

static void test_a_driver_is_restored_while_it_waits(void **state)
{
    (void)state;
    SimTime end = run((Run){.name = "driver", .save_to = "saved", .save_at = 4 * SIM_MS});
    assert_int_equal(run((Run){.name = "driver", .restore_from = "saved"}), end);
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(test_ordinary_calls),
        IN_NEW_FOLDER(test_clocks_read_simulated_time),
        IN_NEW_FOLDER(test_a_driver_finds_and_waits_for_its_device),
        IN_NEW_FOLDER(test_files_stay_within_the_folders),
        IN_NEW_FOLDER(test_bad_arguments_do_no_harm),
        IN_NEW_FOLDER(test_an_unknown_call_is_reported_once),
        IN_NEW_FOLDER(test_faults_say_where),
        IN_NEW_FOLDER(test_a_restored_process_goes_on_alike),
        IN_NEW_FOLDER(test_an_edited_input_is_refused),
        IN_NEW_FOLDER(test_files_that_the_saving_run_went_on_to_change_are_refused),
        IN_NEW_FOLDER(test_a_driver_is_restored_while_it_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
