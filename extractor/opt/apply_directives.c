// The directives that speak of a whole firing or of a RAM in a loop. The others act during
// lowering.
#include "ir/affine.h"
#include "opt/passes.h"

#include <string.h>

static void promise(Region *region, const Memory *memory, Directive *directive)
{
    unsigned hazards =
        directive->hazards ? directive->hazards : HAZARD_RAW | HAZARD_WAR | HAZARD_WAW;
    unsigned distance = directive->intra ? 0
                        : directive->off ? FAR_APART
                                         : MAX(directive->value, 1) - 1;
    g_array_append_val(region->independences, ((Independence){memory, hazards, distance,
                                                              directive->intra && directive->off}));
    directive->applied = true;
}

static void apply_dependence(Design *design, Directive *directive)
{
    const Kernel *kernel = design->kernel;
    FOR_EACH (Region, region, design->regions) {
        bool is_inside = directive->loop_line ? region->loop.line == directive->loop_line &&
                                                    region->loop.column == directive->loop_column
                                              : !strcmp(directive->function, kernel->function);
        FOR_EACH (Memory, memory, design->memories)
            if (is_inside && region_is_loop(region) && !strcmp(memory->name, directive->variable))
                promise(region, memory, directive);
    }
}

void apply_directives(Design *design)
{
    Directive *firing = firing_directive(design->kernel);
    if (firing) {
        design->entry->loop.pipeline = firing;
        design->entry->loop.pos = design->kernel->pos;
        firing->applied = true;
    }
    FOR_EACH (Directive, directive, design->kernel->directives)
        if (directive->kind == DIRECTIVE_DEPENDENCE)
            apply_dependence(design, directive);
}
