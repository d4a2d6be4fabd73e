#include "ir/build.h"

#include <string.h>

typedef struct {
    Variable *variable;
    Op *value, *guard;
    SourcePos pos;
} Update;

typedef struct {
    Region *target;
    Op *guard;
    SourcePos pos;
} Exit;

static unsigned op_hash(const void *key)
{
    const Op *op = key;
    unsigned hash =
        (op->kind * 31 + op->width) * 31 + op->immediate + GPOINTER_TO_UINT(op->subject);
    if (op_is_const(op))
        hash = hash * 31 + (unsigned)mpz_get_ui(op->value);
    for (unsigned i = 0; i < op->arg_count; i++)
        hash = hash * 0x9e3779b1U + op->args[i]->id;
    return hash;
}

static int op_equal(const void *left, const void *right)
{
    const Op *x = left, *y = right;
    return x->kind == y->kind && x->width == y->width && x->immediate == y->immediate &&
           x->subject == y->subject && x->guard == y->guard && x->arg_count == y->arg_count &&
           !memcmp(x->args, y->args, x->arg_count * sizeof(Op *)) &&
           (!op_is_const(x) || !mpz_cmp(x->value, y->value));
}

void builder_start(Builder *b, Design *design, Region *region)
{
    *b = (Builder){.design = design,
                   .region = region,
                   .logic = logic_new(),
                   .pos = region->pos,
                   .shared = g_hash_table_new(op_hash, op_equal),
                   .conditions = g_hash_table_new(NULL, NULL),
                   .updates = g_hash_table_new(NULL, NULL),
                   .update_order = g_ptr_array_new_with_free_func(g_free),
                   .exits = g_array_new(false, false, sizeof(Exit))};
}

// Conditions that are equal by logic, such as those of a block and of the join after it, are one
// op.
static Op *earliest_equivalent(Builder *b, Op *op)
{
    if (op->width != 1 || !op_has(op, TRAIT_FOLDS))
        return op;
    Formula formula = logic_of(b->logic, op);
    if (formula <= FORMULA_TRUE)
        return build_int(b, 1, formula == FORMULA_TRUE);
    for (unsigned i = 0; i < op->arg_count; i++)
        if (op->args[i]->width == 1 && logic_of(b->logic, op->args[i]) == formula)
            return op->args[i];
    Op *earlier = g_hash_table_lookup(b->conditions, GUINT_TO_POINTER(formula));
    if (!earlier)
        g_hash_table_insert(b->conditions, GUINT_TO_POINTER(formula), op);
    return earlier ? earlier : op;
}

static Op *append(Builder *b, const Op *model, Op *const *args, Op *guard)
{
    Op *op = region_append(b->region, model, args);
    op->guard = guard;
    op->pos = b->pos;
    op->name = b->name;
    op->stage = op->binding = 0;
    if (op_has(op, TRAIT_EFFECT) || op->kind == OP_LOAD)
        return op;
    Op *same = g_hash_table_lookup(b->shared, op);
    if (same) {
        g_ptr_array_set_size(b->region->ops, (int)op->id);
        return same;
    }
    same = earliest_equivalent(b, op);
    g_hash_table_insert(b->shared, op, same);
    return same;
}

static bool never_holds(const Op *guard)
{
    return guard && op_is_int(guard, 0);
}

static Op *as_guard(Op *condition)
{
    return condition && op_is_int(condition, 1) ? NULL : condition;
}

// Inlined into a caller with one argument, it draws a false -Warray-bounds from gcc 12.
G_NO_INLINE Op *build_like(Builder *b, const Op *model, Op *const *args, Op *guard)
{
    if (never_holds(guard))
        return model->width ? build_int(b, model->width, 0) : NULL;
    if (model->kind == OP_SET) {
        build_set(b, model->variable, args[0], guard);
        return NULL;
    }
    if (model->kind == OP_GOTO) {
        build_goto(b, model->target, guard);
        return NULL;
    }
    if (!op_has(model, TRAIT_FOLDS))
        return append(b, model, args, as_guard(guard));

    Op *ordered[2];
    if (model->arg_count == 2 && op_has(model, TRAIT_COMMUTES) && !op_is_const(args[1]) &&
        (op_is_const(args[0]) || args[0]->id > args[1]->id)) {
        ordered[0] = args[1];
        ordered[1] = args[0];
        args = ordered;
    }
    Op *simpler = fold_constants(b, model, args);
    if (!simpler)
        simpler = op_has(model, TRAIT_WIRING) ? simplify_wiring(b, model, args)
                                              : simplify_op(b, model, args);
    return simpler ? simpler : append(b, model, args, NULL);
}

static Op *build_plain(Builder *b, OpKind kind, unsigned width, Op *const *args)
{
    Op model = {.kind = kind, .width = width, .arg_count = (unsigned)op_info[kind].arg_count};
    return build_like(b, &model, args, NULL);
}

Op *build_const(Builder *b, unsigned width, const mpz_t value)
{
    Op model = {.kind = OP_CONST, .width = width};
    mpz_init(model.value);
    mpz_fdiv_r_2exp(model.value, value, width);
    Op *op = append(b, &model, NULL, NULL);
    mpz_clear(model.value);
    return op;
}

Op *build_int(Builder *b, unsigned width, int64_t value)
{
    BIG(big);
    mpz_set_si(big, value);
    return build_const(b, width, big);
}

Op *build_slice(Builder *b, Op *value, unsigned low, unsigned width)
{
    Op model = {.kind = OP_SLICE, .width = width, .immediate = low, .arg_count = 1};
    return width == value->width ? value : build_like(b, &model, &value, NULL);
}

Op *build_concat(Builder *b, Op *high, Op *low)
{
    if (!high || !low)
        return high ? high : low;
    return build_plain(b, OP_CONCAT, high->width + low->width, (Op *[]){high, low});
}

Op *build_resize(Builder *b, Op *value, unsigned width, bool is_signed)
{
    if (width <= value->width)
        return build_slice(b, value, 0, width);
    return build_plain(b, is_signed ? OP_SEXT : OP_ZEXT, width, &value);
}

Op *build_not(Builder *b, Op *value)
{
    return build_plain(b, OP_NOT, value->width, &value);
}

Op *build_negate(Builder *b, Op *value)
{
    return build_binary(b, OP_SUB, build_int(b, value->width, 0), value);
}

Op *build_binary(Builder *b, OpKind kind, Op *x, Op *y)
{
    bool compares = kind == OP_EQ || kind == OP_ULT || kind == OP_SLT;
    return build_plain(b, kind, compares ? 1 : x->width, (Op *[]){x, y});
}

Op *build_multiply(Builder *b, OpKind kind, Op *x, Op *y, unsigned width)
{
    return build_plain(b, kind, width, (Op *[]){x, y});
}

Op *build_with_int(Builder *b, OpKind kind, Op *x, int64_t y)
{
    bool shifts = kind == OP_SHL || kind == OP_LSHR || kind == OP_ASHR;
    return build_binary(b, kind, x, build_int(b, shifts ? 32 : x->width, y));
}

Op *build_select(Builder *b, Op *condition, Op *if_true, Op *if_false)
{
    if (!condition)
        return if_true;
    return build_plain(b, OP_SELECT, if_true->width, (Op *[]){condition, if_true, if_false});
}

Op *build_sign(Builder *b, Op *value)
{
    return build_slice(b, value, value->width - 1, 1);
}

Op *build_both(Builder *b, Op *x, Op *y)
{
    if (!x || !y)
        return x ? x : y;
    return build_binary(b, OP_AND, x, y);
}

Op *build_either(Builder *b, Op *x, Op *y)
{
    return x && y ? build_binary(b, OP_OR, x, y) : NULL;
}

Op *build_condition(Builder *b, Op *guard)
{
    return guard ? guard : build_int(b, 1, 1);
}

static Alternative choose_among(Builder *b, const Alternative *alternatives, unsigned count)
{
    if (count == 1)
        return alternatives[0];
    Alternative left = choose_among(b, alternatives, count / 2);
    Alternative right = choose_among(b, alternatives + count / 2, count - count / 2);
    Op *value = build_select(b, left.condition, left.value, right.value);
    return (Alternative){build_either(b, left.condition, right.condition), value};
}

Op *build_choice(Builder *b, Alternative *alternatives, unsigned count)
{
    unsigned distinct = 0;
    for (unsigned i = 0; i < count; i++) {
        if (never_holds(alternatives[i].condition))
            continue;
        unsigned same = 0;
        while (same < distinct && alternatives[same].value != alternatives[i].value)
            same++;
        if (same == distinct)
            alternatives[distinct++] = alternatives[i];
        else
            alternatives[same].condition =
                build_either(b, alternatives[same].condition, alternatives[i].condition);
    }
    return choose_among(b, alternatives, MAX(distinct, 1)).value;
}

Op *build_indexed(Builder *b, Op *index, Op *const *values, uint64_t count)
{
    if (op_is_const(index))
        return values[MIN(mpz_get_ui(index->value), count - 1)];
    if (count == 1)
        return values[0];
    unsigned bit = index_bits(count) - 1;
    uint64_t half = UINT64_C(1) << bit;
    Op *low = build_indexed(b, index, values, half);
    if (bit >= index->width)
        return low;
    Op *high = build_indexed(b, index, values + half, count - half);
    return build_select(b, build_slice(b, index, bit, 1), high, low);
}

Op *build_masked(Builder *b, Op *old, Op *word, Op *mask)
{
    Op *result = NULL;
    unsigned piece = word->width / mask->width;
    for (unsigned i = 0; i < mask->width; i++) {
        Op *written = build_slice(b, word, i * piece, piece);
        Op *kept = build_slice(b, old, i * piece, piece);
        result =
            build_concat(b, build_select(b, build_slice(b, mask, i, 1), written, kept), result);
    }
    return result;
}

Op *build_load(Builder *b, Memory *memory, Op *address, Op *guard)
{
    Op model = {.kind = OP_LOAD, .width = memory_width(memory), .memory = memory, .arg_count = 1};
    return build_like(b, &model, &address, guard);
}

void build_store(Builder *b, Memory *memory, Op *address, Op *word, Op *mask, Op *guard)
{
    Op model = {.kind = OP_STORE, .memory = memory, .arg_count = 3};
    if (!mask || op_is_all_ones(mask)) {
        mask = build_int(b, 1, 1);
    } else {
        guard = build_both(b, guard, build_not(b, build_with_int(b, OP_EQ, mask, 0)));
        if (mask->width == 1)
            mask = build_int(b, 1, 1);
    }
    build_like(b, &model, (Op *[]){address, word, mask}, guard);
}

Op *build_unit(Builder *b, Unit *unit, unsigned width, Op *const *args, unsigned count, Op *guard)
{
    Op model = {.kind = OP_UNIT, .width = width, .unit = unit, .arg_count = count};
    return build_like(b, &model, args, guard);
}

Op *build_get(Builder *b, Variable *variable)
{
    Op model = {.kind = OP_GET, .width = variable->width, .variable = variable};
    return append(b, &model, NULL, NULL);
}

Op *build_given(Builder *b, Op *value, Formula known)
{
    while (value->kind == OP_SELECT && known != FORMULA_TRUE) {
        Formula condition = logic_of(b->logic, value->args[0]);
        if (logic_entails(b->logic, known, condition))
            value = value->args[1];
        else if (logic_and(b->logic, known, condition) == FORMULA_FALSE)
            value = value->args[2];
        else
            break;
    }
    return value;
}

void build_set(Builder *b, Variable *variable, Op *value, Op *guard)
{
    if (never_holds(guard))
        return;
    Update *update = g_hash_table_lookup(b->updates, variable);
    if (!update) {
        update = g_new(Update, 1);
        g_hash_table_insert(b->updates, variable, update);
        g_ptr_array_add(b->update_order, update);
    } else if (!logic_implies(b->logic, update->guard, guard)) {
        value = build_select(b, guard, value, update->value);
        guard = build_either(b, guard, update->guard);
    }
    *update = (Update){variable, value, as_guard(guard), b->pos};
}

Op *build_current(Builder *b, Variable *variable, Op *guard)
{
    const Update *update = g_hash_table_lookup(b->updates, variable);
    Op *value = build_get(b, variable);
    if (update)
        value = build_select(b, update->guard, update->value, value);
    return build_given(b, value, logic_of(b->logic, guard));
}

void build_goto(Builder *b, Region *target, Op *guard)
{
    if (never_holds(guard))
        return;
    for (unsigned i = 0; i < b->exits->len; i++) {
        Exit *exit = &g_array_index(b->exits, Exit, i);
        if (exit->target == target) {
            exit->guard = build_either(b, exit->guard, guard);
            return;
        }
    }
    Exit exit = {target, guard, b->pos};
    g_array_append_val(b->exits, exit);
}

// Keeping the old value is a register's enable, which costs no multiplexer.
static void append_set(Builder *b, const Update *update)
{
    Op *old = build_get(b, update->variable);
    Op *guard = update->guard;
    Op *value = build_given(b, update->value, logic_of(b->logic, guard));
    b->pos = update->pos;
    while (value->kind == OP_SELECT && (value->args[1] == old || value->args[2] == old)) {
        bool keeps_if_true = value->args[1] == old;
        guard = build_both(b, guard, keeps_if_true ? build_not(b, value->args[0]) : value->args[0]);
        value = value->args[keeps_if_true ? 2 : 1];
    }
    Op model = {.kind = OP_SET, .variable = update->variable, .arg_count = 1};
    if (value != old && !never_holds(guard))
        append(b, &model, &value, as_guard(guard));
}

void builder_finish(Builder *b)
{
    b->name = NULL;
    FOR_EACH (Update, update, b->update_order)
        append_set(b, update);
    if (!b->exits->len) // only where the C is undefined
        build_goto(b, NULL, NULL);
    for (unsigned i = 0; i < b->exits->len; i++) {
        const Exit *exit = &g_array_index(b->exits, Exit, i);
        b->pos = exit->pos;
        append(b, &(Op){.kind = OP_GOTO, .target = exit->target}, NULL,
               b->exits->len > 1 ? as_guard(exit->guard) : NULL);
    }
    logic_free(b->logic);
    g_hash_table_unref(b->shared);
    g_hash_table_unref(b->conditions);
    g_hash_table_unref(b->updates);
    g_ptr_array_unref(b->update_order);
    g_array_unref(b->exits);
    region_sweep(b->region);
}

void unit_start(Builder *b, Unit *unit, Op **operands, const unsigned *widths, unsigned count)
{
    unit->body->entry = region_new(unit->body, unit->name, (SourcePos){0});
    builder_start(b, unit->body, unit->body->entry);
    for (unsigned i = 0; i < count; i++)
        operands[i] =
            append(b, &(Op){.kind = OP_INPUT, .width = widths[i], .immediate = i}, NULL, NULL);
}

void unit_finish(Builder *b, Op *const *results, unsigned count)
{
    append(b, &(Op){.kind = OP_DONE, .arg_count = count}, results, NULL);
    builder_finish(b);
}
