#include "page/markup.h"

#include "base/names.h"
#include "base/translated_phrases.h"
#include "formula/expr.h"
#include "page/model_words.h"
#include "page/styled.h"

#include <string.h>

#define HAIR_SPACE "\u200A"

static void append_escaped(GString *markup, const char *from, const char *to)
{
    g_autofree char *escaped = g_markup_escape_text(from, to - from);
    g_string_append(markup, escaped);
}

static bool is_word(const char *from, const char *to, const char *word)
{
    return strlen(word) == (size_t)(to - from) && strncmp(from, word, strlen(word)) == 0;
}

/* The letter for a name such as mu or Delta, or else 0. */
static gunichar greek_letter(const char *from, const char *to)
{
    /* In Unicode's order, which has a final sigma after rho. */
    static const char *const names[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
    enum { CAPITAL_ALPHA = 0x391, SMALL_ALPHA = 0x3B1 };
    /* These capitals look Latin, and Mu and Nu are a moment and a load. */
    static const char *const latin[] = {"Alpha", "Beta", "Epsilon", "Zeta", "Eta", "Iota", "Kappa",
                                        "Mu",    "Nu",   "Omicron", "Rho",  "Tau", "Chi"};
    for (size_t i = 0; i < G_N_ELEMENTS(latin); i++)
        if (is_word(from, to, latin[i]))
            return 0;
    if (from == to)
        return 0;
    for (gunichar i = G_N_ELEMENTS(names); i-- > 0;)
        if (g_ascii_tolower(*from) == names[i][0] && is_word(from + 1, to, names[i] + 1))
            return i + (g_ascii_isupper(*from) ? CAPITAL_ALPHA : SMALL_ALPHA);
    return 0;
}

/* Only the alphabets of mathematics have italics: a slant would deform Chinese or Arabic. */
static bool has_italics(gunichar c)
{
    const GUnicodeScript script = g_unichar_get_script(c);
    return script == G_UNICODE_SCRIPT_LATIN || script == G_UNICODE_SCRIPT_CYRILLIC ||
           (script == G_UNICODE_SCRIPT_GREEK && g_unichar_islower(c));
}

/* In a script a word is a description, and so upright, as in ISO 80000-2. */
static void append_letters(GString *markup, const char *from, const char *to, bool in_script)
{
    const gunichar greek = greek_letter(from, to);
    const bool italic = has_italics(greek ? greek : g_utf8_get_char(from)) &&
                        (greek || !in_script || g_utf8_next_char(from) == to);
    g_string_append(markup, italic ? "<i>" : "");
    if (greek)
        g_string_append_unichar(markup, greek);
    else
        append_escaped(markup, from, to);
    g_string_append(markup, italic ? "</i>" : "");
    /* A sloping letter would lean into its prime. */
    if (italic && *to == '\'')
        g_string_append(markup, HAIR_SPACE);
}

static void append_symbol(GString *markup, const char *at, const char *end, bool in_script)
{
    while (at < end) {
        const char *from = NULL, *to = NULL, *next = symbol_skip_letters(at);
        if (next > at) {
            append_letters(markup, at, next, in_script);
        } else if (!in_script && strchr("_^", *at) &&
                   (next = symbol_find_script(at, &from, &to), to > from)) {
            g_string_append(markup, *at == '_' ? "<sub>" : "<sup>");
            append_symbol(markup, from, to, true);
            g_string_append(markup, *at == '_' ? "</sub>" : "</sup>");
        } else if (*at == '\'') {
            next = at + (at[1] == '\'' ? 2 : 1);
            g_string_append(markup, at[1] == '\'' ? "″" : "′");
        } else if (*at == '-') {
            next = at + 1;
            g_string_append(markup, "−");
        } else {
            next = g_utf8_next_char(at);
            append_escaped(markup, at, next);
        }
        at = next;
    }
}

char *markup_symbol(const char *symbol)
{
    GString *markup = g_string_new(NULL);
    append_symbol(markup, symbol, symbol + strlen(symbol), false);
    return g_string_free(markup, FALSE);
}

char *markup_bold(char *markup)
{
    g_autofree char *taken = markup;
    return g_strconcat("<b>", taken, "</b>", NULL);
}

char *markup_note(const SpecText *note)
{
    g_autoptr(GRegex) scripted = g_regex_new("(\\pL*'*)((?:[_^]\\{[^{}]+\\})+)", 0, 0, NULL);
    /* Plain text, a stem and its scripts, in turn. */
    g_auto(GStrv) parts = g_regex_split(scripted, note->text, 0);
    GString *markup = g_string_new(note->is_caution ? "<b>" : "");
    for (size_t i = 0; parts[i]; i++) {
        const char *part = parts[i], *end = part + strlen(part),
                   *stem_end = symbol_skip_letters(part);
        const bool is_letter =
            stem_end > part && (g_utf8_next_char(part) == stem_end || greek_letter(part, stem_end));
        /* A word stays upright, as does a unit under its power: m^{2}. */
        if (i % 3 == 2 || (i % 3 == 1 && is_letter && (*parts[i + 1] == '_' || *stem_end)))
            append_symbol(markup, part, end, false);
        else
            append_escaped(markup, part, end);
    }
    g_string_append(markup, note->is_caution ? "</b>" : "");
    return g_string_free(markup, FALSE);
}

/* The 3 of m3 is a power, but the 2 of CO2 or cmH2O is not. */
static bool takes_bare_power(const char *from, const char *to)
{
    static const char *const units[] = {"m",  "mm", "cm", "dm", "km", "µm",
                                        "μm", "in", "ft", "yd", "s"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (is_word(from, to, units[i]))
            return g_ascii_isdigit(to[0]) && !g_ascii_isalnum(to[1]);
    return false;
}

/* Appends a script in Unicode's raised or lowered characters, if it has them all. */
static bool append_small_figures(GString *plain, const char *script, bool raised)
{
    static const char figures[] = "0123456789+−";
    const char *small = raised ? "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻" : "₀₁₂₃₄₅₆₇₈₉₊₋";
    const size_t length = plain->len;
    for (const char *at = script; *at; at = g_utf8_next_char(at)) {
        const char *figure = g_utf8_strchr(figures, -1, g_utf8_get_char(at));
        if (!figure) {
            g_string_truncate(plain, length);
            return false;
        }
        const char *same = g_utf8_offset_to_pointer(small, figure - figures);
        g_string_append_unichar(plain, g_utf8_get_char(same));
    }
    return true;
}

/* A script is never under the least size of type, so in small type it would be as large as its
 * unit. The font's own raised figures keep their proportion. */
static void append_power(GString *markup, const char *from, const char *to)
{
    g_autoptr(GString) power = g_string_new(*from == '-' ? "−" : "");
    append_escaped(power, from + (*from == '-'), to);
    if (!append_small_figures(markup, power->str, true))
        g_string_append_printf(markup, "<sup>%s</sup>", power->str);
}

char *markup_unit(const char *unit)
{
    GString *markup = g_string_new(NULL);
    for (const char *at = unit, *next = NULL; *at; at = next) {
        const char *from = NULL, *to = NULL;
        next = symbol_skip_letters(at);
        if (next > at) {
            append_escaped(markup, at, next);
            if (takes_bare_power(at, next)) {
                append_power(markup, next, next + 1);
                next++;
            }
        } else if (*at == '^' && (next = symbol_find_script(at, &from, &to), to > from)) {
            append_power(markup, from, to);
        } else {
            next = g_utf8_next_char(at);
            append_escaped(markup, at, next);
        }
    }
    return g_string_free(markup, FALSE);
}

char *markup_quantity(const char *value, const Variable *variable)
{
    g_autofree char *unit =
        variable->unit && !variable_is_discrete(variable) ? markup_unit(variable->unit) : NULL;
    if (g_strcmp0(unit, "%") == 0)
        return phrase_markup("values.percent", "value", value, NULL);
    /* 100 1/m would be read as a mixed fraction. */
    if (unit && g_str_has_prefix(unit, "1/"))
        return g_strconcat(value, "\u00a0", unit + 1, NULL);
    /* The sign of an angle stands against its number, unlike that of °C. */
    return g_strconcat(value, !unit || g_str_equal(unit, "°") ? "" : "\u00a0", unit, NULL);
}

static bool is_letter(const char *from, const char *to)
{
    return to > from && (g_utf8_next_char(from) == to || greek_letter(from, to));
}

/* The symbol that a name such as b, Re, mu, x1 or f_ck stands for, or NULL if it is a word. */
static char *symbol_of_name(const char *name)
{
    enum { LONGEST_SCRIPT = 4 };
    const char *stem_end = symbol_skip_letters(name), *rest = stem_end + strspn(stem_end, "'");
    if (!is_letter(name, stem_end))
        return g_utf8_strlen(name, stem_end - name) == 2 && !*rest ? g_strdup(name) : NULL;
    if (!*rest)
        return g_strdup(name);
    const char *script = rest + (*rest == '_');
    if (!*script || *symbol_skip_digits(symbol_skip_letters(script)) ||
        strlen(script) > LONGEST_SCRIPT)
        return NULL;
    return g_strdup_printf("%.*s_%s", (int)(rest - name), name, script);
}

static char *symbol_of(const Variable *variable)
{
    return variable->symbol ? g_strdup(variable->symbol) : symbol_of_name(variable->name);
}

char *markup_name(const Variable *variable)
{
    g_autofree char *symbol = symbol_of(variable);
    if (symbol)
        return markup_symbol(symbol);
    g_autofree char *name =
        variable->derivation ? expr_text_for_print(variable->name) : g_strdup(variable->name);
    const bool is_condition = variable->derivation && variable_is_discrete(variable);
    return g_markup_printf_escaped(is_condition ? "[%s]" : "%s", name);
}

bool markup_name_is_letter(const Variable *variable)
{
    g_autofree char *symbol = symbol_of(variable);
    if (!symbol)
        return false;
    const char *stem_end = symbol_skip_letters(symbol);
    return is_letter(symbol, stem_end) && strchr("_^'", *stem_end);
}

SymbolForm markup_name_form(const Variable *variable)
{
    if (variable->symbol)
        return symbol_form(variable->symbol);
    if (variable->derivation && variable_is_discrete(variable))
        return SYMBOL_SIMPLE;
    /* Letters in a name spell a word, unless they are two capitals set as a symbol. */
    const char *name = variable->name;
    const bool capitals = strlen(name) == 2 && g_ascii_isalpha(name[0]) && g_ascii_isupper(name[1]);
    const SymbolForm form = symbol_form(name);
    return form != SYMBOL_PRODUCT || capitals || strchr(name, '*') || strstr(name, "×")
               ? form
               : SYMBOL_SIMPLE;
}

/* " fly ash " for Fly_ash, so that one text can be sought among the words of another. */
static char *spaced_words(const char *text)
{
    g_autofree char *folded = name_fold(text);
    return g_strconcat(" ", g_strdelimit(folded, "_.,()", ' '), " ", NULL);
}

/* A reader needs the name to follow the equation, unless the label already says it. */
static bool name_adds_to_label(const Variable *variable, const char *label)
{
    const char *name = variable->name;
    if (variable->symbol)
        return strcmp(variable->symbol, label) != 0;
    if (strpbrk(name, " ()<>=/"))
        return false;
    g_autofree char *symbol = symbol_of_name(name);
    /* The label of a probability states its event: "Probability that y = 1", "P(R ≥ 60)". */
    const bool states_event = strpbrk(label, "=<>") || strstr(label, "≥") || strstr(label, "≤");
    if (symbol && !states_event)
        return strcmp(name, label) != 0;
    g_autofree char *sought = spaced_words(name);
    g_autofree char *words = spaced_words(label);
    return !strstr(words, sought);
}

char *markup_title(const Variable *variable)
{
    g_autofree char *label = variable_label(variable);
    const char *unit = variable->unit;
    const bool labelled = label && *label;
    g_autofree char *name = markup_name(variable);
    GString *title = g_string_new(NULL);
    if (labelled)
        append_escaped(title, label, label + strlen(label));
    if (!labelled || name_adds_to_label(variable, label))
        g_string_append_printf(title, "%s%s", labelled ? ", " : "", name);
    if (unit && *unit) {
        g_autofree char *as_typed = g_markup_printf_escaped("(%s)", unit);
        g_autofree char *shown = markup_unit(unit);
        if (!g_str_has_suffix(title->str, as_typed))
            g_string_append_printf(title, " (%s)", shown);
    }
    return g_string_free(title, FALSE);
}

char *markup_plain(const char *markup)
{
    g_auto(Styled) styled = styled_parse(markup);
    const Span *spans = (const Span *)styled.spans->data;
    GString *plain = g_string_new(NULL);
    for (guint i = 0; i < styled.spans->len;) {
        const unsigned level = spans[i].style & (SPAN_SUB | SPAN_SUP);
        const guint start = spans[i].start;
        while (i < styled.spans->len && (spans[i].style & (SPAN_SUB | SPAN_SUP)) == level)
            i++;
        g_autofree char *text = g_strndup(styled.text->str + start, spans[i - 1].end - start);
        if (level && append_small_figures(plain, text, level == SPAN_SUP))
            continue;
        g_string_append(plain, level == SPAN_SUP ? "^" : "");
        g_string_append(plain, text);
    }
    g_string_replace(plain, HAIR_SPACE, "", 0);
    return g_string_free(plain, FALSE);
}

static bool shows_an_input(const Model *model, const char *markup)
{
    g_autofree char *plain = markup_plain(markup);
    for (size_t i = 0; i < model->n_inputs; i++) {
        g_autofree char *name = markup_name(&model->inputs[i]);
        g_autofree char *shown = markup_plain(name);
        if (g_ascii_strcasecmp(shown, plain) == 0)
            return true;
    }
    return false;
}

char *markup_result_name(const Model *model, size_t index)
{
    const Result *result = &model->results[index];
    const bool bound = result->kind == RESULT_BOUND;
    g_autofree char *brief =
        bound
            ? phrase_markup(model->n_results > 2 ? "result.bound_of_several" : "result.bound",
                            "percent",
                            number_typeset(100 - 100 * result->share, 10, DECIMAL_POINT).text, NULL)
            : g_strdup("<i>P</i>");
    if (result->kind == RESULT_VALUE || (bound && shows_an_input(model, brief)))
        return markup_name(&result->variable);
    return shows_an_input(model, brief) ? phrase_markup("result.probability", NULL)
                                        : g_steal_pointer(&brief);
}

char *markup_clean_line(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *markup = g_markup_escape_text(valid, -1);
    return g_strdelimit(markup_plain(markup), "\n", ' ');
}
