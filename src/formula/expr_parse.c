/* Text to a tree, by precedence climbing. */
#include "base/number.h"
#include "formula/expr_precedence_and_text.h"

#include <math.h>
#include <string.h>

#define OPENING "([{"
#define CLOSING ")]}"
#define IN "%in%"
#define DIGITS "0123456789"

typedef struct {
    char *source, *place; /* counted strings, which the nodes share */
    const char *at;       /* the next token */
    int nesting;
    GError **error;
} Parser;

static Expr *parse_above(Parser *parser, Precedence least);

G_GNUC_PRINTF(3, 4)
static Expr *refuse(const Parser *parser, const char *at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    syntax_error(parser->error, parser->place, parser->source, (size_t)(at - parser->source),
                 message);
    return NULL;
}

static void advance(Parser *parser, size_t bytes)
{
    parser->at += bytes;
    for (gunichar c; (c = g_utf8_get_char(parser->at)); parser->at = g_utf8_next_char(parser->at))
        if (!g_unichar_isspace(c) && g_unichar_type(c) != G_UNICODE_FORMAT)
            break;
}

static bool next_is_in(const Parser *parser, const char *characters)
{
    return *parser->at && strchr(characters, *parser->at);
}

/* Records where a new node was typed. */
static Expr *typed(const Parser *parser, const char *at, Expr *expr)
{
    expr->source = g_ref_string_acquire(parser->source);
    expr->place = g_ref_string_acquire(parser->place);
    expr->offset = (size_t)(at - parser->source);
    if (expr->n_nodes <= EXPR_MOST_NODES)
        return expr;
    expr_unref(expr);
    return refuse(parser, at, "the expression has more than %d parts; shorten it", EXPR_MOST_NODES);
}

/* The error for a token that cannot follow a whole operand. */
static Expr *refuse_next(const Parser *parser)
{
    const char *at = parser->at;
    const size_t name = syntax_name_length(at);
    const int length = name ? (int)name : (int)(g_utf8_next_char(at) - at);
    if (next_is_in(parser, CLOSING))
        return refuse(parser, at, "this '%c' closes nothing; check the brackets", *at);
    if (*at == ',' && g_ascii_isdigit(at[1]) && g_ascii_isdigit(at[-1]))
        return refuse(parser, at, "a number has a ',' in it; write 1.5 or 1500, with no comma");
    if (name || next_is_in(parser, OPENING DIGITS "`") || g_str_has_prefix(at, "√"))
        return refuse(parser, at,
                      "an operator is missing before '%.*s'; write * for a product, or put "
                      "`backticks` round a name that has spaces or signs in it",
                      length, at);
    return refuse(parser, at,
                  "'%.*s' has no meaning here; if it is part of a name, put `backticks` "
                  "round the name",
                  length, at);
}

static Expr *parse_number(Parser *parser)
{
    const char *start = parser->at, *end = start + strspn(start, DIGITS ".");
    if (*end == 'e' || *end == 'E') {
        const char *digits = end + 1;
        digits += g_str_has_prefix(digits, "−") ? strlen("−") : *digits == '-' || *digits == '+';
        if (g_ascii_isdigit(*digits))
            end = digits + strspn(digits, DIGITS);
    }
    g_autoptr(GString) numeral = g_string_new_len(start, end - start);
    g_string_replace(numeral, "−", "-", 1);
    double value;
    if (!number_parse(numeral->str, &value))
        return refuse(parser, start, "'%.40s' is not a number that can be used; correct it",
                      numeral->str);
    advance(parser, (size_t)(end - start));
    Expr *number = expr_new(EXPR_NUMBER, numeral->str, NULL, 0);
    number->number = value;
    return typed(parser, start, number);
}

/* Within quotes, a doubled closing mark stands for itself. */
static Expr *parse_quoted(Parser *parser, ExprKind kind, const char *mark)
{
    const char *start = parser->at, *from = g_utf8_next_char(start);
    g_autoptr(GString) text = g_string_new(NULL);
    for (;;) {
        const char *end = strstr(from, mark);
        if (!end)
            return refuse(parser, start, "this quote is never closed; add a %s", mark);
        g_string_append_len(text, from, end - from);
        from = end + strlen(mark);
        if (!g_str_has_prefix(from, mark))
            break;
        g_string_append(text, mark);
        from += strlen(mark);
    }
    advance(parser, (size_t)(from - start));
    return typed(parser, start, expr_new(kind, text->str, NULL, 0));
}

static bool close_bracket(Parser *parser, const char *opening)
{
    const char closing = CLOSING[strchr(OPENING, *opening) - OPENING];
    if (*parser->at == closing) {
        advance(parser, 1);
        return true;
    }
    if (!*parser->at || next_is_in(parser, CLOSING))
        refuse(parser, opening, "this '%c' is never closed; add a '%c'", *opening, closing);
    else
        refuse_next(parser);
    return false;
}

static Expr *parse_name_or_call(Parser *parser, size_t length)
{
    const char *start = parser->at;
    g_autofree char *name = g_strndup(start, length);
    advance(parser, length);
    if (g_str_equal(name, "TRUE") || g_str_equal(name, "FALSE")) {
        Expr *logical = expr_new(EXPR_NUMBER, name, NULL, 0);
        logical->number = *name == 'T';
        return typed(parser, start, logical);
    }
    if (!next_is_in(parser, OPENING))
        return typed(parser, start, expr_name(name));
    const char *opening = parser->at;
    g_autoptr(GPtrArray) args = expr_array_new();
    do {
        advance(parser, 1);
        if (args->len == 0 && next_is_in(parser, CLOSING))
            break;
        Expr *arg = parse_above(parser, PRECEDENCE_OR);
        if (!arg)
            return NULL;
        g_ptr_array_add(args, arg);
    } while (*parser->at == ',');
    if (!close_bracket(parser, opening))
        return NULL;
    g_ptr_array_set_free_func(args, NULL);
    return typed(parser, start, expr_new(EXPR_CALL, name, (Expr **)args->pdata, args->len));
}

static Expr *parse_prefixed(Parser *parser, ExprKind kind, size_t length)
{
    const char *start = parser->at;
    advance(parser, length);
    Expr *arg = parse_above(parser, kind == EXPR_NOT ? PRECEDENCE_NOT : PRECEDENCE_SIGN);
    if (!arg || kind == EXPR_ADD)
        return arg;
    return typed(parser, start,
                 kind == EXPR_CALL ? expr_call("sqrt", arg)
                                   : expr_unary(kind == EXPR_NOT ? kind : EXPR_NEGATE, arg));
}

static Expr *parse_operand(Parser *parser)
{
    static const char *const quotes[][2] = {{"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"“", "”"}};
    const char *start = parser->at;
    ExprKind kind;
    size_t length = syntax_operator(start, &kind);
    if (length && (kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_NOT))
        return parse_prefixed(parser, kind, length);
    if (length || next_is_in(parser, CLOSING ","))
        return refuse(parser, start, "a name or a number is missing before '%.*s'; add one",
                      (int)MAX(length, 1), start);
    if (!*start)
        return refuse(parser, start, "the expression ends too soon; finish it");
    if (g_str_has_prefix(start, "√"))
        return parse_prefixed(parser, EXPR_CALL, strlen("√"));
    if (g_ascii_isdigit(start[*start == '.']))
        return parse_number(parser);
    if ((length = syntax_name_length(start)))
        return parse_name_or_call(parser, length);
    if (*start == '`')
        return parse_quoted(parser, EXPR_NAME, "`");
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++)
        if (g_str_has_prefix(start, quotes[i][0]))
            return parse_quoted(parser, EXPR_STRING, quotes[i][1]);
    if (!next_is_in(parser, OPENING "."))
        return refuse_next(parser);
    advance(parser, 1);
    if (*start == '.')
        return typed(parser, start, expr_new(EXPR_DOT, NULL, NULL, 0));
    g_autoptr(Expr) inner = parse_above(parser, PRECEDENCE_OR);
    return inner && close_bracket(parser, start) ? g_steal_pointer(&inner) : NULL;
}

/* Reads an exponent in raised digits, such as ⁻¹. Gives NULL if there is none. */
static Expr *parse_raised(Parser *parser)
{
    static const gunichar raised[] = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
    const bool negative = g_str_has_prefix(parser->at, "⁻");
    const char *digits = negative ? g_utf8_next_char(parser->at) : parser->at, *end = digits;
    double value = 0;
    for (;; end = g_utf8_next_char(end)) {
        int digit = 0;
        while (digit < 10 && raised[digit] != g_utf8_get_char(end))
            digit++;
        if (digit == 10 || value > 1e6)
            break;
        value = 10 * value + digit;
    }
    if (end == digits)
        return NULL;
    advance(parser, (size_t)(end - parser->at));
    return negative ? expr_unary(EXPR_NEGATE, expr_number(value)) : expr_number(value);
}

static bool is_whole(const Expr *expr)
{
    return expr->kind == EXPR_NUMBER && expr->number == floor(expr->number);
}

/* Adds `| value == member` to `*any`, for each member of a set: c(1, 4:6, 'a'). */
static bool add_members(const Parser *parser, const char *at, const Expr *value, const Expr *set,
                        Expr **any)
{
    if (expr_is_call(set, "c")) {
        for (size_t i = 0; i < set->n_args; i++)
            if (!add_members(parser, at, value, set->args[i], any))
                return false;
        return true;
    }
    if (set->kind == EXPR_COLON && is_whole(set->args[0]) && is_whole(set->args[1])) {
        const Range ends = range_between(set->args[0]->number, set->args[1]->number);
        for (size_t i = 0; (double)i <= range_span(ends); i++) {
            g_autoptr(Expr) member = expr_number(ends.min + (double)i);
            if (!add_members(parser, at, value, member, any))
                return false;
        }
        return true;
    }
    g_autoptr(GPtrArray) names = expr_names(set);
    if (names->len > 0)
        return refuse(parser, at,
                      "after %%in%% come numbers or quoted words, as in c(1, 2) or c('a', 'b')");
    Expr *equal = typed(parser, at, expr_binary(EXPR_EQUAL, expr_ref(value), expr_ref(set)));
    if (equal)
        *any = *any ? typed(parser, at, expr_binary(EXPR_OR, *any, equal)) : equal;
    return equal && *any;
}

/* `value %in% c(a, b)` is read as `value == a | value == b`. Takes over `value`. */
static Expr *parse_membership(Parser *parser, Expr *value)
{
    const char *at = parser->at;
    advance(parser, strlen(IN));
    g_autoptr(Expr) owned = value;
    g_autoptr(Expr) set = parse_above(parser, PRECEDENCE_COLON);
    g_autoptr(Expr) any = NULL;
    if (!set || !add_members(parser, at, owned, set, &any))
        return NULL;
    return any ? g_steal_pointer(&any)
               : refuse(parser, at, "the set after %%in%% is empty; fill it");
}

static Expr *parse_operations(Parser *parser, Precedence least)
{
    g_autoptr(Expr) left = parse_operand(parser);
    const Expr *compared = NULL; /* the comparison that `left` ends with */
    while (left) {
        const char *at = parser->at;
        if (g_str_has_prefix(at, IN) && least <= PRECEDENCE_COMPARISON && !compared) {
            left = parse_membership(parser, left);
            continue;
        }
        ExprKind kind = EXPR_POWER;
        Expr *right = parse_raised(parser);
        if (!right) {
            const size_t length = syntax_operator(at, &kind);
            if (!length || kind == EXPR_NOT || syntax_precedence(kind) < least)
                break;
            if (compared && syntax_precedence(kind) == PRECEDENCE_COMPARISON &&
                !(expr_is_inequality(kind) && expr_is_inequality(compared->kind)))
                return refuse(parser, at,
                              "a second '%.*s' makes this unclear; keep one, or add "
                              "brackets",
                              (int)length, at);
            advance(parser, length);
            right = parse_above(parser,
                                kind == EXPR_POWER ? PRECEDENCE_SIGN : syntax_precedence(kind) + 1);
            if (!right)
                return NULL;
        }
        const bool chained = compared && expr_is_inequality(kind);
        Expr *first = chained ? expr_ref(compared->args[1]) : g_steal_pointer(&left);
        Expr *joined = typed(parser, at, expr_binary(kind, first, right));
        if (!joined)
            return NULL;
        compared = syntax_precedence(kind) == PRECEDENCE_COMPARISON ? joined : NULL;
        left = chained ? typed(parser, at, expr_binary(EXPR_AND, left, joined)) : joined;
    }
    return g_steal_pointer(&left);
}

/* Reads as far as the first operator that binds less tightly than `least`. */
static Expr *parse_above(Parser *parser, Precedence least)
{
    /* One bracket may cost a level for each of a sum, a product and itself. */
    if (parser->nesting >= 3 * EXPR_MOST_NESTING)
        return refuse(parser, parser->at, "the expression is nested too deeply; simplify it");
    parser->nesting++;
    Expr *expr = parse_operations(parser, least);
    parser->nesting--;
    return expr;
}

Expr *expr_parse(const char *text, const char *place, GError **error)
{
    if (strnlen(text, EXPR_MOST_BYTES + 1) > EXPR_MOST_BYTES)
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: the expression is longer than %d bytes; shorten it", place,
                         EXPR_MOST_BYTES);
    if (!g_utf8_validate(text, -1, NULL))
        return FAIL_NULL(error, ERROR_INPUT, "%s: the expression is not UTF-8 text; type it again",
                         place);
    g_autoptr(GRefString) source = g_ref_string_new(text);
    g_autoptr(GRefString) shared_place = g_ref_string_new(place);
    Parser parser = {source, shared_place, source, 0, error};
    advance(&parser, 0);
    if (!*parser.at)
        return FAIL_NULL(error, ERROR_INPUT, "%s: the expression is empty; write one", place);
    g_autoptr(Expr) expr = parse_above(&parser, PRECEDENCE_TILDE);
    return expr && *parser.at ? refuse_next(&parser) : g_steal_pointer(&expr);
}
