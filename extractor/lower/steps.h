// The steps from extracted C to our IR, in the order in which lower.c takes them.
#pragma once

#include "lower/llvm.h"

// entry.c: compiles the extracted C inside an entry function. False after reporting an error.
bool compile_with_entry(Program *program);
// Reads a bitcode file as the program's module.
void read_module(Program *program, const char *path);

// reset.c: fills in `reset` of a component's ports. False after reporting an error.
bool read_reset_values(Program *program);

// harden.c: gives undefined behaviour a harmless meaning, before and after values leave memory.
void harden_operations(Program *program);
void harden_loads(Program *program);

// hooks.c: each field of a component becomes a global, and ports become calls on plain values.
void separate_ports(Program *program);
void rewrite_port_calls(Program *program);
// Calls one of the HOOK_* functions below.
Value call_hook(Program *program, const char *prefix, unsigned word_bits, unsigned result_bits,
                Value *args, unsigned count);

// subscripts.c: marks the subscripts into rows of partitioned arrays as within their rows.
void bound_subscripts(Program *program);
// The same for arrays of structs whose size is no power of two. LLVM must have finished.
void bound_struct_subscripts(Program *program);
// The value at a plain function's input, by the port's number.
Value build_argument(Program *program, unsigned number);

// lost_writes.c: needs the helpers inlined, and dead stores still in place.
void warn_of_lost_writes(const Program *program);

// ranges.c: pointer parameters that bound one array become one memory and a distance.
// False after reporting an error.
bool join_ranges(Program *program);

// calls.c: after these, the only calls with bodies are of shared functions, each last in its block.
void link_library_calls(Program *program);
bool resolve_indirect_calls(Program *program);
bool choose_inlining(Program *program);
void split_after_calls(Program *program);

// copies.c: memcpy, memmove and memset become loops over words. True if there were any.
bool expand_copies(Program *program);

// seams.c: runs passes on each function, in time that grows no faster than its length.
void run_function_passes(Program *program, const char *passes);

// unroll.c: asks for the innermost loops that should be unrolled. True if there are any.
bool request_unrolling(Program *program);

// convert.c: fills `design` from the function. False after reporting an error.
bool convert_program(Program *program, Value entry, Design *design);

// The calls that rewrite_port_calls leaves, each followed by the width of its word.
#define HOOK_READ "hwkit.read."           // word (port)
#define HOOK_TRY_READ "hwkit.try_read."   // word and success (port)
#define HOOK_WRITE "hwkit.write."         // (port, word)
#define HOOK_TRY_WRITE "hwkit.try_write." // success (port, word)
#define HOOK_CAPTURE "hwkit.capture."     // token (CaptureKind)
#define HOOK_INPUT "hwkit.input."         // value (port number, token, OP_INPUT's immediate)
#define HOOK_DONE "hwkit.done."           // (exited, status, outputs...)
#define HOOK_WITHIN "hwkit.within."       // subscript (subscript, bound)

// Those that stand only while run_function_passes runs.
#define HOOK_SEAM_JUMP "hwkit.seam_jump." // 0 ()
#define HOOK_SEAM_SLOT "hwkit.seam_slot." // (address)
