// Jobs start by posix_spawn, since copying an address space that holds LLVM would cost more than a
// short simulation. Each leads a process group, so that a timeout also ends its children.
#define _GNU_SOURCE
#include "regress/pool.h"

#include "base/files.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT_BYTES = 8192, MOST_WORKERS = 4096 };

#define TIMEOUT_CHECK_SECONDS 0.1

typedef struct {
    TempDir *work;
    pid_t pid; // 0 if the slot is free
    size_t index;
    gint64 began;
    Ended ended;
} Slot;

// True if a child ended or the time passed. Signals stay blocked from the first call on, so that an
// interruption between two calls is not lost, and the results so far are still written.
static bool await_signal(double seconds)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    static bool interrupted;
    static sigset_t awaited;
    if (!sigismember(&awaited, SIGCHLD)) {
        sigaddset(&awaited, SIGCHLD);
        for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
            struct sigaction action;
            if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
                sigaddset(&awaited, interruptions[i]);
        }
        sigprocmask(SIG_BLOCK, &awaited, NULL);
    }
    struct timespec time = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    int signal = interrupted ? 0 : sigtimedwait(&awaited, NULL, &time);
    interrupted |= signal > 0 && signal != SIGCHLD;
    return !interrupted;
}

bool pool_sleep(double seconds)
{
    gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    for (gint64 left; (left = end - g_get_monotonic_time()) > 0;)
        if (!await_signal((double)left / G_USEC_PER_SEC))
            return false;
    return await_signal(0);
}

static pid_t spawn(const Tool *tool, const char *work)
{
    g_autofree char *log = g_build_filename(work, "output", NULL);
    unlink(log); // some file systems flush a file that is truncated and written again
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (tool->directory)
        posix_spawn_file_actions_addchdir_np(&actions, tool->directory);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    char **argv = (char **)tool->argv->pdata;
    pid_t pid = 0;
    int error = posix_spawn(&pid, argv[0], &actions, &attributes, argv,
                            tool->environment ? tool->environment : environ);
    if (error)
        fatal("cannot start '%s': %s", argv[0], g_strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return pid;
}

static void start(Slot *slot, size_t index, PoolJobs jobs, PoolLimits limits)
{
    if (!slot->work)
        slot->work = temp_dir_new();
    Tool *process = jobs.start(index, slot->work, jobs.data);
    if (!process)
        return;
    slot->index = index;
    slot->ended = (Ended){.process = process, .work = slot->work};
    slot->began = g_get_monotonic_time();
    slot->pid = spawn(process, slot->work);
    // So that a job which hangs does not run for ever if we are killed outright.
    rlim_t backstop = ((rlim_t)limits.timeout_seconds + 1) * g_get_num_processors();
    if (limits.timeout_seconds)
        prlimit(slot->pid, RLIMIT_CPU, &(struct rlimit){backstop, backstop}, NULL);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static void tend(Slot *slot, PoolJobs jobs, PoolLimits limits)
{
    Ended *ended = &slot->ended;
    ended->seconds = (double)(g_get_monotonic_time() - slot->began) / G_USEC_PER_SEC;
    int status = 0;
    struct rusage usage;
    if (wait4(slot->pid, &status, WNOHANG, &usage) == slot->pid) {
        slot->pid = 0;
        ended->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        tool_set_wait_status(ended->process, status);
        jobs.finish(slot->index, ended, jobs.data);
    } else if (limits.timeout_seconds && ended->seconds > limits.timeout_seconds) {
        ended->timed_out = true;
        kill(-slot->pid, SIGKILL);
    }
}

static void release(Slot *slot)
{
    if (slot->pid) {
        kill(-slot->pid, SIGKILL);
        waitpid(slot->pid, NULL, 0);
        tool_free(slot->ended.process);
    }
    g_clear_pointer(&slot->work, temp_dir_free);
}

void pool_check_workers(int workers, Diags *diags)
{
    if (workers < 1 || workers > MOST_WORKERS)
        diag_error(diags, "usage", (SourcePos){0}, "--jobs takes a number from 1 to %d",
                   MOST_WORKERS);
}

bool pool_run(size_t count, PoolJobs jobs, PoolLimits limits)
{
    g_autofree Slot *slots = g_new0(Slot, limits.workers);
    size_t next = 0;
    bool goes_on = await_signal(0);
    while (goes_on) {
        bool busy = false;
        for (Slot *slot = slots; slot < slots + limits.workers; slot++) {
            if (slot->pid)
                tend(slot, jobs, limits);
            while (!slot->pid && next < count)
                start(slot, next++, jobs, limits);
            busy |= slot->pid != 0;
        }
        if (!busy)
            break;
        goes_on = await_signal(TIMEOUT_CHECK_SECONDS);
    }
    for (unsigned i = 0; i < limits.workers; i++)
        release(&slots[i]);
    return goes_on;
}

char *ended_output(const Ended *ended)
{
    g_autofree char *path = g_build_filename(ended->work, "output", NULL);
    char text[OUTPUT_KEPT_BYTES];
    size_t length = 0;
    FILE *log = fopen(path, "r");
    if (log) {
        fseek(log, -OUTPUT_KEPT_BYTES, SEEK_END); // fails, and stays at the start, if it is shorter
        length = fread(text, 1, sizeof text, log);
        fclose(log);
    }
    return g_utf8_make_valid(text, (gssize)length);
}
