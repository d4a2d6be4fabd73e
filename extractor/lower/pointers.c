// An inclusion-based analysis in the manner of Andersen. Offsets are known modulo a power of two,
// which gives alignment and keeps the fields of a struct apart.
#include "lower/pointers.h"

#include <string.h>

enum { MAX_WORD_BYTES = 16 };

// Something that puts pointers into an object.
typedef struct {
    LowBits offset;
    uint64_t size;
    Pointees pointees;
} Write;

struct Pointers {
    const Program *program;
    GPtrArray *objects; // by tag
    GHashTable *object_of, *pointees_of;
    bool changed;
};

static const LowBits UNKNOWN = {0, 0};

static LowBits low_bits(unsigned bits, uint64_t residue)
{
    bits = MIN(bits, OFFSET_BITS);
    return (LowBits){bits, (uint32_t)(residue & ((UINT64_C(1) << bits) - 1))};
}

static unsigned trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : OFFSET_BITS;
}

static LowBits low_add(LowBits a, LowBits b)
{
    return low_bits(MIN(a.bits, b.bits), (uint64_t)a.residue + b.residue);
}

static LowBits low_scale(LowBits a, uint64_t scale)
{
    return low_bits(a.bits + trailing_zeros(scale), a.residue * scale);
}

static LowBits low_join(LowBits a, LowBits b)
{
    return low_bits(MIN(MIN(a.bits, b.bits), trailing_zeros(a.residue ^ b.residue)), a.residue);
}

uint64_t known_alignment(LowBits low)
{
    return UINT64_C(1) << MIN(low.bits, trailing_zeros(low.residue));
}

static LowBits low_of(const Program *program, Value value, unsigned depth);

// A counter keeps the low bits that its step leaves alone.
static LowBits low_of_phi(const Program *program, Value phi, unsigned depth)
{
    LowBits start = UNKNOWN;
    unsigned kept = OFFSET_BITS, starts = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Value input = LLVMGetIncomingValue(phi, i);
        if (opcode_of(input) == LLVMAdd && LLVMGetOperand(input, 0) == phi) {
            LowBits step = low_of(program, LLVMGetOperand(input, 1), depth);
            kept = MIN(kept, trailing_zeros(known_alignment(step)));
        } else {
            LowBits low = low_of(program, input, depth + 1);
            start = starts++ ? low_join(start, low) : low;
        }
    }
    return low_bits(MIN(start.bits, kept), start.residue);
}

static LowBits low_of_operation(const Program *program, Value value, unsigned depth)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMPHI)
        return LLVMCountIncoming(value) <= 4 ? low_of_phi(program, value, depth) : UNKNOWN;
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc || opcode == LLVMFreeze)
        return low_of(program, LLVMGetOperand(value, 0), depth);
    if (!LLVMIsABinaryOperator(value) && opcode != LLVMSelect)
        return UNKNOWN;
    LowBits x = low_of(program, LLVMGetOperand(value, opcode == LLVMSelect ? 2 : 0), depth);
    LowBits y = low_of(program, LLVMGetOperand(value, 1), depth);
    unsigned zeros = trailing_zeros(MAX(known_alignment(x), known_alignment(y)));
    bool by_constant = y.bits == OFFSET_BITS;
    switch (opcode) {
    case LLVMSelect: return low_join(x, y);
    case LLVMAdd: return low_add(x, y);
    case LLVMSub: return low_add(x, low_scale(y, UINT64_MAX));
    case LLVMOr: return low_bits(MIN(x.bits, y.bits), x.residue | y.residue);
    case LLVMAnd: return low_bits(zeros, 0);
    case LLVMMul: return by_constant ? low_scale(x, y.residue) : low_bits(zeros, 0);
    case LLVMShl: return by_constant ? low_scale(x, UINT64_C(1) << MIN(y.residue, 32)) : UNKNOWN;
    default: return UNKNOWN;
    }
}

static LowBits low_of(const Program *program, Value value, unsigned depth)
{
    unsigned width = bits_of(program, LLVMTypeOf(value));
    if (LLVMIsAConstantInt(value) && width <= 64)
        return low_bits(OFFSET_BITS, LLVMConstIntGetZExtValue(value));
    LowBits low = depth < 6 ? low_of_operation(program, value, depth + 1) : UNKNOWN;
    return low_bits(MIN(low.bits, width), low.residue);
}

LowBits low_bits_of(const Program *program, Value value)
{
    LowBits low = low_of(program, value, 0);
    // An index is sign-extended, which a narrow constant's residue does not show.
    return low_bits(MIN(low.bits, bits_of(program, LLVMTypeOf(value))), low.residue);
}

static bool is_empty(const Pointees *pointees)
{
    return !mpz_sgn(pointees->tags);
}

// Only NULL has no offset to speak of.
static bool has_objects(const Pointees *pointees)
{
    return mpz_cmp_ui(pointees->tags, 1) > 0;
}

static void include(Pointers *pointers, Pointees *into, const Pointees *from, LowBits offset)
{
    if (is_empty(from))
        return;
    mp_bitcnt_t before = mpz_popcount(into->tags);
    if (has_objects(from)) {
        LowBits joined = has_objects(into) ? low_join(into->offset, offset) : offset;
        pointers->changed |= joined.bits != into->offset.bits;
        into->offset = joined;
    }
    mpz_ior(into->tags, into->tags, from->tags);
    pointers->changed |= mpz_popcount(into->tags) != before;
}

static void pointees_free(void *data)
{
    mpz_clear(((Pointees *)data)->tags);
    g_free(data);
}

static void write_free(void *data)
{
    mpz_clear(((Write *)data)->pointees.tags);
    g_free(data);
}

static void object_free(void *data)
{
    if (data)
        g_ptr_array_unref(((Object *)data)->writes);
    g_free(data);
}

Object *object_at(const Pointers *pointers, Value value)
{
    return g_hash_table_lookup(pointers->object_of, value);
}

static void transfer(Pointers *pointers, Value value, Pointees *result);

static Pointees *slot_of(Pointers *pointers, Value value)
{
    Pointees *pointees = g_hash_table_lookup(pointers->pointees_of, value);
    if (pointees)
        return pointees;
    pointees = g_new0(Pointees, 1);
    mpz_init(pointees->tags);
    g_hash_table_insert(pointers->pointees_of, value, pointees);
    const Object *object = object_at(pointers, value);
    if (object || (is_pointer(value) && (LLVMIsNull(value) || LLVMIsUndef(value)))) {
        mpz_setbit(pointees->tags, object ? object->tag : 0);
        pointees->offset = low_bits(OFFSET_BITS, 0);
    } else if (LLVMIsAConstantExpr(value) || LLVMIsAConstantStruct(value) ||
               LLVMIsAConstantArray(value)) {
        transfer(pointers, value, pointees);
    }
    return pointees;
}

const Pointees *pointees_of(Pointers *pointers, Value value)
{
    return slot_of(pointers, value);
}

GPtrArray *objects_of(Pointers *pointers, Value value)
{
    GPtrArray *objects = g_ptr_array_new();
    mpz_srcptr tags = slot_of(pointers, value)->tags;
    for (mp_bitcnt_t tag = mpz_scan1(tags, 1); tag < pointers->objects->len;
         tag = mpz_scan1(tags, tag + 1))
        g_ptr_array_add(objects, pointers->objects->pdata[tag]);
    return objects;
}

static void flow_into(Pointers *pointers, Pointees *into, Value from)
{
    const Pointees *source = slot_of(pointers, from);
    include(pointers, into, source, source->offset);
}

static bool may_overlap(const Write *write, LowBits offset, uint64_t size)
{
    uint64_t modulus = UINT64_C(1) << MIN(write->offset.bits, offset.bits);
    uint64_t gap = ((uint64_t)offset.residue - write->offset.residue) % modulus;
    return gap < write->size || modulus - gap < size;
}

static void note_write(Pointers *pointers, Object *object, LowBits offset, uint64_t size,
                       const Pointees *pointees)
{
    if (!has_objects(pointees))
        return;
    Write *write = NULL;
    FOR_EACH (Write, old, object->writes)
        if (old->size == size && !memcmp(&old->offset, &offset, sizeof offset))
            write = old;
    if (!write) {
        write = g_new(Write, 1);
        *write = (Write){.offset = offset, .size = size};
        mpz_init(write->pointees.tags);
        g_ptr_array_add(object->writes, write);
    }
    include(pointers, &write->pointees, pointees, pointees->offset);
}

static void store(Pointers *pointers, Value address, LowBits offset, uint64_t size,
                  const Pointees *pointees)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, address);
    FOR_EACH (Object, object, objects)
        note_write(pointers, object, offset, size, pointees);
}

static void load(Pointers *pointers, Value address, LowBits offset, uint64_t size, Pointees *result)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, address);
    FOR_EACH (Object, object, objects)
        FOR_EACH (Write, write, object->writes)
            if (may_overlap(write, offset, size))
                include(pointers, result, &write->pointees, write->pointees.offset);
}

static void transfer_gep(Pointers *pointers, Value gep, Pointees *result)
{
    const Pointees *base = slot_of(pointers, LLVMGetOperand(gep, 0));
    LowBits offset = base->offset;
    g_autoptr(GArray) terms = offset_terms(pointers->program, gep);
    for (unsigned i = 0; i < terms->len; i++) {
        const OffsetTerm *term = &g_array_index(terms, OffsetTerm, i);
        LowBits index =
            term->index ? low_bits_of(pointers->program, term->index) : low_bits(OFFSET_BITS, 1);
        offset = low_add(offset, low_scale(index, (uint64_t)term->scale));
    }
    include(pointers, result, base, offset);
}

static void transfer_call(Pointers *pointers, Value call, Pointees *result)
{
    const char *name = callee_name(call);
    unsigned count = LLVMGetNumArgOperands(call);
    if (g_str_has_prefix(name, "llvm.memcpy") || g_str_has_prefix(name, "llvm.memmove")) {
        load(pointers, LLVMGetOperand(call, 1), UNKNOWN, 1, result);
        store(pointers, LLVMGetOperand(call, 0), UNKNOWN, 1, result);
        return;
    }
    if (g_str_has_prefix(name, "llvm.")) {
        for (unsigned i = 0; i < count; i++)
            include(pointers, result, slot_of(pointers, LLVMGetOperand(call, i)), UNKNOWN);
        return;
    }
    g_autoptr(GPtrArray) callees = objects_of(pointers, LLVMGetCalledValue(call));
    FOR_EACH (Object, callee, callees) {
        if (!LLVMIsAFunction(callee->value) || LLVMIsDeclaration(callee->value))
            continue;
        for (unsigned i = 0; i < MIN(count, LLVMCountParams(callee->value)); i++)
            flow_into(pointers, slot_of(pointers, LLVMGetParam(callee->value, i)),
                      LLVMGetOperand(call, i));
        // A function's results gather under its entry block.
        flow_into(pointers, result, LLVMBasicBlockAsValue(LLVMGetEntryBasicBlock(callee->value)));
    }
}

static void transfer_access(Pointers *pointers, Value access, Pointees *result)
{
    bool stores = LLVMIsAStoreInst(access);
    Value address = LLVMGetOperand(access, stores);
    Value data = stores ? LLVMGetOperand(access, 0) : access;
    LowBits offset = slot_of(pointers, address)->offset;
    uint64_t size = size_of(pointers->program, LLVMTypeOf(data));
    if (stores)
        store(pointers, address, offset, size, slot_of(pointers, data));
    else
        load(pointers, address, offset, size, result);
}

static void transfer(Pointers *pointers, Value value, Pointees *result)
{
    LLVMOpcode opcode = opcode_of(value);
    // Memory and integers can hold zeros that no NULL was written for.
    if (is_pointer(value) &&
        (opcode == LLVMLoad || opcode == LLVMIntToPtr || opcode == LLVMExtractValue))
        include(pointers, result, slot_of(pointers, LLVMConstNull(LLVMTypeOf(value))), UNKNOWN);
    switch (opcode) {
    case LLVMGetElementPtr: transfer_gep(pointers, value, result); return;
    case LLVMCall: transfer_call(pointers, value, result); return;
    case LLVMLoad:
    case LLVMStore: transfer_access(pointers, value, result); return;
    case LLVMRet:
        result =
            slot_of(pointers, LLVMBasicBlockAsValue(LLVMGetEntryBasicBlock(function_of(value))));
        break;
    case LLVMAlloca:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMBr:
    case LLVMSwitch: return;
    case LLVMSub:
        if (opcode_of(LLVMGetOperand(value, 0)) == LLVMPtrToInt &&
            opcode_of(LLVMGetOperand(value, 1)) == LLVMPtrToInt)
            return; // a distance
        break;
    default: break;
    }
    bool computes = opcode >= LLVMAdd && opcode <= LLVMXor;
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++) {
        const Pointees *operand = slot_of(pointers, LLVMGetOperand(value, i));
        include(pointers, result, operand, computes ? UNKNOWN : operand->offset);
    }
}

static void note_initial(Pointers *pointers, Object *object, Value constant, uint64_t offset)
{
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant)) {
        note_write(pointers, object, low_bits(6, offset), POINTER_BITS / 8,
                   slot_of(pointers, constant));
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        note_initial(pointers, object, LLVMGetOperand(constant, i),
                     offset + member_offset(pointers->program, LLVMTypeOf(constant), i));
}

static void add_object(Pointers *pointers, Value value, LLVMTypeRef type)
{
    Object *object = g_new(Object, 1);
    *object = (Object){.value = value,
                       .tag = pointers->objects->len,
                       .port = g_hash_table_lookup(pointers->program->ports, value),
                       .size = type && LLVMTypeIsSized(type) ? size_of(pointers->program, type) : 0,
                       .writes = g_ptr_array_new_with_free_func(write_free)};
    g_ptr_array_add(pointers->objects, object);
    g_hash_table_insert(pointers->object_of, value, object);
}

static void find_objects(Pointers *pointers, const GPtrArray *instructions)
{
    const Program *program = pointers->program;
    g_ptr_array_add(pointers->objects, NULL);
    EACH_GLOBAL(global, program->module)
    add_object(pointers, global, LLVMGlobalGetValueType(global));
    EACH_FUNCTION(function, program->module)
    {
        add_object(pointers, function, NULL);
        for (Value port = LLVMGetFirstParam(function); port; port = LLVMGetNextParam(port))
            if (g_hash_table_contains(program->ports, port))
                add_object(pointers, port, NULL);
    }
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions)
        if (LLVMIsAAllocaInst(instruction))
            add_object(pointers, instruction, LLVMGetAllocatedType(instruction));
    EACH_GLOBAL(global, program->module)
    if (LLVMGetInitializer(global))
        note_initial(pointers, object_at(pointers, global), LLVMGetInitializer(global), 0);
}

// An object's word is the commonest size of its accesses, of which those at run-time offsets count
// most. A port's must not depend on the code.
static void choose_words(Pointers *pointers, const GPtrArray *instructions)
{
    typedef uint64_t Votes[MAX_WORD_BYTES + 1];
    g_autofree Votes *votes = g_new0(Votes, pointers->objects->len);
    FOR_EACH (struct LLVMOpaqueValue, access, instructions) {
        bool stores = LLVMIsAStoreInst(access);
        if (!stores && !LLVMIsALoadInst(access))
            continue;
        Value address = LLVMGetOperand(access, stores);
        uint64_t size =
            size_of(pointers->program, LLVMTypeOf(stores ? LLVMGetOperand(access, 0) : access));
        LowBits offset = slot_of(pointers, address)->offset;
        uint64_t word = MIN(MIN(size & -size, known_alignment(offset)), MAX_WORD_BYTES);
        g_autoptr(GPtrArray) objects = objects_of(pointers, address);
        FOR_EACH (Object, object, objects)
            votes[object->tag][word] += offset.bits < OFFSET_BITS ? 1000 : 1;
    }
    for (unsigned tag = 1; tag < pointers->objects->len; tag++) {
        Object *object = pointers->objects->pdata[tag];
        unsigned best = 4;
        for (unsigned word = MAX_WORD_BYTES; word; word /= 2)
            best = votes[tag][word] > votes[tag][best] ? word : best;
        object->word_bytes =
            object->port && port_is_memory(object->port) ? pointer_word_bytes(object->port) : best;
    }
}

// Known low bits of an index are cut out and put back as constants, which hides the stride that a
// burst is found by. So behind a bus, only those within a word stay known.
static void keep_strides(Pointers *pointers, const GPtrArray *instructions)
{
    FOR_EACH (struct LLVMOpaqueValue, instruction, instructions) {
        if (!is_pointer(instruction))
            continue;
        LowBits *low = &slot_of(pointers, instruction)->offset;
        g_autoptr(GPtrArray) objects = objects_of(pointers, instruction);
        FOR_EACH (Object, object, objects) {
            if (!object->port || !object->port->bus)
                continue;
            low->bits = MIN(low->bits, (unsigned)__builtin_ctz(object->word_bytes));
            low->residue &= (1U << low->bits) - 1;
        }
    }
}

Pointers *pointers_new(const Program *program)
{
    Pointers *pointers = g_new(Pointers, 1);
    *pointers = (Pointers){program, g_ptr_array_new_with_free_func(object_free),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new_full(NULL, NULL, NULL, pointees_free), true};
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    find_objects(pointers, instructions);
    do {
        pointers->changed = false;
        FOR_EACH (struct LLVMOpaqueValue, instruction, instructions)
            transfer(pointers, instruction, slot_of(pointers, instruction));
    } while (pointers->changed);
    choose_words(pointers, instructions);
    keep_strides(pointers, instructions);
    return pointers;
}

void pointers_free(Pointers *pointers)
{
    g_ptr_array_unref(pointers->objects);
    g_hash_table_unref(pointers->object_of);
    g_hash_table_unref(pointers->pointees_of);
    g_free(pointers);
}
