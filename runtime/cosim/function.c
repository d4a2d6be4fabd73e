// Turns each call of a plain function into a launch of its hardware.
//
// At the timed and rtl levels the hardware works on the testbench's memory in place of the C. In
// co-simulation the C runs first, under watch; the hardware then works on a journal of what that
// memory held before, and the two outcomes are compared.
#include "cosim/function.h"

#include "cosim/function_buses.h"
#include "cosim/function_standby.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    // A launch is a hang after this many cycles, and this many more for each step of the model.
    HANG_BASE_CYCLES = 1000000,
    HANG_CYCLES_PER_STEP = 256,
    // A run this short is repeated beside the C on the mere chance of an index past its array.
    SHORT_RUN_CYCLES = 1000000,
    LONGEST_PAUSE = 4,
    FAILURE_TEXT_BYTES = 1024,
};

HwFunctionRun hw_run;

static struct {
    uint64_t launches, cycles;
    uint64_t given_limit; // 0 if the user set none
    SimRandom pauses;
} totals;

const char *hw_function_hardware(void)
{
    return hw_run.settings.level == HW_LEVEL_RTL ? "the RTL" : "the timed level";
}

static void report(void)
{
    hw_function_rtl_end_trace(false);
    hw_standby_close(hw_run.cycle);
    sim_result_add("launches", totals.launches);
    sim_result_add("cycles", totals.cycles);
    sim_result_add("end_time_ps", hw_run.cycle * hw_run.function->period_ps);
    sim_result_add("compared", hw_run.settings.cosim ? totals.launches : 0);
    bool may_overrun = hw_run.had_larger_argument ||
                       (hw_run.had_unsized_argument && totals.cycles < SHORT_RUN_CYCLES);
    sim_result_add("doubtful_arguments", hw_run.may_overlap || may_overrun);
    hw_function_log_finish(totals.launches, totals.cycles);
}

void hw_function_fail(HwFailure failure, const char *kind, const char *format, ...)
{
    fflush(NULL);
    if (failure == HW_FAILURE_DISAGREEMENT && hw_run.settings.cosim)
        sim_result_add("mismatches", !hw_function_blame_arguments());
    fprintf(stderr, "hwkit: error: %s in %s", kind, hw_run.function->name);
    if (failure != HW_FAILURE_REFUSED)
        fprintf(stderr, ", launch %" PRIu64 ", cycle %" PRIu64, hw_run.launch, hw_run.cycle);
    fputs(": ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    char text[FAILURE_TEXT_BYTES] = "";
    snprintf(text, sizeof text, "failure:%s in launch %" PRIu64 ", cycle %" PRIu64 ": ", kind,
             hw_run.launch, hw_run.cycle);
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    text[strcspn(text, "\n")] = '\0';
    sim_result_add(text, 1);
    if (hw_run.settings.command && failure != HW_FAILURE_REFUSED)
        fprintf(stderr, "repeat with: %s\n", hw_run.settings.command);

    int status = failure == HW_FAILURE_REFUSED ? 2 : 1;
    hw_function_rtl_end_trace(true);
    report();
    sim_result_add("status", (uint64_t)status);
    _exit(status);
}

void *hw_function_resize(void *memory, size_t size)
{
    memory = memory ? realloc(memory, size) : calloc(1, size + 1);
    if (!memory)
        hw_function_fail(HW_FAILURE_TEST, "failure", "out of memory");
    return memory;
}

static void open_ports(const HwFunction *function)
{
    hw_run.call.windows = hw_function_resize(NULL, function->port_count * sizeof(HwWindow));
    hw_run.memories = hw_function_resize(NULL, function->port_count * sizeof(HwFunctionMemory));
    for (size_t i = 0; i < function->port_count; i++) {
        const HwFunctionPort *port = &function->ports[i];
        hw_run.memories[i] = (HwFunctionMemory){.port = port, .window = &hw_run.call.windows[i]};
        if (port->word_bytes)
            hw_run.memories[i].words =
                (hw_function_port_bytes(port) + port->word_bytes - 1) / port->word_bytes;
        if (port->kind == HW_FUNCTION_RETURN) {
            hw_run.returned = port;
            hw_run.call.result = hw_function_resize(NULL, port->layout->size);
        }
    }
}

static void open_run(void)
{
    const HwFunction *function = hw_run.function = &hwkit_function;
    const char *malformed = hw_settings_read(&hw_run.settings);
    if (malformed)
        hw_function_fail(HW_FAILURE_REFUSED, "bad setting", "%s is malformed", malformed);
    hw_run.settings.level =
        hw_settings_level(&hw_run.settings, function->name, hw_run.settings.level);
    hw_run.is_logging = hw_run.settings.transfers != NULL;
    totals.given_limit = getenv("HWKIT_PROGRESS_LIMIT") ? hw_run.settings.progress_limit : 0;

    hw_standby_open(function->name, hw_level_name(hw_run.settings.level), function->period_ps,
                    &hw_run.call.cycle_limit);
    hw_run.seed = hw_standby_seed();
    totals.pauses = (SimRandom){hw_run.seed};
    open_ports(function);
    hw_function_buses_open();
    if (hw_run.settings.level == HW_LEVEL_RTL)
        hw_function_rtl_open();
    else
        hw_run.call.site_cycles =
            hw_function_resize(NULL, function->timed->site_count * sizeof(uint64_t));
    atexit(report);
}

bool hw_function_begin(void *const *arguments, const void *frame)
{
    if (hw_function_is_running)
        return false;
    if (!hw_run.function)
        open_run();
    hw_run.launch++;
    hw_function_bind(arguments);
    if (hw_run.settings.cosim) {
        hw_function_is_running = true;
        hw_function_watch_model(frame);
    }
    return true;
}

static uint64_t pause_before_start(void)
{
    if (!hw_run.settings.stall || sim_random_below(&totals.pauses, 100) >= hw_run.settings.stall)
        return 0;
    return 1 + sim_random_below(&totals.pauses, LONGEST_PAUSE);
}

static uint64_t stop_model(void)
{
    if (!hw_run.settings.cosim)
        return UINT64_MAX / 2;
    uint64_t steps = hw_function_stop_watching();
    hw_function_is_running = false;
    return HANG_BASE_CYCLES + steps * (HANG_CYCLES_PER_STEP + hw_run.function->deepest_region);
}

static void run_hardware(void)
{
    HwCall *call = &hw_run.call;
    uint64_t reasonable = stop_model();
    call->cycle_limit = totals.given_limit ? totals.given_limit : reasonable;
    hw_standby_check();
    call->exited = false;
    hw_run.start_cycle = hw_run.cycle + pause_before_start();
    if (hw_run.is_logging)
        hw_function_log_start();
    hw_function_buses_begin_launch();

    uint64_t cycles = hw_run.settings.level == HW_LEVEL_RTL ? hw_function_rtl_launch()
                                                            : hw_run.function->timed->run(call);
    hw_run.cycle = hw_run.start_cycle + cycles;
    hw_standby_check();
    if (cycles > call->cycle_limit)
        hw_function_fail(totals.given_limit ? HW_FAILURE_TEST : HW_FAILURE_DISAGREEMENT, "hang",
                         "%s did not raise ap_done within %" PRIu64
                         " cycles; --max-cycles sets this limit",
                         hw_function_hardware(), call->cycle_limit);
    uint64_t stream = (uint64_t)call->status - HWKIT_OUT_OF_TURN;
    if (call->exited && stream < hw_run.function->port_count)
        hw_function_fail(HW_FAILURE_TEST, "misuse of a stream",
                         "'%s' is an axis port, so the kernel must access its elements once each, "
                         "in order from 0; m_axi allows any order",
                         hw_run.function->ports[stream].name);
    if (hw_run.is_logging)
        hw_function_log_done();
    totals.launches++;
    totals.cycles += cycles ? cycles : 1;
    hw_standby_launch(hw_run.start_cycle, hw_run.cycle);
}

static void end_launch(void)
{
    hw_run.cycle++;
    if (!hw_run.call.exited)
        return;
    fprintf(stderr, "hwkit: launch %" PRIu64 " of %s exited with status %" PRId32 "\n",
            hw_run.launch, hw_run.function->name, hw_run.call.status);
    exit(hw_run.call.status);
}

void *hw_function_finish(const void *model_result)
{
    run_hardware();
    if (hw_run.settings.cosim)
        hw_function_compare(model_result, false, 0);
    end_launch();
    return hw_run.call.result;
}

void hw_function_model_exited(int status)
{
    run_hardware();
    hw_function_compare(NULL, true, status);
    end_launch();
}
