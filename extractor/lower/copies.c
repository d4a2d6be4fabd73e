// Replaces memcpy, memmove and memset by the loops of library/library.c, in the widest words that
// both objects, both offsets and the length allow.
//
//     memcpy(a, b, 4 * n)  ->  hwkit_memcpy_4(a, b, n)
#include "lower/pointers.h"
#include "lower/steps.h"

#include <string.h>

static uint64_t widest_word(Pointers *pointers, Value address)
{
    uint64_t word = known_alignment(pointees_of(pointers, address)->offset);
    g_autoptr(GPtrArray) objects = objects_of(pointers, address);
    FOR_EACH (Object, object, objects)
        word = MIN(word, object->word_bytes);
    return word;
}

static bool may_alias(Pointers *pointers, Value a, Value b)
{
    g_autoptr(GPtrArray) objects = objects_of(pointers, a);
    FOR_EACH (Object, object, objects)
        if (mpz_tstbit(pointees_of(pointers, b)->tags, object->tag))
            return true;
    return false;
}

static void expand(Program *program, Pointers *pointers, Value call, const char *routine)
{
    Value args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    uint64_t word = MIN(widest_word(pointers, args[0]), 8);
    word = MIN(word, known_alignment(low_bits_of(program, args[2])));
    if (is_pointer(args[1]))
        word = MIN(word, widest_word(pointers, args[1]));
    if (!strcmp(routine, "memmove") && !may_alias(pointers, args[0], args[1]))
        routine = "memcpy";
    build_before(program, call);
    Value words = LLVMBuildUDiv(program->builder, args[2],
                                LLVMConstInt(LLVMTypeOf(args[2]), word, false), "");
    args[2] = LLVMBuildIntCast2(program->builder, words, LLVMInt32TypeInContext(program->context),
                                false, "");
    g_autofree char *name = g_strdup_printf("hwkit_%s_%u", routine, (unsigned)word);
    Value function = LLVMGetNamedFunction(program->module, name);
    LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(function), function, args, 3, "");
}

bool expand_copies(Program *program)
{
    static const char *const ROUTINES[] = {"memcpy", "memmove", "memset"};
    g_autoptr(Pointers) pointers = NULL;
    g_autoptr(GPtrArray) instructions = all_instructions(program);
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    FOR_EACH (struct LLVMOpaqueValue, call, instructions) {
        const char *name = callee_name(call);
        for (size_t i = 0; i < G_N_ELEMENTS(ROUTINES); i++) {
            if (!g_str_has_prefix(name, "llvm.") ||
                !g_str_has_prefix(name + strlen("llvm."), ROUTINES[i]))
                continue;
            pointers = pointers ? pointers : pointers_new(program);
            expand(program, pointers, call, ROUTINES[i]);
            g_ptr_array_add(replaced, call);
        }
    }
    FOR_EACH (struct LLVMOpaqueValue, call, replaced)
        LLVMInstructionEraseFromParent(call);
    return replaced->len > 0;
}
