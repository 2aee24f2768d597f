/* A Tabular as text. Each cell is spelt for the format, then padded so that the columns line up. */
#include "base/names.h"
#include "page/document/tabular.h"
#include "page/document/tabular_private.h"
#include "page/escape.h"

#include <string.h>

enum { CSV_P_DIGITS = 4 };
/* What one box of LaTeX holds. A page of an article takes two such, one above the other, and its
 * line is about so many small figures wide. */
enum { MOST_BOX_ROWS = 22, MOST_BOX_CHARACTERS = 74, COLUMN_GAP_CHARACTERS = 2, LONG_HEADER = 9 };

typedef struct {
    const Tabular *tabular;
    TextFormat format;
    GPtrArray *texts; /* char *: one for each cell */
    size_t *widths;   /* of the columns, in the characters of a terminal */
    bool *numeric;
    size_t from, to; /* the columns that are written after the first */
} Spelt;

static size_t next_column(const Spelt *spelt, size_t column)
{
    return column == 0 ? spelt->from : column + 1;
}

static void append_latex_number(GString *out, const char *plain)
{
    g_autoptr(GString) number = g_string_new_len(plain, (gssize)strcspn(plain, "e"));
    const char *exponent = plain + number->len;
    g_string_replace(number, ",", "{,}", 0);
    if (*exponent)
        g_string_append_printf(number, "\\times10^{%d}",
                               (int)g_ascii_strtoll(exponent + 1, NULL, 10));
    g_string_append_printf(out, strpbrk(plain, "-<e") ? "$%s$" : "%s", number->str);
}

static void append_latex_lines(GString *out, const char *markup)
{
    g_auto(GStrv) lines = g_strsplit(markup, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_string_append(out, line == lines ? "\\begin{tabular}[b]{@{}c@{}}" : "\\\\{}");
        escape_markup(out, *line, TEXT_LATEX);
    }
    g_string_append(out, "\\end{tabular}");
}

static char *spell_cell(const TabularCell *cell, TextFormat format, DecimalMark mark)
{
    GString *out = g_string_new(NULL);
    if (cell->kind == CELL_TEXT && (format == TEXT_PLAIN || format == TEXT_CSV))
        escape_text(out, cell->plain, format);
    else if (cell->kind == CELL_TEXT && format == TEXT_LATEX && strchr(cell->markup, '\n'))
        append_latex_lines(out, cell->markup);
    else if (cell->kind == CELL_TEXT)
        escape_markup(out, cell->markup, format);
    else if (format == TEXT_CSV && cell->kind == CELL_P_VALUE)
        g_string_append(out, number_plain(cell->value, CSV_P_DIGITS).text);
    else if (format == TEXT_LATEX)
        append_latex_number(out, cell_plain(cell, mark).text);
    else
        g_string_append(out, cell_plain(cell, format == TEXT_CSV ? DECIMAL_POINT : mark).text);
    return g_string_free(out, FALSE);
}

/* In LaTeX, a long header such as "Concrete strength, f (MPa)" has its symbol on a second line. */
static TabularCell folded(const TabularCell *header)
{
    TabularCell copy = *header;
    copy.markup = g_strdup(header->markup);
    char *comma = copy.markup ? strstr(copy.markup, ", ") : NULL;
    if (comma && name_columns(copy.plain) > LONG_HEADER &&
        comma < copy.markup + strcspn(copy.markup, "<") && !strchr(copy.markup, '\n'))
        comma[1] = '\n';
    return copy;
}

static char *spell_header(const TabularCell *header, TextFormat format, DecimalMark mark)
{
    const TabularCell cell = folded(header);
    char *text = spell_cell(format == TEXT_LATEX ? &cell : header, format, mark);
    g_free(cell.markup);
    return text;
}

static char **text_at(const Spelt *spelt, size_t row, size_t column)
{
    return (char **)&spelt->texts->pdata[row * spelt->tabular->n_columns + column];
}

static size_t after_units(const char *number)
{
    return strlen(number + strspn(number, "<-0123456789"));
}

static void align_decimals(const Spelt *spelt, size_t column)
{
    const size_t n_rows = tabular_n_rows(spelt->tabular);
    size_t most = 0;
    for (size_t row = 1; row < n_rows; row++)
        if (tabular_cell(spelt->tabular, row, column)->kind != CELL_TEXT)
            most = MAX(most, after_units(*text_at(spelt, row, column)));
    for (size_t row = 1; row < n_rows; row++) {
        if (tabular_cell(spelt->tabular, row, column)->kind == CELL_TEXT)
            continue;
        char **text = text_at(spelt, row, column);
        g_autofree char *bare = *text;
        *text = g_strdup_printf("%s%*s", bare, (int)(most - after_units(bare)), "");
    }
}

static void append_repeated(GString *out, const char *text, size_t times)
{
    while (times-- > 0)
        g_string_append(out, text);
}

static void end_line(GString *out, const char *end)
{
    g_string_append(out, end);
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void write_rows(const Spelt *spelt, size_t first, size_t end, GString *out)
{
    static const struct {
        const char *start, *between, *end;
    } ROWS[] = {
        [TEXT_PLAIN] = {"", "  ", ""},         [TEXT_CSV] = {"", ",", ""},
        [TEXT_MARKDOWN] = {"| ", " | ", " |"}, [TEXT_PANDOC] = {"| ", " | ", " |"},
        [TEXT_LATEX] = {"", " & ", " \\\\"},
    };
    for (size_t row = first; row < end; row++) {
        for (size_t column = 0; column < spelt->to; column = next_column(spelt, column)) {
            const char *text = *text_at(spelt, row, column);
            const size_t spare =
                spelt->format == TEXT_CSV ? 0 : spelt->widths[column] - name_columns(text);
            g_string_append(out, column ? ROWS[spelt->format].between : ROWS[spelt->format].start);
            append_repeated(out, " ", spelt->numeric[column] ? spare : 0);
            g_string_append(out, text);
            append_repeated(out, " ", spelt->numeric[column] ? 0 : spare);
        }
        if (spelt->format == TEXT_CSV)
            g_string_append_c(out, '\n');
        else
            end_line(out, ROWS[spelt->format].end);
    }
}

static void write_title(const Spelt *spelt, const char *before, const char *after, GString *out)
{
    if (!spelt->tabular->title)
        return;
    g_string_append(out, before);
    escape_markup(out, spelt->tabular->title, spelt->format);
    g_string_append(out, after);
}

static void write_notes(const Spelt *spelt, const char *before, GString *out)
{
    for (size_t i = 0; i < spelt->tabular->notes->len; i++) {
        escape_text(g_string_append(out, before), spelt->tabular->notes->pdata[i], spelt->format);
        g_string_append_c(out, '\n');
    }
}

static void write_plain(const Spelt *spelt, GString *out)
{
    write_title(spelt, "", "\n", out);
    write_rows(spelt, 0, 1, out);
    for (size_t column = 0; column < spelt->tabular->n_columns; column++) {
        append_repeated(out, "-", spelt->widths[column]);
        g_string_append(out, "  ");
    }
    end_line(out, "");
    write_rows(spelt, 1, tabular_n_rows(spelt->tabular), out);
    write_notes(spelt, "", out);
}

static void write_markdown(const Spelt *spelt, GString *out)
{
    write_title(spelt, "**", "**\n\n", out);
    write_rows(spelt, 0, 1, out);
    for (size_t column = 0; column < spelt->tabular->n_columns; column++) {
        g_string_append_c(out, '|');
        append_repeated(out, "-", spelt->widths[column] + 1);
        g_string_append_c(out, spelt->numeric[column] ? ':' : '-');
    }
    end_line(out, "|");
    write_rows(spelt, 1, tabular_n_rows(spelt->tabular), out);
    write_notes(spelt, "\n", out);
}

static size_t count_lines(const TabularCell *header)
{
    g_autofree char *markup = folded(header).markup;
    size_t count = 1;
    for (const char *c = markup; c && *c; c++)
        count += *c == '\n';
    return count;
}

static size_t printed_width(const Tabular *tabular, size_t column)
{
    size_t most = 0;
    for (size_t row = 0; row < tabular_n_rows(tabular); row++) {
        const TabularCell *cell = tabular_cell(tabular, row, column);
        most = MAX(most, cell->kind == CELL_TEXT
                             ? name_columns(cell->plain) / (row ? 1 : count_lines(cell))
                             : name_columns(cell_typeset(cell, DECIMAL_POINT).text));
    }
    return most + COLUMN_GAP_CHARACTERS;
}

/* The end of the columns from `from` that fit across a page beside the first. */
static size_t columns_end(const Tabular *tabular, size_t from)
{
    size_t to = from, width = printed_width(tabular, 0);
    for (; to < tabular->n_columns; to++) {
        width += printed_width(tabular, to);
        if (to > from && width > MOST_BOX_CHARACTERS)
            break;
    }
    return to;
}

/* Its baseline is its top rule, and a title stands above that, wrapped to its width. */
static void write_box(const Spelt *spelt, size_t first, size_t end, size_t n_lines, GString *out)
{
    g_string_append(out, "\\sbox0{\\begin{tabular}[t]{@{}");
    for (size_t column = 0; column < spelt->to; column = next_column(spelt, column))
        g_string_append_c(out, spelt->numeric[column] ? 'r' : 'l');
    g_string_append(out, "@{}}\n\\toprule\n");
    if (n_lines > 1)
        g_string_append_printf(out, "\\rule{0pt}{%zu.7\\normalbaselineskip}%%\n", n_lines - 1);
    write_rows(spelt, 0, 1, out);
    g_string_append(out, "\\midrule\n");
    write_rows(spelt, first, end, out);
    g_string_append(out, "\\bottomrule\n\\end{tabular}}%\n");
    write_title(spelt,
                "\\leavevmode\\rlap{\\raisebox{1ex}{\\parbox[b]{\\wd0}{\\raggedright\\bfseries ",
                "}}}%\n", out);
    g_string_append(out, "\\usebox0\\hspace{1.5em plus 1em}%\n");
}

/* A long or wide table is cut into boxes, which fill lines as words do. */
static void write_latex(Spelt spelt, size_t n_header_lines, GString *out)
{
    const size_t n_rows = tabular_n_rows(spelt.tabular) - 1;
    const size_t n_parts = MAX((n_rows + MOST_BOX_ROWS - 1) / MOST_BOX_ROWS, 1);
    do {
        spelt.to = columns_end(spelt.tabular, spelt.from);
        for (size_t part = 0; part < n_parts; part++)
            write_box(&spelt, 1 + part * n_rows / n_parts, 1 + (part + 1) * n_rows / n_parts,
                      n_header_lines, out);
        spelt.from = spelt.to;
    } while (spelt.from < spelt.tabular->n_columns);
    if (spelt.tabular->notes->len == 0)
        return;
    write_notes(&spelt, "\\par\\nopagebreak\\smallskip ", out);
    g_string_append(out, "\\par\\medskip\n");
}

static void write_one(const Tabular *tabular, TextFormat format, DecimalMark mark,
                      size_t n_header_lines, GString *out)
{
    const size_t n_rows = tabular_n_rows(tabular);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < n_rows; row++)
        for (size_t column = 0; column < tabular->n_columns; column++)
            g_ptr_array_add(texts, (row ? spell_cell : spell_header)(
                                       tabular_cell(tabular, row, column), format, mark));

    g_autofree size_t *widths = g_new0(size_t, tabular->n_columns);
    g_autofree bool *numeric = g_new(bool, tabular->n_columns);
    const Spelt spelt = {tabular, format, texts, widths, numeric, 1, tabular->n_columns};
    for (size_t column = 0; column < tabular->n_columns; column++) {
        numeric[column] = tabular_is_numeric(tabular, column);
        if (format == TEXT_PLAIN)
            align_decimals(&spelt, column);
        for (size_t row = 0; row < n_rows; row++)
            widths[column] = MAX(widths[column], name_columns(*text_at(&spelt, row, column)));
    }

    if (format == TEXT_PLAIN)
        write_plain(&spelt, out);
    else if (format == TEXT_MARKDOWN || format == TEXT_PANDOC)
        write_markdown(&spelt, out);
    else if (format == TEXT_LATEX)
        write_latex(spelt, n_header_lines, out);
    else
        write_rows(&spelt, 0, n_rows, out);
}

/* They are no float, since a table that drifted under another model's heading would be misread. */
void tabulars_write_latex(const Tabular *const *tabulars, size_t count, const char *caption,
                          DecimalMark mark, GString *out)
{
    g_string_append(out, "\\begin{center}\n");
    if (caption) {
        g_string_append(out, "\\begin{minipage}{\\linewidth}\\expandafter\\def\\csname "
                             "@captype\\endcsname{table}\n\\caption{");
        escape_markup(out, caption, TEXT_LATEX);
        g_string_append(out, "}\\end{minipage}\\par\\nopagebreak\n");
    }
    g_string_append(out, "\\footnotesize\\setlength{\\tabcolsep}{4pt}\\setlength{\\lineskip}{2ex}"
                         "\\setlength{\\lineskiplimit}{1ex}\n");
    size_t n_lines = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < tabulars[i]->n_columns; column++)
            n_lines = MAX(n_lines, count_lines(tabular_cell(tabulars[i], 0, column)));
    for (size_t i = 0; i < count; i++)
        write_one(tabulars[i], TEXT_LATEX, mark, n_lines, out);
    g_string_append(out, "\\end{center}\n");
}

void tabular_write(const Tabular *tabular, TextFormat format, DecimalMark mark, GString *out)
{
    if (format == TEXT_LATEX)
        tabulars_write_latex(&tabular, 1, NULL, mark, out);
    else
        write_one(tabular, format, mark, 1, out);
}
