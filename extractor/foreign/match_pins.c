#include "foreign/match_pins.h"

#include "base/each.h"
#include "emit/glue.h"
#include "emit/verilog_pins.h"

#include <string.h>

typedef struct {
    GPtrArray *pins;      // of ModelPin
    GPtrArray *unmatched; // of Pin: the wanted ones that have none yet
    GHashTable *settled;  // the ModelPins that have been spoken for
    Diags *diags;
} Matcher;

static bool matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// The pin of this very name, else the first that differs only in case; NULL if there is none.
static ModelPin *free_pin(const Matcher *matcher, const char *name)
{
    ModelPin *similar = NULL;
    FOR_EACH (ModelPin, pin, matcher->pins) {
        if (g_hash_table_contains(matcher->settled, pin))
            continue;
        if (g_str_equal(pin->name, name))
            return pin;
        if (!similar && g_ascii_strcasecmp(pin->name, name) == 0)
            similar = pin;
    }
    return similar;
}

static void bind(Matcher *matcher, Pin *wanted, ModelPin *pin, bool inverts)
{
    pin->name = wanted->name;
    pin->is_inverted = inverts;
    g_hash_table_add(matcher->settled, pin);
    g_ptr_array_remove(matcher->unmatched, wanted);
}

// With no TREADY a sink is always ready, and with no reset there is nothing to hold.
static void add_absent(Matcher *matcher, Pin *wanted)
{
    ModelPin *pin = g_new(ModelPin, 1);
    *pin = (ModelPin){.bits = wanted->width,
                      .is_output = wanted->is_output,
                      .constant = g_str_has_suffix(wanted->name, "_TREADY")};
    g_ptr_array_add(matcher->pins, pin);
    bind(matcher, wanted, pin, false);
}

static void tie(Matcher *matcher, ModelPin *pin, uint64_t value)
{
    pin->is_tied = true;
    pin->constant = value;
    g_hash_table_add(matcher->settled, pin);
}

// ---- The map's rules ----

static void apply_pin(Matcher *matcher, const MapRule *rule)
{
    size_t ours = strcspn(rule->key, "*");
    bool is_prefix = rule->key[ours], is_ours = false, is_used = false;
    FOR_EACH_REVERSE (Pin, wanted, matcher->unmatched) {
        if (g_ascii_strncasecmp(wanted->name, rule->key, ours + !is_prefix) != 0)
            continue;
        g_autofree char *name = g_strdup_printf("%.*s%s", (int)strcspn(rule->value, "*"),
                                                rule->value, wanted->name + ours);
        ModelPin *pin = free_pin(matcher, name);
        is_ours = true;
        is_used |= pin != NULL;
        if (pin && rule->inverts && pin->bits != 1)
            diag_error(matcher->diags, "bad-map", rule->pos, "'%s' has more than one bit to invert",
                       name);
        if (pin)
            bind(matcher, wanted, pin, rule->inverts);
    }
    if (!is_used)
        diag_error(matcher->diags, "bad-map", rule->pos,
                   "%s has no port '%s', or it is mapped twice", is_ours ? "the RTL" : "the block",
                   is_ours ? rule->value : rule->key);
}

static bool may_be_absent(const Pin *pin)
{
    return matches(
        pin->is_output
            ? "_(TLAST|TREADY|[BR]RESP|A[RW](ID|LOCK|CACHE|PROT|QOS|REGION|USER)|W(ID|USER))$"
            : "^ap_rst(_n)?$|_(TLAST|WSTRB|[BR](RESP|ID|USER))$",
        pin->name);
}

static void apply_absent(Matcher *matcher, const MapRule *rule)
{
    FOR_EACH (Pin, wanted, matcher->unmatched) {
        if (g_ascii_strcasecmp(wanted->name, rule->key) != 0)
            continue;
        if (may_be_absent(wanted))
            add_absent(matcher, wanted);
        else
            diag_error(matcher->diags, "bad-map", rule->pos, "'%s' is not optional", wanted->name);
        return;
    }
    diag_error(matcher->diags, "bad-map", rule->pos,
               "the block has no port '%s', or it is mapped twice", rule->key);
}

static void apply_tie(Matcher *matcher, const MapRule *rule)
{
    ModelPin *pin = free_pin(matcher, rule->key);
    if (!pin || pin->is_output)
        diag_error(matcher->diags, "bad-map", rule->pos,
                   "the RTL has no input '%s', or it is mapped twice", rule->key);
    else if (pin->bits > 64 || (pin->bits < 64 && rule->number >> pin->bits))
        diag_error(matcher->diags, "bad-map", rule->pos, "'%s' has %u bits", pin->name, pin->bits);
    else
        tie(matcher, pin, rule->number);
}

// A rule for one pin goes before any that ends in *.
static void apply_rules(Matcher *matcher, const RtlMap *map)
{
    FOR_EACH (MapRule, rule, map->rules) {
        if (rule->kind == RULE_PIN && !strchr(rule->key, '*'))
            apply_pin(matcher, rule);
        else if (rule->kind == RULE_ABSENT)
            apply_absent(matcher, rule);
        else if (rule->kind == RULE_TIE)
            apply_tie(matcher, rule);
    }
    FOR_EACH (MapRule, rule, map->rules)
        if (rule->kind == RULE_PIN && strchr(rule->key, '*'))
            apply_pin(matcher, rule);
}

// ---- Vitis's names ----

// Without what Vitis varies: the bundle of the slave, the _r and _V after a name, and the polarity
// of reset.
static char *plain_name(const char *name)
{
    g_autoptr(GRegex) varied =
        g_regex_new("(?<=^s_axi_)\\w+_|_[rv](?=_|$)|(?<=^ap_rst)_n$", G_REGEX_RAW, 0, NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_regex_replace_literal(varied, lower, -1, 0, "", 0, NULL);
}

static void match_by_name(Matcher *matcher)
{
    FOR_EACH_REVERSE (Pin, wanted, matcher->unmatched) {
        ModelPin *pin = free_pin(matcher, wanted->name);
        if (pin)
            bind(matcher, wanted, pin, false);
    }
    g_autoptr(GHashTable) by_plain_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (ModelPin, pin, matcher->pins) {
        if (g_hash_table_contains(matcher->settled, pin))
            continue;
        char *plain = plain_name(pin->name);
        bool is_ambiguous = g_hash_table_contains(by_plain_name, plain);
        g_hash_table_insert(by_plain_name, plain, is_ambiguous ? NULL : pin);
    }
    FOR_EACH_REVERSE (Pin, wanted, matcher->unmatched) {
        g_autofree char *plain = plain_name(wanted->name);
        ModelPin *pin = g_hash_table_lookup(by_plain_name, plain);
        if (pin && !g_hash_table_contains(matcher->settled, pin))
            bind(matcher, wanted, pin, g_str_equal(plain, "ap_rst"));
    }
}

void match_pins(GPtrArray *pins, const GArray *wanted, const RtlMap *map, Diags *diags)
{
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < wanted->len; i++)
        g_ptr_array_add(unmatched, &g_array_index(wanted, Pin, i));
    Matcher matcher = {pins, unmatched, settled, diags};
    apply_rules(&matcher, map);
    match_by_name(&matcher);
    FOR_EACH (ModelPin, pin, pins)
        if (!g_hash_table_contains(settled, pin) && !pin->is_output && pin->bits <= 64 &&
            matches("^ap_(ce|continue)$|_T(KEEP|STRB)$", pin->name))
            tie(&matcher, pin, UINT64_MAX >> (64 - pin->bits));
}
