#include "emit/register_map.h"

#include "base/each.h"

const char *register_kind(const Port *port, const HwRegister *reg)
{
    switch (port->mode) {
    case HW_REGISTER_INOUT: return "input and output";
    case HW_REGISTER_W1C: return "write one to clear";
    case HW_REGISTER_W1S: return "write one to set";
    case HW_REGISTER_WIRE:
    case HW_REGISTER_PLAIN: break;
    }
    return reg->is_output ? "output" : "input";
}

static void add_register(RegisterMap *map, Port *port, bool is_output)
{
    bool is_array = port->type->kind == TYPE_ARRAY || port->kind == PORT_POINTER;
    map->registers[map->ports->len] = (HwRegister){
        .is_output = is_output,
        .size = port_bytes(port),
        .element_size = is_array ? type_innermost(port->type)->size : 0,
    };
    g_ptr_array_add(map->ports, port);
}

// As in Vitis, the return value comes first, and lies as an input does, without a valid flag.
static void add_function_registers(RegisterMap *map, const Kernel *kernel)
{
    FOR_EACH (Port, port, kernel->ports)
        if (port->is_mapped && port->kind == PORT_RETURN)
            add_register(map, port, false);
    FOR_EACH (Port, port, kernel->ports) {
        Port *mapped = port->base ? port->base : port;
        if (mapped->is_mapped && !port->is_helper && port->kind != PORT_RETURN)
            add_register(map, mapped, false);
    }
}

RegisterMap *register_map_new(const Kernel *kernel)
{
    RegisterMap *map = g_new(RegisterMap, 1);
    map->ports = g_ptr_array_new();
    map->registers = g_new0(HwRegister, kernel->ports->len);
    FOR_EACH (Port, port, kernel->ports) {
        bool is_output = port->kind == PORT_REGISTER_OUT || port->kind == PORT_WINDOW_OUT;
        if (port->mode == HW_REGISTER_WIRE)
            continue;
        if (is_output || port->kind == PORT_REGISTER_IN || port->kind == PORT_WINDOW_IN)
            add_register(map, port, is_output);
    }
    add_function_registers(map, kernel);
    map->address_bits = g_bit_storage(hw_regmap_place(map->registers, map->ports->len) - 1);
    if (map->ports->len && ((Port *)map->ports->pdata[0])->kind == PORT_RETURN)
        map->registers[0].is_output = true;
    return map;
}

void register_map_free(RegisterMap *map)
{
    g_ptr_array_unref(map->ports);
    g_free(map->registers);
    g_free(map);
}
