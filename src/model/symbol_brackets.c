#include "model/symbol_brackets.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

const char *symbol_skip_letters(const char *at)
{
    while (g_unichar_isalpha(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

const char *symbol_skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

const char *symbol_find_script(const char *mark, const char **from, const char **to)
{
    const char *close = mark[1] == '{' ? strchr(mark, '}') : NULL;
    if (close) {
        *from = mark + 2;
        *to = close;
        return close + 1;
    }
    const char *at = *from = mark + 1;
    if (*at == '*')
        return *to = at + 1;
    at += *mark == '^' && *at == '-';
    for (const char *before = NULL; at != before;) {
        before = at;
        at = symbol_skip_digits(symbol_skip_letters(at));
        at += *at == '.' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
    }
    return *to = at;
}

/* EI, kL and bd are two quantities; Re and mu are one. */
static bool letters_multiply(const char *from, const char *to)
{
    for (const char *at = g_utf8_next_char(from); at < to; at = g_utf8_next_char(at))
        if (g_unichar_isupper(g_utf8_get_char(at)))
            return true;
    g_autofree char *word = g_strndup(from, (gsize)(to - from));
    const char *const greek[] = {"mu", "nu", "xi", "pi", NULL};
    return g_utf8_strlen(word, -1) == 2 && g_unichar_islower(g_utf8_get_char(word)) &&
           g_unichar_isalpha(g_utf8_get_char(g_utf8_next_char(word))) &&
           !g_strv_contains(greek, word);
}

static const char *skip_brackets(const char *at)
{
    int depth = 0;
    do {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        at++;
    } while (*at && depth > 0);
    return at;
}

static SymbolForm form_of_sign(gunichar sign)
{
    if (g_utf8_strchr("+-−–±∓<>=≤≥≠", -1, sign))
        return SYMBOL_SUM;
    if (g_utf8_strchr("/÷∕⁄:", -1, sign))
        return SYMBOL_QUOTIENT;
    return g_utf8_strchr("×·⋅√∑", -1, sign) ? SYMBOL_PRODUCT : SYMBOL_SIMPLE;
}

SymbolForm symbol_form(const char *symbol)
{
    SymbolForm form = SYMBOL_SIMPLE;
    int factors = 0;
    for (const char *at = symbol, *next = NULL; *at; at = next) {
        const char *from = NULL, *to = NULL;
        if ((next = symbol_skip_letters(at)) > at) {
            factors += 1 + letters_multiply(at, next);
            next = symbol_skip_digits(next);
        } else if ((next = symbol_skip_digits(at)) > at) {
            factors++;
        } else if (strchr("([{", *at)) {
            next = skip_brackets(at);
            factors++;
        } else if (strchr("_^", *at)) {
            next = symbol_find_script(at, &from, &to);
        } else {
            next = g_utf8_next_char(at);
            form = MAX(form, form_of_sign(g_utf8_get_char(at)));
        }
    }
    return MAX(form, factors > 1 ? SYMBOL_PRODUCT : SYMBOL_SIMPLE);
}
