#include "page/escape.h"

#include "page/markup.h"
#include "page/styled.h"
#include "page/unicode_to_latex.h"

#include <string.h>

/* What opens or closes a style, given the name in its tag. */
static const char *spell_tag(const char *name, bool closes, TextFormat format)
{
    static const struct {
        const char *name, *latex, *pandoc;
    } tags[] = {{"i>", "\\textit{", "*"},
                {"b>", "\\textbf{", "**"},
                {"sub>", "\\textsubscript{", "~"},
                {"sup>", "\\textsuperscript{", "^"}};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (g_str_has_prefix(name, tags[i].name))
            return format == TEXT_PANDOC ? tags[i].pandoc : closes ? "}" : tags[i].latex;
    return "";
}

static bool append_markdown(GString *out, const char *text, const char *c, TextFormat format)
{
    /* Only digits come before the mark of a list. */
    const bool marks_list =
        strchr("+-.)", *c) && c[1] == ' ' && c == text + strspn(text, "0123456789");
    if (*c == '<' || *c == '&')
        g_string_append(out, *c == '<' ? "&lt;" : "&amp;");
    else if (strchr("\\`*_[]|~$#>", *c) || marks_list ||
             (format == TEXT_PANDOC && (strchr("^@{", *c) || (strchr("-.", *c) && c[1] == *c))))
        g_string_append_printf(out, "\\%c", *c);
    else
        return false;
    return true;
}

static void append_csv(GString *out, const char *text)
{
    const char first = text[strspn(text, " ")];
    double number;
    const bool negative = first == '-' && (g_str_equal(text, "-") || number_parse(text, &number));
    const bool formula = first && strchr("=+-@\t\r\n", first) && !negative;
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    g_string_append(out, quoted ? "\"" : "");
    g_string_append(out, formula ? "'" : "");
    for (const char *c = text; *c; c++)
        g_string_append_len(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    g_string_append(out, quoted ? "\"" : "");
}

void escape_text(GString *out, const char *text, TextFormat format)
{
    if (format == TEXT_CSV) {
        append_csv(out, text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (format == TEXT_LATEX) {
        for (const char *c = valid; *c;)
            c = latex_append(out, c);
        return;
    }
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        if (format != TEXT_PLAIN && append_markdown(out, valid, c, format))
            continue;
        const gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(out, g_unichar_iscntrl(character) ? ' ' : character);
    }
}

static void append_unmarked(GString *out, const char *markup, size_t length, TextFormat format)
{
    g_autofree char *run = g_strndup(markup, length);
    g_autofree char *plain = markup_plain(run);
    escape_text(out, plain, format);
}

void escape_markup(GString *out, const char *markup, TextFormat format)
{
    if (format == TEXT_PLAIN || format == TEXT_CSV) {
        append_unmarked(out, markup, strlen(markup), format);
        return;
    }
    bool in_script = false;
    while (*markup) {
        const size_t length = *markup == '<' ? strcspn(markup, ">") + 1 : strcspn(markup, "<");
        const size_t start = out->len;
        if (*markup != '<') {
            append_unmarked(out, markup, length, format);
        } else if (format == TEXT_MARKDOWN) {
            g_string_append_len(out, markup, (gssize)length);
        } else if (g_str_has_prefix(markup, "</i><i>")) { /* two stars would start bold */
            markup += strlen("<i>");
        } else {
            const bool closes = markup[1] == '/';
            g_string_append(out, spell_tag(markup + 1 + closes, closes, format));
            in_script = markup[1 + closes] == 's' ? !closes : in_script;
        }
        /* A bare space ends a script in pandoc. */
        for (size_t i = out->len; format == TEXT_PANDOC && in_script && i-- > start;)
            if (out->str[i] == ' ')
                g_string_insert_c(out, (gssize)i, '\\');
        markup += length;
    }
}

/* The spelling of a character that means the same in mathematics mode, or NULL. */
static char *maths_character(const char *c, bool italic)
{
    const char *symbol = latex_symbol(c);
    if (symbol)
        return g_strdup(symbol);
    if (g_unichar_isspace(g_utf8_get_char(c)) && *c != ' ') {
        GString *space = g_string_new(NULL);
        latex_append(space, c);
        return g_string_free(space, FALSE);
    }
    if (*c == ',')
        return g_strdup("{,}");
    const bool same = g_ascii_isdigit(*c) || strchr("+=<>()[]|/.", *c);
    return same || (italic && g_ascii_isalpha(*c)) ? g_strndup(c, 1) : NULL;
}

/* Text of one style: as symbols if it is nothing else, and otherwise as words. */
static void append_maths_span(GString *out, const char *text, bool italic)
{
    const size_t start = out->len;
    const bool is_word = (italic || strpbrk(text, "+=<>")) && g_utf8_strlen(text, -1) > 1;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        g_autofree char *spelling = is_word ? NULL : maths_character(c, italic);
        if (!spelling) {
            g_string_append(g_string_truncate(out, start), italic ? "\\textit{" : "\\textrm{");
            escape_text(out, text, TEXT_LATEX);
            g_string_append_c(out, '}');
            return;
        }
        /* A letter would run on into the name of a command. */
        if (g_ascii_isalpha(*spelling) && out->len > 0 && g_ascii_isalpha(out->str[out->len - 1]))
            g_string_append_c(out, ' ');
        g_string_append(out, spelling);
    }
}

void escape_maths(GString *out, const char *markup)
{
    g_auto(Styled) styled = styled_parse(markup);
    unsigned level = 0, taken = 0;
    for (size_t i = 0; i < styled.spans->len; i++) {
        const Span span = g_array_index(styled.spans, Span, i);
        const unsigned next = span.style & (SPAN_SUB | SPAN_SUP);
        if (level && next != level)
            g_string_append_c(out, '}');
        /* TeX allows one script of each kind, and a prime counts as a raised one. */
        if (next && next != level)
            g_string_append_printf(out, "%s%c{", taken & next ? "{}" : "",
                                   next & SPAN_SUB ? '_' : '^');
        g_autofree char *text = g_strndup(styled.text->str + span.start, span.end - span.start);
        append_maths_span(out, text, span.style & SPAN_ITALIC);
        taken = next ? taken | next : g_str_has_suffix(out->str, "'") ? SPAN_SUP : 0;
        level = next;
    }
    g_string_append(out, level ? "}" : "");
}
