/* The spelling of expressions, and their way back to text. */
#include "formula/expr_precedence_and_text.h"

#include "base/names.h"
#include "base/number.h"

#include <string.h>

enum { QUOTED_EACH_SIDE = 48 };

static const struct {
    Precedence precedence;
    const char *printed;
    const char *spellings[7];
} operators[] = {
    [EXPR_NEGATE] = {PRECEDENCE_SIGN, "-", {NULL}},
    [EXPR_NOT] = {PRECEDENCE_NOT, "!", {"!", "¬", "not"}},
    [EXPR_POWER] = {PRECEDENCE_POWER, "^", {"^", "**"}},
    [EXPR_COLON] = {PRECEDENCE_COLON, ":", {":"}},
    [EXPR_MULTIPLY] = {PRECEDENCE_PRODUCT, " * ", {"*", "×", "·", "⋅", "∙", "∗"}},
    [EXPR_DIVIDE] = {PRECEDENCE_PRODUCT, "/", {"/", "÷", "∕", "⁄"}},
    [EXPR_ADD] = {PRECEDENCE_SUM, " + ", {"+"}},
    [EXPR_SUBTRACT] = {PRECEDENCE_SUM, " - ", {"-", "−", "–", "‐", "‑"}},
    [EXPR_LESS] = {PRECEDENCE_COMPARISON, " < ", {"<"}},
    [EXPR_LESS_EQUAL] = {PRECEDENCE_COMPARISON, " <= ", {"<=", "≤", "⩽"}},
    [EXPR_GREATER] = {PRECEDENCE_COMPARISON, " > ", {">"}},
    [EXPR_GREATER_EQUAL] = {PRECEDENCE_COMPARISON, " >= ", {">=", "≥", "⩾"}},
    [EXPR_EQUAL] = {PRECEDENCE_COMPARISON, " == ", {"=="}},
    [EXPR_NOT_EQUAL] = {PRECEDENCE_COMPARISON, " != ", {"!=", "≠", "<>"}},
    [EXPR_EQUATION] = {PRECEDENCE_COMPARISON, " = ", {"="}},
    [EXPR_AND] = {PRECEDENCE_AND, " & ", {"&", "&&", "∧", "and"}},
    [EXPR_OR] = {PRECEDENCE_OR, " | ", {"|", "||", "∨", "or"}},
    [EXPR_TILDE] = {PRECEDENCE_TILDE, " ~ ", {"~", "∼"}},
};

Precedence syntax_precedence(ExprKind kind)
{
    return kind < EXPR_NEGATE ? PRECEDENCE_ATOM : operators[kind].precedence;
}

static bool continues_name(gunichar c)
{
    return g_unichar_isalnum(c) || g_unichar_ismark(c) || c == '_' || c == '.' || c == '\'' ||
           c == U'′' || c == U'’' || (c >= U'₀' && c <= U'₉');
}

size_t syntax_name_length(const char *text)
{
    const gunichar first = g_utf8_get_char(text + (*text == '.'));
    if (!g_unichar_isalpha(first) && first != '_')
        return 0;
    const char *end = text;
    /* g_unichar_isalnum takes ² and ½ for digits. */
    for (gunichar c; continues_name(c = g_utf8_get_char(end)); end = g_utf8_next_char(end))
        if (g_unichar_type(c) == G_UNICODE_OTHER_NUMBER && (c < U'₀' || c > U'₉'))
            break;
    return (size_t)(end - text);
}

size_t syntax_operator(const char *text, ExprKind *kind)
{
    const size_t word = syntax_name_length(text);
    size_t longest = 0;
    for (ExprKind k = EXPR_NOT; k <= EXPR_TILDE; k++)
        for (const char *const *spelling = operators[k].spellings; *spelling; spelling++) {
            const size_t length = strlen(*spelling);
            if (length > longest && (word == 0 || word == length) &&
                strncmp(text, *spelling, length) == 0) {
                longest = length;
                *kind = k;
            }
        }
    return longest;
}

Precedence expr_precedence(const Expr *expr)
{
    return expr->kind == EXPR_NUMBER && expr->number < 0 ? PRECEDENCE_SIGN
                                                         : syntax_precedence(expr->kind);
}

/* Whether args[index] of an operator needs brackets to be read back as it is. */
static bool needs_brackets(const Expr *expr, size_t index)
{
    const Precedence outer = expr_precedence(expr), inner = expr_precedence(expr->args[index]);
    if (outer == PRECEDENCE_ATOM)
        return false;
    if (expr->kind == EXPR_POWER)
        return index == 0 ? inner <= outer : inner < PRECEDENCE_SIGN;
    return index == 1 || outer == PRECEDENCE_COMPARISON ? inner <= outer : inner < outer;
}

static void append_quoted(GString *text, const char *content, char quote)
{
    g_string_append_c(text, quote);
    for (const char *c = content; *c; c++) {
        if (*c == quote)
            g_string_append_c(text, quote);
        g_string_append_c(text, *c);
    }
    g_string_append_c(text, quote);
}

static void append_name(GString *text, const char *name)
{
    ExprKind kind;
    if (*name && syntax_name_length(name) == strlen(name) && !syntax_operator(name, &kind))
        g_string_append(text, name);
    else
        append_quoted(text, name, '`');
}

static void append_expr(GString *text, const Expr *expr);

static void append_arg(GString *text, const Expr *expr, size_t index)
{
    const bool brackets = needs_brackets(expr, index);
    g_string_append(text, brackets ? "(" : "");
    append_expr(text, expr->args[index]);
    g_string_append(text, brackets ? ")" : "");
}

static void append_expr(GString *text, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        g_string_append(text, number_exact(expr->number).text);
        break;
    case EXPR_NAME:
        append_name(text, expr->name);
        break;
    case EXPR_STRING:
        append_quoted(text, expr->name, '"');
        break;
    case EXPR_DOT:
        g_string_append_c(text, '.');
        break;
    case EXPR_CALL:
        g_string_append_printf(text, "%s(", expr->name);
        for (size_t i = 0; i < expr->n_args; i++) {
            g_string_append(text, i > 0 ? ", " : "");
            append_expr(text, expr->args[i]);
        }
        g_string_append_c(text, ')');
        break;
    default:
        if (expr->n_args == 2)
            append_arg(text, expr, 0);
        g_string_append(text, operators[expr->kind].printed);
        append_arg(text, expr, expr->n_args - 1);
    }
}

char *expr_text(const Expr *expr)
{
    GString *text = g_string_new(NULL);
    append_expr(text, expr);
    return g_string_free(text, FALSE);
}

void syntax_error(GError **error, const char *place, const char *source, size_t offset,
                  const char *message)
{
    const char *at = source + offset, *start = at, *end = at;
    for (int i = 0; i < QUOTED_EACH_SIDE && start > source && start[-1] != '\n'; i++)
        start = g_utf8_prev_char(start);
    for (int i = 0; i < QUOTED_EACH_SIDE && *end && *end != '\n'; i++)
        end = g_utf8_next_char(end);
    g_autofree char *before = g_strdup_printf(
        "%s%.*s", start > source && start[-1] != '\n' ? "..." : "", (int)(at - start), start);
    g_autofree char *after = g_strndup(at, (size_t)(end - at));
    g_strchug(g_strdelimit(before, "\t\r", ' '));
    error_set(error, ERROR_INPUT, "%s: %s\n    %s%s%s\n    %*s^", place, message, before,
              g_strchomp(after), *end && *end != '\n' ? "..." : "", (int)name_columns(before), "");
}

void expr_error(GError **error, const Expr *at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    if (at->source)
        syntax_error(error, at->place, at->source, at->offset, message);
    else
        error_set(error, ERROR_INPUT, "%s", message);
}

char *expr_text_for_print(const char *text)
{
    static const char *const signs[][2] = {{">=", "≥"},    {"<=", "≤"}, {"!=", "≠"}, {"==", "="},
                                           {" * ", " × "}, {"`", ""},   {"\"", ""}};
    GString *printed = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_replace(printed, signs[i][0], signs[i][1], 0);
    return g_string_free(printed, FALSE);
}
