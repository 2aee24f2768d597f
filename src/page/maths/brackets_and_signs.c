#include "page/maths/brackets_and_signs.h"

#include "page/markup.h"

#include <string.h>

Phrase phrase_of(MathsRow *row, Precedence binds, PartEnd left, PartEnd right)
{
    return (Phrase){.row = row, .binds = binds, .left = left, .right = right};
}

Phrase phrase_atom(MathsRow *row, PartEnd ends)
{
    return phrase_of(row, PRECEDENCE_ATOM, ends, ends);
}

MathsRow *setting_text(MathsSetting setting, const char *markup)
{
    return row_text(setting.style, markup);
}

MathsRow *setting_abut(MathsSetting setting, MathsRow *left, MathsRow *right)
{
    return row_join(setting.style, left, 0, BREAK_LAST_RESORT, right);
}

MathsRow *setting_infix(MathsSetting setting, MathsRow *left, const char *sign, double space_em,
                        Break cost, MathsRow *right)
{
    if (setting.in_script && !g_ascii_isalpha(*sign))
        space_em = fmin(space_em, 0.04);
    MathsRow *start = row_join(setting.style, left, space_em, cost, setting_text(setting, sign));
    return row_join(setting.style, start, space_em, BREAK_LAST_RESORT, right);
}

Phrase phrase_bracketed(MathsSetting setting, Bracket bracket, MathsRow *inner)
{
    return phrase_atom(row_bracketed(setting.style, bracket, inner), END_BRACKET);
}

Phrase phrase_at_least(MathsSetting setting, Phrase part, Precedence least)
{
    return part.binds >= least ? part : phrase_bracketed(setting, BRACKET_ROUND, part.row);
}

MathsSetting setting_for_script(MathsSetting setting)
{
    setting.style.size_pt = text_script_pt(setting.style.size_pt);
    setting.in_script = true;
    return setting;
}

bool setting_can_build(MathsSetting setting, double width_mm)
{
    return !setting.in_script && width_mm <= setting.style.room_mm;
}

Phrase phrase_negated(MathsSetting setting, Phrase part)
{
    part = phrase_at_least(setting, part,
                           part.binds == PRECEDENCE_SIGN ? PRECEDENCE_ATOM : PRECEDENCE_PRODUCT);
    part.row = row_join(setting.style, setting_text(setting, "−"),
                        part.left == END_FRACTION ? 0.1 : 0, BREAK_LAST_RESORT, part.row);
    part.binds = PRECEDENCE_SIGN;
    return part;
}

Phrase phrase_number(MathsSetting setting, const char *numeral)
{
    g_autofree char *digits = g_ascii_strdown(numeral, -1);
    char *exponent = strchr(digits, 'e');
    if (exponent)
        *exponent++ = '\0';
    const char *point = strchr(digits, '.');
    const int decimals = point ? (int)strlen(point + 1) : 0;
    const Numeral mantissa =
        number_typeset_fixed(g_ascii_strtod(digits, NULL), decimals, setting.decimal);
    if (!exponent)
        return phrase_atom(setting_text(setting, mantissa.text), END_NUMBER);

    const bool bare = strcmp(digits, "1") == 0;
    const Numeral power = number_typeset_fixed(g_ascii_strtod(exponent, NULL), 0, setting.decimal);
    g_autofree char *stem = g_strconcat(bare ? "" : mantissa.text, bare ? "10" : "×10", NULL);
    Phrase part = phrase_atom(row_raise(setting.style, setting_text(setting, stem),
                                        setting_text(setting_for_script(setting), power.text)),
                              END_NUMBER);
    part.binds = bare ? PRECEDENCE_POWER : PRECEDENCE_PRODUCT;
    return part;
}

Phrase phrase_name(MathsSetting setting, const Variable *variable)
{
    g_autofree char *markup = markup_name(variable);
    g_autofree char *plain = markup_plain(markup);
    const SymbolForm form = markup_name_form(variable);
    const bool letter = form == SYMBOL_SIMPLE && markup_name_is_letter(variable);
    Phrase part = phrase_atom(setting_text(setting, markup), letter ? END_LETTER : END_WORD);
    part.has_power =
        strstr(markup, "<sup>") != NULL || g_regex_match_simple("[⁰¹²³⁴-⁹^]", plain, 0, 0);
    part.has_solidus = form == SYMBOL_QUOTIENT;
    part.binds = form == SYMBOL_SUM      ? PRECEDENCE_SUM
                 : form == SYMBOL_SIMPLE ? PRECEDENCE_ATOM
                                         : PRECEDENCE_PRODUCT;
    if (g_ascii_isdigit(*plain))
        part.left = END_NUMBER;
    return part;
}

Phrase phrase_sum(MathsSetting setting, Phrase left, bool minus, Phrase right)
{
    /* A brace has no mate, so whatever followed would seem part of its conditions. */
    if (left.right == END_CASES)
        left = phrase_bracketed(setting, BRACKET_ROUND, left.row);
    if (right.right == END_CASES || g_str_has_prefix(right.row->plain->str, "−"))
        right = phrase_bracketed(setting, BRACKET_ROUND, right.row);
    right = phrase_at_least(setting, right, minus ? PRECEDENCE_PRODUCT : PRECEDENCE_SUM);
    MathsRow *row =
        setting_infix(setting, left.row, minus ? "−" : "+", MEDIUM_SPACE, BREAK_SUM, right.row);
    return phrase_of(row, PRECEDENCE_SUM, left.left, right.right);
}

/* Factors stand side by side, unless they could then be read as one number, one name, a mixed
 * fraction or a function's call. */
static const char *product_sign(PartEnd before, PartEnd after)
{
    if (after == END_NUMBER || (before == END_NUMBER && after == END_FRACTION))
        return "×";
    const bool names_meet = (before == END_WORD && after != END_FRACTION && after != END_ROOT) ||
                            (before == END_LETTER && after == END_WORD);
    return names_meet ? "·" : NULL;
}

static Phrase as_factor(MathsSetting setting, Phrase part)
{
    const bool loose = part.binds == PRECEDENCE_SIGN || part.has_solidus;
    return phrase_at_least(setting, part, loose ? PRECEDENCE_ATOM : PRECEDENCE_PRODUCT);
}

Phrase phrase_product(MathsSetting setting, Phrase left, Phrase right)
{
    left = as_factor(setting, left);
    right = as_factor(setting, right);
    if (left.right == END_FRACTION)
        g_string_append_c(g_string_prepend_c(left.row->plain, '('), ')');
    const char *sign = product_sign(left.right, right.left);
    MathsRow *row =
        sign ? setting_infix(setting, left.row, sign, THIN_SPACE, BREAK_PRODUCT, right.row)
             : row_join(setting.style, left.row, THIN_SPACE, BREAK_PRODUCT, right.row);
    return phrase_of(row, PRECEDENCE_PRODUCT, left.left, right.right);
}

/* Its plain text, in parentheses unless it binds at least so tightly. */
static char *plain_operand(Phrase part, Precedence least)
{
    const char *plain = part.row->plain->str;
    const bool is_words = part.left == END_WORD && strchr(plain, ' ') && least > PRECEDENCE_PRODUCT;
    return g_strdup_printf(part.binds >= least && !part.has_solidus && !is_words ? "%s" : "(%s)",
                           plain);
}

Phrase phrase_quotient(MathsSetting setting, Phrase above, Phrase below)
{
    const bool simple = above.binds > PRECEDENCE_SUM && below.binds > PRECEDENCE_SUM &&
                        !above.has_solidus && !below.has_solidus;
    if (setting_can_build(setting, fmax(row_width_mm(above.row), row_width_mm(below.row))) &&
        !(setting.in_fraction && simple)) {
        g_autofree char *numerator = plain_operand(above, PRECEDENCE_PRODUCT);
        g_autofree char *denominator = plain_operand(below, PRECEDENCE_POWER);
        Phrase part = phrase_atom(row_fraction(setting.style, above.row, below.row), END_FRACTION);
        g_string_printf(part.row->plain, "%s/%s", numerator, denominator);
        part.binds = PRECEDENCE_PRODUCT;
        return part;
    }
    above = as_factor(setting, above);
    below = phrase_at_least(setting, below, PRECEDENCE_POWER);
    MathsRow *row = setting_infix(setting, above.row, "/", 0.05, BREAK_PRODUCT, below.row);
    return (Phrase){row, PRECEDENCE_PRODUCT, above.left, below.right, .has_solidus = true};
}

Phrase phrase_power(MathsSetting setting, Phrase base, Phrase power)
{
    /* ln(x)² would leave in doubt what is squared. */
    if (base.binds < PRECEDENCE_ATOM || base.has_power || base.left == END_FUNCTION)
        base = phrase_bracketed(setting, BRACKET_ROUND, base.row);
    const GArray *cells = base.row->cells;
    const double base_mm = g_array_index(cells, MathsCell, cells->len - 1).width_mm;
    const double power_mm = row_width_mm(power.row);
    if (base_mm + power_mm <= setting.style.room_mm || power_mm < 2 * maths_em_mm(setting.style))
        base.row = row_raise(setting.style, base.row, power.row);
    else
        base.row = setting_infix(setting, base.row, "^", 0, BREAK_PRODUCT,
                                 phrase_at_least(setting, power, PRECEDENCE_ATOM).row);
    base.binds = PRECEDENCE_POWER;
    return base;
}

Phrase phrase_root(MathsSetting setting, Phrase inner)
{
    g_autofree char *plain = plain_operand(inner, PRECEDENCE_ATOM);
    MathsRow *row = NULL;
    if (row_width_mm(inner.row) + maths_em_mm(setting.style) <= setting.style.room_mm) {
        row = row_root(setting.style, inner.row);
        g_string_printf(row->plain, "√%s", plain);
    } else {
        row = setting_abut(setting, setting_text(setting, "√"),
                           phrase_bracketed(setting, BRACKET_ROUND, inner.row).row);
    }
    return phrase_of(row, PRECEDENCE_POWER, END_ROOT, END_BRACKET);
}
