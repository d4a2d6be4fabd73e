// What each value can point to, over the whole module and through memory and integers.
//
// In hardware a pointer is an object's tag above a 32-bit byte offset. NULL has tag 0.
#pragma once

#include "lower/llvm.h"

enum { OFFSET_BITS = 32, POINTER_BITS = 64 };

// A global, a local array, what a pointer parameter points to, or a function.
typedef struct {
    Value value;
    unsigned tag;
    Port *port;
    uint64_t size;       // 0 if unknown
    unsigned word_bytes; // that suits its accesses
    GPtrArray *writes;   // of pointers into it
    Memory *memory;      // made on first use
} Object;

// The low `bits` bits of a number are `residue`.
typedef struct {
    unsigned bits;
    uint32_t residue;
} LowBits;

typedef struct {
    mpz_t tags; // a set
    LowBits offset;
} Pointees;

typedef struct Pointers Pointers;

Pointers *pointers_new(const Program *program);
void pointers_free(Pointers *pointers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pointers, pointers_free)

const Pointees *pointees_of(Pointers *pointers, Value value);
// The objects among them, without NULL. The caller frees the array.
GPtrArray *objects_of(Pointers *pointers, Value value);
// NULL unless the value is an object's address.
Object *object_at(const Pointers *pointers, Value value);

// What is known of an integer.
LowBits low_bits_of(const Program *program, Value value);
// The largest power of two that surely divides the number.
uint64_t known_alignment(LowBits low);
