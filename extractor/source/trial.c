#include "source/trial.h"

#include "base/files.h"
#include "base/preprocessor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TOKENS_OF_A_LONG_CHAIN = 10000 };

// As in `{[2] = x}` and `, .table[2] = x`.
static bool opens_index_designator(const Unit *unit, unsigned at)
{
    if (!token_is(unit, at, "["))
        return false;
    while (at > 2 && token_is(unit, at - 2, "."))
        at -= 2;
    return is_one_of(unit_token(unit, at - 1)->text, "{ ,");
}

// Most files are spared the time of a second parse.
static bool needs_trial(const Unit *unit)
{
    if (unit->tokens->len > TOKENS_OF_A_LONG_CHAIN)
        return true;
    for (unsigned i = 1; i < unit->tokens->len; i++)
        if (is_one_of(unit_token(unit, i)->text, "_BitInt _ExtInt") ||
            opens_index_designator(unit, i))
            return true;
    return false;
}

// What RLIMIT_DATA has counted so far.
static rlim_t data_in_use(void)
{
    enum { DATA_COLUMN = 5 };
    g_autofree char *line = file_read("/proc/self", "statm");
    g_auto(GStrv) pages = g_strsplit(line, " ", -1);
    return strtoull(pages[DATA_COLUMN], NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

// Passing a limit then ends the child at once, without a word.
static void confine(void)
{
    rlim_t data = data_in_use() + ((rlim_t)MAX_FRONT_END_MIB << 20);
    setrlimit(RLIMIT_DATA, &(struct rlimit){data, data});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_FRONT_END_SECONDS, MAX_FRONT_END_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    close(STDERR_FILENO);
}

static void refuse(const Unit *unit, int ending, Diags *diags)
{
    const SourcePos nowhere = {0};
    if (ending == SIGSEGV)
        diag_error(diags, "too-deep", nowhere,
                   "the parser ran out of stack: the types of '%s' nest too deeply", unit->path);
    else if (ending == SIGABRT)
        diag_hint(diag_error(diags, "too-large", nowhere,
                             "'%s' makes the parser use more than %d MiB", unit->path,
                             MAX_FRONT_END_MIB),
                  "an initialiser takes 8 bytes for each element up to the last that it sets");
    else
        diag_hint(diag_error(diags, "too-large", nowhere,
                             "'%s' keeps the parser busy for more than %d seconds", unit->path,
                             MAX_FRONT_END_SECONDS),
                  "check its initialisers and the widths of its constants");
}

bool unit_passes_trial(const Unit *unit, UnitParser *parse, CXIndex index, Diags *diags)
{
    if (!needs_trial(unit))
        return true;
    pid_t child = fork();
    if (child == 0) {
        confine();
        parse(unit, index);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        fatal("cannot try parsing '%s': %s", unit->path, strerror(errno));
    if (WIFSIGNALED(status))
        refuse(unit, WTERMSIG(status), diags);
    return !WIFSIGNALED(status);
}
