#include "ir/liveness.h"

#include "ir/build.h"

// Sets of variables are bits of big integers.
struct Liveness {
    unsigned region_count;
    mpz_t *live_in;
    mpz_t state;
};

typedef struct {
    const Region *from, *to;
    mpz_t passes; // the variables that are not surely set on the way
} Edge;

static void add_edges(GArray *edges, const Region *region, mpz_t reads)
{
    g_autoptr(Logic) logic = logic_new();
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    FOR_EACH (Op, op, region->ops) {
        if (op->kind == OP_GET)
            mpz_setbit(reads, op->variable->id);
        if (op->kind == OP_SET)
            g_ptr_array_add(sets, op);
        if (op->kind != OP_GOTO)
            continue;
        Edge edge = {.from = region, .to = op->target};
        mpz_init_set_si(edge.passes, -1);
        FOR_EACH (Op, set, sets)
            if (logic_implies(logic, op->guard, set->guard))
                mpz_clrbit(edge.passes, set->variable->id);
        g_array_append_val(edges, edge);
    }
}

static mpz_srcptr live_set(const Liveness *liveness, const Region *region)
{
    return region ? liveness->live_in[region->id] : liveness->state;
}

Liveness *liveness_new(const Design *design)
{
    Liveness *liveness = g_new(Liveness, 1);
    liveness->region_count = design->regions->len;
    liveness->live_in = g_new(mpz_t, design->regions->len);
    mpz_init(liveness->state);
    FOR_EACH (Variable, variable, design->variables)
        if (variable->is_state)
            mpz_setbit(liveness->state, variable->id);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    FOR_EACH (Region, region, design->regions) {
        mpz_init(liveness->live_in[region->id]);
        add_edges(edges, region, liveness->live_in[region->id]);
    }
    BIG(grown);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = edges->len; i-- > 0;) {
            const Edge *edge = &g_array_index(edges, Edge, i);
            mpz_ptr live = liveness->live_in[edge->from->id];
            mpz_and(grown, live_set(liveness, edge->to), edge->passes);
            mpz_ior(grown, grown, live);
            changed |= mpz_cmp(grown, live) != 0;
            mpz_swap(grown, live);
        }
    }
    for (unsigned i = 0; i < edges->len; i++)
        mpz_clear(g_array_index(edges, Edge, i).passes);
    return liveness;
}

void liveness_free(Liveness *liveness)
{
    for (unsigned i = 0; i < liveness->region_count; i++)
        mpz_clear(liveness->live_in[i]);
    mpz_clear(liveness->state);
    g_free(liveness->live_in);
    g_free(liveness);
}

bool is_live(const Liveness *liveness, const Region *region, const Variable *variable)
{
    return mpz_tstbit(live_set(liveness, region), variable->id);
}
