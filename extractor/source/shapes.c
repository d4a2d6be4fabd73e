#include "source/describe.h"

#include <inttypes.h>

static void check_register(const Port *port, Diags *diags)
{
    bool is_integer = port->type->kind == TYPE_INT || port->type->kind == TYPE_BOOL;
    if ((port->mode == HW_REGISTER_W1C || port->mode == HW_REGISTER_W1S) && !is_integer)
        diag_hint(diag_error(diags, "port-type", port->pos,
                             "'%s' is not an integer, so it has no bits to set or clear",
                             port->name),
                  "use HW_INOUT, or an unsigned integer");
    if (port->mode == HW_REGISTER_WIRE && port->type->kind == TYPE_ARRAY)
        diag_hint(
            diag_error(diags, "port-type", port->pos, "the wire '%s' is an array", port->name),
            "put the array in a struct");
}

static void check_byte_mask(const Port *port, HwSideSignal signal, Diags *diags)
{
    const TypeMember *mask = port_side_signal(port, signal);
    uint64_t bytes = port_data_bytes(port);
    if (mask && member_value_bits(mask) != bytes)
        diag_hint(diag_error(diags, "port-type", port->pos,
                             "%s of '%s' has %u bits, and TDATA has %" PRIu64 " bytes", mask->name,
                             port->name, member_value_bits(mask), bytes),
                  "give it one bit for each byte, as in `unsigned %s : %" PRIu64 ";`", mask->name,
                  bytes);
}

static void check_side_signals(const Port *port, Diags *diags)
{
    const GArray *members = port->type->members;
    const char *first = NULL;
    for (unsigned i = 0; i < members->len; i++) {
        const char *name = g_array_index(members, TypeMember, i).name;
        bool is_side = hw_side_signal(name) >= 0;
        if (is_side && !first)
            first = name;
        if (first && (!is_side || i == 0)) {
            diag_hint(diag_error(diags, "port-type", port->pos,
                                 "in the word of '%s', %s does not follow the data", port->name,
                                 first),
                      "put at least one member for TDATA first, and the side signals last");
            return;
        }
    }
    check_byte_mask(port, HW_TKEEP, diags);
    check_byte_mask(port, HW_TSTRB, diags);
}

static bool is_too_wide(const Port *port)
{
    bool moves_whole = port_is_stream(port) || port->kind == PORT_SCALAR ||
                       port_is_captured(port) || port_is_output_value(port);
    return moves_whole && port->type->size > MAX_VALUE_BITS / 8;
}

void check_port_shapes(const Kernel *kernel, Diags *diags)
{
    enum { MAX_PORTS = 10000 };
    uint64_t ports = 0;
    FOR_EACH (Port, port, kernel->ports) {
        ports += port_is_stream(port) ? MAX(port->count, 1) : port->kind != PORT_STATE;
        if (ports > MAX_PORTS) {
            diag_error(diags, "too-large", port->pos,
                       "with '%s', the block has more than %d ports, registers and streams",
                       port->name, MAX_PORTS);
            return;
        }
        if (is_too_wide(port))
            diag_hint(diag_error(diags, "too-large", port->pos,
                                 "'%s' moves more than %d bits at once", port->name,
                                 MAX_VALUE_BITS),
                      "pass it through a pointer, as several words, or as an array register");
        if (!port_is_stream(port))
            check_register(port, diags);
        else if (port_is_split(port))
            check_side_signals(port, diags);
    }
}
