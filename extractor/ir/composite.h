// Components joined by FIFOs under one top. Nested composites are already dissolved in `leaves` and
// `fifos`; only the register map keeps their shape.
#pragma once

#include "ir/kernel.h"

typedef struct Composite Composite;

// A component or a composite, which the Sources own.
typedef struct {
    const char *name; // interned: `fir`, `stages[2]`, or for a leaf `front.stages[2]`
    const Kernel *kernel;
    const Composite *composite; // if `kernel` is NULL
    unsigned first_leaf;
} Member;

// One stream or wire of one leaf.
typedef struct {
    unsigned leaf;
    const Port *port;
    unsigned index; // in its array
} Endpoint;

typedef struct {
    Endpoint from, to;
    unsigned depth;
} Fifo;

typedef struct {
    Endpoint from, to;
} Wire;

typedef struct {
    const char *field; // interned: the composite's own
    bool is_array;
    unsigned index;
    Endpoint inner;
} Export;

struct Composite {
    char *name;            // of the hardware, its folder and its top module
    const char *type_name; // interned
    SourcePos pos;
    GArray *members; // of Member, in the table's order
    GArray *leaves;  // of Member: the components at every depth, in the same order
    GArray *fifos;   // of Fifo, at every depth
    GArray *wires;   // of Wire, likewise
    GArray *exports; // of Export
};

// Takes `name`.
Composite *composite_new(char *name, const char *type_name, SourcePos pos);
void composite_free(Composite *composite);

// Adds a member, with the leaves, FIFOs and wires that it brings.
void composite_add_member(Composite *composite, Member member);

static inline const Member *composite_leaf(const Composite *composite, unsigned leaf)
{
    return &g_array_index(composite->leaves, Member, leaf);
}

static inline bool endpoint_equal(Endpoint a, Endpoint b)
{
    return a.leaf == b.leaf && a.port == b.port && a.index == b.index;
}

// Whether the type is a member of any of the composites.
bool composites_hold(const GPtrArray *composites, const char *type_name);
