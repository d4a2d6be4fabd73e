#include "lower/lower.h"

#include "base/support.h"
#include "base/tool.h"
#include "lower/steps.h"

#include <llvm-c/Support.h>
#include <string.h>

// Plain instcombine aborts when one round does not reach a fixed point.
#define COMBINE "instcombine<no-verify-fixpoint>"
#define TIDY "sroa,early-cse,simplifycfg," COMBINE
#define LOOPS                                                                    \
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," COMBINE \
    ",loop(indvars,loop-deletion)"
#define SCALARS "sroa,gvn,sccp,bdce," COMBINE ",dse,adce,simplifycfg"
#define OPTIMISE TIDY "," LOOPS "," SCALARS ",loop-simplify"
#define UNROLL "function(loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>)"

enum { MAX_UNROLL_ROUNDS = 8 };

static void configure_llvm(void)
{
    static gsize done;
    static const char *const options[] = {
        "hwkit",
        "-replexitval=never",  // a loop's final value is in a register; its formula needs a divider
        "-unroll-threshold=1", // only the loops that unroll.c asks for; 0 would stop those too
        "-unroll-max-iteration-count-to-analyze=0",
        "-pragma-unroll-threshold=4000000",
        "-enable-load-pre=false", // it makes two accesses of a RAM from one
        "-enable-pre=false",
        "-rotation-max-header-size=64",
    };
    if (g_once_init_enter(&done)) {
        LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, "");
        g_once_init_leave(&done, 1);
    }
}

static void program_start(Program *program, Design *design, Kernel *kernel, Diags *diags)
{
    configure_llvm();
    LLVMContextRef context = LLVMContextCreate();
    *program = (Program){kernel,
                         design->device,
                         diags,
                         context,
                         NULL,
                         LLVMCreateBuilderInContext(context),
                         g_hash_table_new(NULL, NULL),
                         design->loop_notes};
}

static void program_clear(Program *program)
{
    g_hash_table_unref(program->ports);
    LLVMDisposeBuilder(program->builder);
    LLVMContextDispose(program->context);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

// What stays visible, LLVM keeps and assumes nothing of. Calls of `roots` are all inlined later.
static void hide_all_but(Program *program, GHashTable *roots)
{
    EACH_FUNCTION(function, program->module)
    {
        if (LLVMIsDeclaration(function))
            continue;
        remove_attribute(function, "noinline");
        remove_attribute(function, "optnone");
        bool visible = g_hash_table_contains(roots, function);
        LLVMSetLinkage(function, visible ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
    EACH_GLOBAL(global, program->module)
    {
        if (g_hash_table_contains(program->ports, global)) {
            LLVMSetLinkage(global, LLVMExternalLinkage);
            LLVMSetGlobalConstant(global, false);
        } else if (!LLVMIsDeclaration(global) && !g_str_has_prefix(value_name(global), "llvm.")) {
            LLVMSetLinkage(global, LLVMInternalLinkage);
        }
    }
}

static bool unroll_loops(Program *program)
{
    for (int round = 0; round < MAX_UNROLL_ROUNDS && request_unrolling(program); round++) {
        run_passes(program, UNROLL);
        run_function_passes(program, OPTIMISE);
    }
    return !program->diags->error_count;
}

static bool prepare_kernel(Program *program)
{
    if (!read_reset_values(program))
        return false;
    separate_ports(program);
    link_library_calls(program);
    bound_subscripts(program);
    harden_operations(program);
    // The copy routines are kept until expand_copies has had its turn.
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    EACH_FUNCTION(function, program->module)
    if (g_str_has_prefix(value_name(function), "hwkit_mem"))
        g_ptr_array_add(routines, function);
    FOR_EACH (void, routine, routines)
        g_hash_table_add(roots, routine);
    g_hash_table_add(roots, LLVMGetNamedFunction(program->module, ENTRY_FUNCTION));
    hide_all_but(program, roots);
    run_passes(program, "globaldce,function(lower-expect,lower-constant-intrinsics,sroa)");
    rewrite_port_calls(program);
    harden_loads(program);
    run_function_passes(program, TIDY);
    if (!resolve_indirect_calls(program) || !choose_inlining(program))
        return false;
    run_passes(program, "always-inline,globaldce");
    run_function_passes(program, TIDY);
    run_passes(program, "ipsccp,globalopt");
    warn_of_lost_writes(program);
    if (!join_ranges(program))
        return false;
    run_function_passes(program, OPTIMISE);
    rewrite_port_calls(program);
    if (!unroll_loops(program))
        return false;
    bool copies = expand_copies(program);
    FOR_EACH (struct LLVMOpaqueValue, routine, routines) {
        LLVMSetLinkage(routine, LLVMInternalLinkage);
        add_attribute(program, routine, "alwaysinline", 0);
    }
    run_passes(program, copies ? "always-inline,globaldce" : "globaldce");
    if (copies)
        run_function_passes(program, OPTIMISE);
    if (!unroll_loops(program))
        return false;
    run_passes(program, "globalopt,globaldce,function(scalarizer,early-cse,"
                        "simplifycfg<switch-to-lookup;no-keep-loops>,adce)");
    bound_struct_subscripts(program);
    split_after_calls(program);
    return true;
}

static Value operator_function(const Program *program, const Unit *unit)
{
    g_autofree char *name = g_strconcat("hwkit_", unit->name, NULL);
    Value function = LLVMGetNamedFunction(program->module, name);
    if (!function)
        fatal("internal: there is no operator %s", name);
    return function;
}

static bool lower_operators(Design *design, Diags *diags)
{
    g_auto(Program) program;
    program_start(&program, design, NULL, diags);
    g_autofree char *path = support_path("share/hwkit/operators.bc");
    read_module(&program, path);
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    FOR_EACH (Unit, unit, design->units)
        g_hash_table_add(roots, operator_function(&program, unit));
    hide_all_but(&program, roots);
    EACH_FUNCTION(function, program.module)
    if (!LLVMIsDeclaration(function))
        add_attribute(&program, function, "alwaysinline", 0);
    run_passes(&program, "globaldce,function(sroa),always-inline,globaldce");
    run_function_passes(&program, OPTIMISE);
    unroll_loops(&program);
    FOR_EACH (Unit, unit, design->units)
        if (!convert_program(&program, operator_function(&program, unit), unit->body))
            return false;
    return true;
}

bool lower_kernel(Design *design, const char *dump_path, Diags *diags)
{
    g_auto(Program) program;
    program_start(&program, design, design->kernel, diags);
    if (!compile_with_entry(&program) || !prepare_kernel(&program))
        return false;
    char *message = NULL;
    if (dump_path && LLVMPrintModuleToFile(program.module, dump_path, &message))
        fatal("cannot write %s: %s", dump_path, message);
    if (!convert_program(&program, LLVMGetNamedFunction(program.module, ENTRY_FUNCTION), design))
        return false;
    return !design->units->len || lower_operators(design, diags);
}
