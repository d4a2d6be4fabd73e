#define _GNU_SOURCE
#include "base/preprocessor.h"

#include "base/files.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static void lower_limit(GPid child, int resource, rlim_t most)
{
    struct rlimit limit;
    if (prlimit(child, resource, NULL, &limit) == 0 && limit.rlim_cur > most)
        prlimit(child, resource, &(struct rlimit){most, most}, NULL);
}

// Reads the output and the errors until both end. False if either grows too long first.
static bool capture(Tool *tool, int out, int err)
{
    struct pollfd pipes[] = {{out, POLLIN, 0}, {err, POLLIN, 0}};
    GString *texts[] = {g_string_new(NULL), g_string_new(NULL)};
    bool fits = true;
    while (fits && (pipes[0].fd >= 0 || pipes[1].fd >= 0)) {
        if (poll(pipes, G_N_ELEMENTS(pipes), -1) < 0)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++) {
            if (!pipes[i].revents)
                continue;
            char block[1 << 16];
            ssize_t size = read(pipes[i].fd, block, sizeof block);
            if (size > 0)
                g_string_append_len(texts[i], block, size);
            else
                pipes[i].fd = -1;
            fits &= texts[i]->len <= MAX_TEXT_MIB * MIB;
        }
    }
    tool->out = g_string_free(texts[0], FALSE);
    tool->err = g_string_free(texts[1], FALSE);
    return fits;
}

static Preprocessing stop(const char *path, const char *fault, int limit, const char *unit,
                          Diags *diags)
{
    diag_hint(diag_error(diags, "too-large", nowhere, "'%s' %s more than %d %s", path, fault, limit,
                         unit),
              "check its macros and includes, and let the testbench read its data from a file");
    return PREPROCESSOR_STOPPED;
}

Preprocessing preprocessor_run(Tool *tool, const char *path, Diags *diags)
{
    g_autoptr(GError) error = NULL;
    GPid child = 0;
    int out = -1, err = -1, status = 0;
    if (!g_spawn_async_with_pipes(NULL, (char **)tool->argv->pdata, NULL,
                                  G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES |
                                      G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, &child, NULL, &out, &err, &error))
        fatal("%s", error->message);
    // gcc may have started the preprocessor proper already, but by far most often has not.
    lower_limit(child, RLIMIT_CPU, MAX_FRONT_END_SECONDS);
    lower_limit(child, RLIMIT_DATA, (rlim_t)MAX_FRONT_END_MIB * MIB);
    bool fits = capture(tool, out, err);
    if (!fits)
        kill(child, SIGKILL);
    close(out);
    close(err);
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child)
        fatal("cannot wait for '%s'", (const char *)tool->argv->pdata[0]);
    tool_set_wait_status(tool, status);

    if (!fits)
        return stop(path, "expands to", MAX_TEXT_MIB, "MiB", diags);
    if (tool->status == 0)
        return PREPROCESSED;
    if (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 2 >= MAX_FRONT_END_SECONDS)
        return stop(path, "keeps the preprocessor busy for", MAX_FRONT_END_SECONDS, "seconds",
                    diags);
    if (g_regex_match_simple("^(LLVM ERROR|cc1): out of memory|^virtual memory exhausted|"
                             "^terminate called .*bad_alloc",
                             tool->err, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
        return stop(path, "makes the preprocessor use", MAX_FRONT_END_MIB, "MiB", diags);
    if (tool->signal != SIGSEGV)
        return PREPROCESSOR_FAILED;
    diag_error(
        diags, "too-deep", nowhere,
        "the preprocessor ran out of stack: the macros or conditions of '%s' nest too deeply",
        path);
    return PREPROCESSOR_STOPPED;
}
