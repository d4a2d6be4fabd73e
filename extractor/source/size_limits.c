// Clang limits the depth of brackets, but chains of operators or of `else if` nest without any. So
// each token is charged roughly the stack that parsing it takes, until its statement or list
// element ends.
#include "source/size_limits.h"

#include <string.h>

enum {
    MAX_STATEMENTS = 200000,
    MAX_TYPEDEFS = 20000, // libclang takes quadratic time over a chain of them
    MAX_CASES = 20000,    // as LLVM does over a switch
};
enum { BUDGET = 8000, STATEMENT_COST = 3, PREFIX_COST = 8 };

// What is open between one pair of brackets.
typedef struct {
    unsigned outer; // all that is charged outside them
    unsigned statements, operators, commas;
} Level;

void refuse_too_deep(SourcePos pos, Diags *diags)
{
    diag_hint(diag_error(diags, "too-deep", pos, "this code is nested too deeply"),
              "split it up; operators and statements may nest about %d deep", MAX_NODE_DEPTH);
}

static unsigned charged(const Level *level)
{
    return level->outer + level->statements + level->operators;
}

static void end_statement(Level *level, const Token *next)
{
    level->operators = level->commas = 0;
    if (!g_str_equal(next->text, "else"))
        level->statements = 0;
}

// Returns the charge at this token.
static unsigned charge(GArray *levels, const Token *token)
{
    Level *level = &g_array_index(levels, Level, levels->len - 1);
    // Commas nest only as operators, which those of an initialiser, ended by a brace, are not.
    unsigned total = charged(level) + (strchr(";)", *token->text) ? level->commas : 0);
    if (token->kind == LEXEME_WORD) {
        if (is_one_of(token->text, "if for while do switch"))
            level->statements += STATEMENT_COST;
        else if (g_str_equal(token->text, "sizeof"))
            level->operators += PREFIX_COST;
    } else if (token->kind != LEXEME_PUNCTUATOR) {
        return total;
    } else if (strchr("([{", *token->text)) {
        if (*token->text != '{' && strchr(")]", *token[-1].text)) // casts and subscripts
            level->operators += *token->text == '(' ? PREFIX_COST : 1;
        g_array_append_val(levels, ((Level){.outer = total}));
    } else if (strchr(")]}", *token->text) && levels->len > 1) {
        if (*token->text == '}' && !is_one_of(token[1].text, ", }"))
            end_statement(level - 1, token + 1);
        g_array_set_size(levels, levels->len - 1);
    } else if (*token->text == ';') {
        end_statement(level, token + 1);
    } else if (*token->text == ':') {
        level->operators += STATEMENT_COST;
    } else if (*token->text == ',') {
        level->operators = 0;
        level->commas++;
    } else {
        level->operators +=
            token[1].kind == LEXEME_PUNCTUATOR && *token[1].text != '(' ? PREFIX_COST : 1;
    }
    return total;
}

static bool has_at_most(const Unit *unit, unsigned most, const char *token, const char *what,
                        Diags *diags)
{
    for (unsigned i = 1, count = 0; i < unit->tokens->len; i++) {
        if (token_is(unit, i, token) && ++count > most) {
            diag_hint(diag_error(diags, "too-large", token_pos(unit, i),
                                 "this file has more than %u %s", most, what),
                      "write what repeats as a loop or an array");
            return false;
        }
    }
    return true;
}

bool unit_is_within_limits(const Unit *unit, Diags *diags)
{
    if (unit->tokens->len > MAX_TOKENS) {
        diag_hint(diag_error(diags, "too-large", token_pos(unit, MAX_TOKENS),
                             "this file expands to more than %d tokens", MAX_TOKENS),
                  "let the testbench read its data from a file, and pass it through a port");
        return false;
    }
    if (!has_at_most(unit, MAX_STATEMENTS, ";", "statements", diags) ||
        !has_at_most(unit, MAX_TYPEDEFS, "typedef", "typedefs", diags) ||
        !has_at_most(unit, MAX_CASES, "case", "case labels", diags))
        return false;
    g_autoptr(GArray) levels = g_array_new(false, true, sizeof(Level));
    g_array_set_size(levels, 1);
    for (unsigned i = 1; i + 1 < unit->tokens->len; i++) {
        if (charge(levels, unit_token(unit, i)) > BUDGET) {
            refuse_too_deep(token_pos(unit, i), diags);
            return false;
        }
    }
    return true;
}
