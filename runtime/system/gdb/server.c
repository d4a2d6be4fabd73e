// GDB's connection, and the stopping and resuming of harts.
//
// A stop is a call that does not return until GDB resumes, so the whole simulation stands still and
// takes no notice of it. While it runs, an event looks for Ctrl-C.
#include "system/gdb/session.h"

#include "sim/run.h"
#include "system/system.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_CYCLES = 1 << 15, WAIT_MILLISECONDS = 100 };

typedef struct {
    SimObj obj;
    GdbSession session;
    int listener, connection; // -1 once closed
    SimEvent *poll;
    bool is_interrupted;            // Ctrl-C has yet to be answered
    bool is_summoned[HW_MAX_HARTS]; // its next stop is our doing, and may not concern GDB
    bool is_held[HW_MAX_HARTS];     // suspended, since GDB has resumed only others
    uint64_t stops, bytes_received;
} Server;

static HwHart *hart_of(const Server *server, unsigned number)
{
    return hw_system_hart(server->session.system, number);
}

static unsigned hart_count(const Server *server)
{
    return hw_system_hart_count(server->session.system);
}

// ---- The connection ----

static void close_socket(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

// A failure shows at the next read.
static void send_bytes(void *arg, const char *bytes, size_t size)
{
    const Server *server = arg;
    for (ssize_t sent; size > 0; bytes += sent, size -= sent) {
        sent = TEMP_FAILURE_RETRY(send(server->connection, bytes, size, MSG_NOSIGNAL));
        if (sent < 0)
            return;
    }
}

static bool is_readable(int descriptor, int milliseconds)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

// False if the simulator itself gets a Ctrl-C first.
static bool await_input(int descriptor)
{
    while (!is_readable(descriptor, WAIT_MILLISECONDS))
        if (sim__interrupted())
            return false;
    return true;
}

// Takes what has come, up to the first wish. A lost connection is a wish to detach.
static GdbWish receive(Server *server)
{
    char bytes[GDB_PACKET_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(recv(server->connection, bytes, sizeof bytes, MSG_PEEK));
    GdbWish wish = size > 0 ? GDB_WANTS_NOTHING : GDB_WANTS_DETACH;
    size_t taken = 0;
    while (wish == GDB_WANTS_NOTHING && taken < (size_t)size)
        wish = hw_gdb_receive(&server->session, bytes[taken++]);
    if (taken)
        recv(server->connection, bytes, taken, 0);
    server->bytes_received += taken;
    return wish;
}

// ---- Stopping and resuming ----

static void summon(Server *server, unsigned number, unsigned instructions)
{
    server->is_summoned[number] = true;
    hw_hart_step(hart_of(server, number), instructions);
}

// Watched memory is looked at before every instruction.
static void keep_watch(Server *server, unsigned number)
{
    if (server->session.watchpoint_count && !server->is_summoned[number])
        summon(server, number, 1);
}

// One that sleeps is left so. If it wakes meanwhile, it is held at its next breakpoint.
static void hold(Server *server, unsigned number)
{
    if (hw_hart_state(hart_of(server, number)) != HW_HART_RUNNING)
        return;
    server->is_held[number] = true;
    hw_hart_suspend(hart_of(server, number), SIM_NEVER, "for GDB to resume it");
}

// It may stand at a breakpoint that GDB has not heard of.
static void release(Server *server, unsigned number)
{
    if (!server->is_held[number])
        return;
    server->is_held[number] = false;
    hw_hart_wake(hart_of(server, number));
    summon(server, number, 0);
}

static void detach(Server *server)
{
    close_socket(&server->connection);
    sim_event_cancel(server->poll);
    for (unsigned i = 0; i < hart_count(server); i++) {
        hw_hart_set_debugger(hart_of(server, i), NULL, NULL);
        release(server, i);
    }
}

static void kill_guest(Server *server)
{
    detach(server);
    hw_system_exit(server->session.system, STATUS_OF_SIGNALS + SIGKILL);
}

// `current` is the hart whose stop this ends, or NULL.
static void resume(Server *server, const HwHart *current)
{
    for (unsigned i = 0; i < hart_count(server); i++) {
        GdbAction action = server->session.actions[i];
        if (action != GDB_HOLD)
            release(server, i);
        else if (hart_of(server, i) == current)
            hold(server, i);
        else if (hw_hart_state(hart_of(server, i)) == HW_HART_RUNNING)
            summon(server, i, 0);
        if (action != GDB_HOLD && hw_gdb_next_watchpoint(&server->session, hart_of(server, i))) {
            summon(server, i, 0);
        } else if (action == GDB_STEP) {
            server->is_summoned[i] = false;
            hw_hart_step(hart_of(server, i), 1);
        } else if (action == GDB_CONTINUE) {
            keep_watch(server, i);
        }
    }
}

// Answers GDB until it lets the simulation go on.
static void serve(Server *server, const HwHart *current)
{
    GdbWish wish = GDB_WANTS_NOTHING;
    while (wish == GDB_WANTS_NOTHING || wish == GDB_WANTS_STOP)
        wish = await_input(server->connection) ? receive(server) : GDB_WANTS_DETACH;
    if (wish == GDB_WANTS_RESUME)
        resume(server, current);
    else if (wish == GDB_WANTS_KILL)
        kill_guest(server);
    else
        detach(server);
}

static void stop(Server *server, unsigned number, int signal, const HwHart *current)
{
    server->stops++;
    server->is_interrupted = false;
    for (unsigned i = 0; i < hart_count(server); i++) // GDB takes the others' steps as cancelled
        server->is_summoned[i] |= i != number && server->session.actions[i] == GDB_STEP;
    hw_uart_flush(server->session.system->uart);
    hw_gdb_report_stop(&server->session, number, signal);
    serve(server, current);
}

static int gdb_signal(int signal)
{
    switch (signal) {
    case SIGBUS: return GDB_SIGNAL_BUS;
    case SIGSYS: return GDB_SIGNAL_CALL;
    case SIGUSR1: return GDB_SIGNAL_USER1;
    case SIGUSR2: return GDB_SIGNAL_USER2;
    default: return signal <= SIGTERM ? signal : GDB_SIGNAL_UNKNOWN;
    }
}

static void on_hart_stopped(void *arg, HwHart *hart, int signal)
{
    Server *server = arg;
    unsigned number = hw_hart_id(hart);
    bool was_summoned = server->is_summoned[number];
    server->is_summoned[number] = false;
    if (signal != SIGTRAP)
        stop(server, number, gdb_signal(signal), hart);
    else if (server->session.actions[number] == GDB_HOLD)
        hold(server, number);
    else if (hw_gdb_check_watchpoints(&server->session, hart) || !was_summoned ||
             hw_gdb_has_breakpoint(&server->session, hw_hart_pc(hart)))
        stop(server, number, GDB_SIGNAL_TRAP, hart);
    else if (server->is_interrupted)
        stop(server, number, GDB_SIGNAL_INTERRUPT, hart);
    else
        keep_watch(server, number);
}

// A hart stops by itself, between two instructions. If none has by the next poll, as when they are
// halted or have no clock, the stop is made here.
static void interrupt(Server *server)
{
    unsigned number = 0;
    while (number + 1 < hart_count(server) && server->session.actions[number] == GDB_HOLD)
        number++;
    if (server->is_interrupted) {
        stop(server, number, GDB_SIGNAL_INTERRUPT, NULL);
    } else {
        server->is_interrupted = true;
        summon(server, number, 0);
    }
}

static void schedule_poll(Server *server)
{
    Simulation *sim = server->obj.sim;
    SimTime soon =
        sim_now(sim) + POLL_CYCLES * sim_clock_period(hw_system_clock(server->session.system));
    SimTime next = sim_next_time(sim);
    bool skips = next != SIM_NEVER && next > soon && !server->is_interrupted;
    if (server->connection >= 0)
        sim_event_schedule(server->poll, skips ? next : soon);
}

// With nothing else to come, a run would end as a deadlock. It waits for Ctrl-C instead, as a board
// would, so that one can see where the harts are stuck.
static void poll_connection(Simulation *sim, void *arg)
{
    Server *server = arg;
    bool has_input = sim_next_time(sim) == SIM_NEVER && !server->is_interrupted
                         ? await_input(server->connection)
                         : is_readable(server->connection, 0);
    GdbWish wish = has_input ? receive(server) : GDB_WANTS_NOTHING;
    if (wish == GDB_WANTS_KILL)
        kill_guest(server);
    else if (wish == GDB_WANTS_DETACH)
        detach(server);
    else if (wish == GDB_WANTS_STOP || server->is_interrupted)
        interrupt(server);
    schedule_poll(server);
}

// ---- The object ----

static void await_gdb(SimObj *obj)
{
    Server *server = (Server *)obj;
    if (await_input(server->listener))
        server->connection = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    close_socket(&server->listener);
    if (server->connection < 0)
        return;
    setsockopt(server->connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (unsigned i = 0; i < hart_count(server); i++)
        hw_hart_set_debugger(hart_of(server, i), on_hart_stopped, server);
    serve(server, NULL);
    schedule_poll(server);
}

static void report_end(Simulation *sim, void *arg)
{
    Server *server = arg;
    int signal = server->session.signal;
    int status = sim_status(sim) ? sim_status(sim) : server->session.system->exit_status;
    bool by_signal = signal && signal != GDB_SIGNAL_TRAP &&
                     gdb_signal(sim_status(sim) - STATUS_OF_SIGNALS) == signal;
    if (server->connection >= 0)
        hw_gdb_report_end(&server->session, by_signal, by_signal ? signal : status);
    // Closing with GDB's acknowledgement unread would reset the connection under it.
    if (server->connection >= 0 && !server->session.skips_acknowledgements &&
        is_readable(server->connection, WAIT_MILLISECONDS))
        receive(server);
    close_socket(&server->connection);
}

static void reg_stats(SimObj *obj)
{
    Server *server = (Server *)obj;
    sim_stat_scalar(obj, "stops", "Count", "Stops reported to GDB", &server->stops);
    sim_stat_scalar(obj, "bytes_received", "Byte", "Bytes from GDB", &server->bytes_received);
}

static void destroy(SimObj *obj)
{
    close_socket(&((Server *)obj)->listener);
    close_socket(&((Server *)obj)->connection);
}

// The port that it got, or 0 with errno set.
static unsigned listen_on_loopback(Server *server, unsigned port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, size) || listen(listener, 1) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return 0;
    return ntohs(address.sin_port);
}

unsigned hw_system_listen_for_gdb(HwSystem *system, unsigned port)
{
    static const SimObjOps ops = {
        .type = "GdbServer", .reg_stats = reg_stats, .pre_sim = await_gdb, .destroy = destroy};
    const SimObj *parent = hw_system_obj(system);
    Simulation *sim = parent->sim;
    Server *server = SIM_OBJ_NEW(Server, sim, sim_obj_path(parent, "gdb"), &ops);
    if (!server)
        return 0;
    server->session.system = system;
    server->session.send = send_bytes;
    server->session.arg = server;
    server->listener = server->connection = -1;
    errno = EINVAL;
    unsigned bound = port <= UINT16_MAX ? listen_on_loopback(server, port) : 0;
    if (!bound) {
        sim_fail_at(sim, HW_STATUS_REFUSED, NULL, "cannot listen for GDB on 127.0.0.1:%u: %s", port,
                    strerror(errno));
        return 0;
    }
    server->poll = sim_event_new(sim, "a look for GDB's Ctrl-C", poll_connection, server);
    if (!server->poll)
        return 0;
    sim_event_set_daemon(server->poll, true);
    sim_event_set_transient(server->poll);
    sim_on_end(sim, report_end, server);
    fprintf(sim_log(sim), "hwkit: waiting for GDB: target remote 127.0.0.1:%u\n", bound);
    fflush(sim_log(sim));
    return bound;
}
