#include "emit/register_map.h"

#include "base/each.h"

unsigned type_value_bits(const Type *type)
{
    return type->kind == TYPE_INT || type->kind == TYPE_BOOL ? type->bits : 8 * type->size;
}

RegisterMap *register_map_new(const Kernel *kernel)
{
    RegisterMap *map = g_new(RegisterMap, 1);
    map->ports = g_ptr_array_new();
    map->registers = g_new0(HwRegister, kernel->ports->len);
    FOR_EACH (Port, port, kernel->ports) {
        bool is_output = port->kind == PORT_REGISTER_OUT || port->kind == PORT_WINDOW_OUT;
        if (!is_output && port->kind != PORT_REGISTER_IN && port->kind != PORT_WINDOW_IN)
            continue;
        map->registers[map->ports->len] = (HwRegister){
            .is_output = is_output,
            .size = port->type->size,
            .element_size = port->type->kind == TYPE_ARRAY ? type_innermost(port->type)->size : 0,
        };
        g_ptr_array_add(map->ports, port);
    }
    map->address_bits = g_bit_storage(hw_regmap_place(map->registers, map->ports->len) - 1);
    return map;
}

void register_map_free(RegisterMap *map)
{
    g_ptr_array_unref(map->ports);
    g_free(map->registers);
    g_free(map);
}
