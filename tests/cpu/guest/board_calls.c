// What only a simulated board does. test_process.c sets the scene for each case.
#define _GNU_SOURCE
#include "check.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static uint64_t microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void clocks(void)
{
    CHECK(time(NULL) == 0 && sleep(86400) == 0 && time(NULL) == 86400);
    uint64_t before = microseconds();
    CHECK(usleep(250) == 0 && microseconds() - before >= 250 && microseconds() - before < 255);
}

static const char *text_of(const char *path)
{
    static char text[64];
    FILE *file = fopen(path, "r");
    CHECK(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return text;
}

// The device doubles the word at the address that it is given, and interrupts 1 ms later.
static void driver(void)
{
    struct dirent **entries;
    CHECK(scandir("/sys/class/uio", &entries, NULL, alphasort) >= 1);
    CHECK(strcmp(text_of("/sys/class/uio/uio0/name"), "doubler\n") == 0);
    CHECK(strtoul(text_of("/sys/class/uio/uio0/maps/map0/addr"), NULL, 0) == 0x40000000);
    FAILS(open("/dev/uio1", O_RDWR), ENOENT);
    int uio = open("/dev/uio0", O_RDWR), dma = open("/dev/udmabuf1", O_RDWR | O_SYNC);
    FAILS(mmap(NULL, 8192, PROT_READ, MAP_SHARED, uio, 0), EINVAL);
    volatile uint64_t *address = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, uio, 0);
    volatile uint32_t *buffer = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, dma, 4096);
    uint64_t physical = strtoul(text_of("/sys/class/u-dma-buf/udmabuf1/phys_addr"), NULL, 0) + 4096;

    uint32_t events, enable = 1;
    struct pollfd wanted = {uio, POLLIN, 0};
    *buffer = 21;
    *address = physical;
    CHECK(read(uio, &events, 4) == 4 && events == 1 && *buffer == 42 && microseconds() > 1000);
    *address = physical;
    CHECK(poll(&wanted, 1, 5) == 0 && *buffer == 84); // the first has disabled the interrupt
    CHECK(write(uio, &enable, 4) == 4 && read(uio, &events, 4) == 4 && events == 2);
    *address = physical;
    CHECK(write(uio, &enable, 4) == 4 && poll(&wanted, 1, 0) == 0 && poll(&wanted, 1, -1) == 1);
    CHECK(strcmp(text_of("/sys/class/uio/uio0/event"), "3\n") == 0);
}

// It may write in open/ and read in shelf/. Beside them lie secret and open-too/.
static void confined(void)
{
    struct stat status;
    CHECK(symlink("../secret", "open/out") == 0 && symlink("../new", "open/dangling") == 0);
    CHECK(symlink("..", "open/up") == 0 && symlink("../shelf/book", "open/book") == 0);
    static const char *const outside[] = {"secret",         "open/../secret", "open/out",
                                          "open/up/secret", "open/dangling",  "open-too/x",
                                          "open/..",        "nothing/here",   "open/up/new"};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        FAILS(open(outside[i], O_RDONLY), EACCES);
        FAILS(open(outside[i], O_WRONLY | O_CREAT, 0666), EACCES);
        FAILS(stat(outside[i], &status), EACCES);
        CHECK(chmod(outside[i], 0777) == -1 && truncate(outside[i], 0) == -1);
    }
    FAILS(openat(open("open", O_RDONLY), "../secret", O_RDONLY), EACCES);
    FAILS(chdir("open/up"), EACCES);
    FAILS(unlink("open/up/secret"), EACCES);
    FAILS(rename("open/out", "moved"), EACCES);
    FAILS(linkat(AT_FDCWD, "open/out", AT_FDCWD, "open/hard", AT_SYMLINK_FOLLOW), EACCES);

    CHECK(open("open/book", O_RDONLY) >= 0 && open("open/../shelf/book", O_RDONLY) >= 0);
    FAILS(open("open/book", O_WRONLY), EROFS);
    FAILS(open("shelf/book", O_RDONLY | O_TRUNC), EROFS);
    FAILS(link("shelf/book", "open/hard"), EROFS);
    FAILS(fchmod(open("shelf/book", O_RDONLY), 0777), EROFS);
    FAILS(unlink("shelf/book"), EROFS);
}

// Calls with made-up arguments, but for those that would end the program, wait or unmap it.
static void careless(void)
{
    static const short spared[] = {SYS_exit,          SYS_exit_group, SYS_rt_sigreturn,
                                   SYS_rt_sigsuspend, SYS_ppoll,      SYS_pselect6,
                                   SYS_futex,         SYS_nanosleep,  SYS_clock_nanosleep,
                                   SYS_kill,          SYS_tkill,      SYS_tgkill,
                                   SYS_setitimer,     SYS_munmap,     SYS_mprotect,
                                   SYS_madvise,       SYS_mmap,       SYS_brk,
                                   SYS_pipe2};
    char *page =
        mmap((void *)0x70000000, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long values[] = {0,
                     1,
                     3,
                     4,
                     5,
                     -1,
                     AT_FDCWD,
                     4096,
                     INT32_MAX,
                     INT64_MAX,
                     INT64_MIN,
                     (long)page,
                     (long)page + 4095,
                     (long)"open",
                     (long)"secret"};
    CHECK(open("/dev/zero", O_RDWR) == 3 && open("/sys/class", O_RDONLY) == 4);
    FAILS(syscall(SYS_read, 3, careless, 1), EFAULT);
    CHECK(syscall(SYS_read, 3, page + 4000, -1L) == 96);
    FAILS(mmap(NULL, -1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), ENOMEM);
    FAILS(mmap((void *)-4096, 8192, PROT_READ, MAP_PRIVATE | MAP_FIXED, 3, 0), ENOMEM);
    FAILS(munmap(page, -4096), EINVAL);
    FAILS(mprotect(page, -4096, PROT_READ), ENOMEM);
    for (int i = 0; i < 20000; i++) {
        long number = random() % 300, arg[6];
        for (size_t j = 0; j < sizeof spared / sizeof *spared; j++)
            number = number == spared[j] ? SYS_getpid : number;
        for (int j = 0; j < 6; j++)
            arg[j] = values[random() % (sizeof values / sizeof *values)];
        syscall(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
    }
}

// It runs for 30 ms, with a file half read, one half written, a mapping and an alarm.
static void lasting(void)
{
    FILE *in = fopen("shelf/book", "r"), *out = fopen("open/copy", "w");
    CHECK(in && out && setvbuf(in, NULL, _IONBF, 0) == 0 && setvbuf(out, NULL, _IONBF, 0) == 0);
    unsigned *sums = calloc(1, 1 << 20), noise;
    alarm(1);
    for (int letter, i = 0; (letter = getc(in)) != EOF; i++) {
        CHECK(getrandom(&noise, sizeof noise, 0) == sizeof noise && usleep(2000) == 0);
        for (int j = 0; j < 10000; j++)
            sums[j * 25] += noise + j;
        fprintf(out, "%c %x %lu\n", letter, sums[i * 2500], microseconds());
    }
    CHECK(alarm(0) == 1);
}

static void bookkeeping(void)
{
    int journal = open("open/journal", O_WRONLY | O_APPEND), total = open("open/total", O_RDWR);
    char digit = 0;
    CHECK(usleep(2000) == 0 && write(journal, "+", 1) == 1 && read(total, &digit, 1) == 1);
    CHECK(digit == '1' && pwrite(total, "2", 1, 0) == 1);
}

static void unsaveable(void)
{
    CHECK(creat("open/gone", 0666) >= 0 && unlink("open/gone") == 0);
    sleep(1);
}

static void unknown_calls(void)
{
    for (int i = 0; i < 3; i++)
        FAILS(syscall(4000), ENOSYS);
}

static void wild_store(void)
{
    static int *volatile address = (int *)0x123;
    *address = 1;
}

static void wild_instruction(void)
{
    __asm__ volatile("csrr zero, mstatus");
}

static volatile int depth;

static void endless(void)
{
    if (++depth)
        endless();
    depth--;
}

static void greedy(void)
{
    for (char *volatile block;;)
        memset(block = malloc(1 << 20), 1, 1 << 20);
}

CASES(CASE(clocks), CASE(driver), CASE(confined), CASE(careless), CASE(lasting), CASE(bookkeeping),
      CASE(unsaveable), CASE(unknown_calls), CASE(wild_store), CASE(wild_instruction),
      CASE(endless), CASE(greedy), CASE(abort))
