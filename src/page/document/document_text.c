/* A Document as plain text, CSV, Markdown or LaTeX. */
#include "page/document/document.h"
#include "page/document/document_private.h"
#include "page/maths/typeset_formula.h"

#include <string.h>

enum { LINE_CHARACTERS = 90 };

/* Turns spaces into line ends, from `start` on. */
static void wrap(GString *out, size_t start)
{
    char *line = out->str + start, *space = NULL;
    for (char *c = line; *c; c++) {
        if (*c == ' ')
            space = c;
        if (space && g_utf8_pointer_to_offset(line, c) >= LINE_CHARACTERS) {
            *space = '\n';
            line = space + 1;
            space = NULL;
        }
    }
}

typedef enum { LEVEL_TITLE, LEVEL_HEADING, LEVEL_PARAGRAPH } TextLevel;

static void write_markup(GString *out, const char *markup, TextLevel level, TextFormat format)
{
    static const char *const MARKDOWN[] = {"# ", "## ", ""};
    static const char *const LATEX[] = {"\\section*{", "\\subsection*{", ""};
    g_string_append(out, out->len ? "\n" : "");
    if (format != TEXT_PLAIN)
        g_string_append(out, format == TEXT_LATEX ? LATEX[level] : MARKDOWN[level]);
    const size_t start = out->len;
    escape_markup(out, markup, format);
    if (format == TEXT_PLAIN)
        wrap(out, start);
    g_string_append(out, format == TEXT_LATEX && level != LEVEL_PARAGRAPH ? "}\n" : "\n");
}

/* Lines break before the sign of a sum, within as few brackets as can be. */
static void write_typed(GString *out, const char *text)
{
    static const char INDENT[] = "\n   ";
    const char *line = text, *best = NULL;
    int depth = 0, best_depth = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        depth += (*c == '(') - (*c == ')');
        const glong column = g_utf8_pointer_to_offset(line, c);
        if (best && column + (glong)strlen(INDENT) > LINE_CHARACTERS) {
            g_string_append(g_string_append_len(out, line, best - line), INDENT);
            line = g_steal_pointer(&best);
        }
        if ((g_str_has_prefix(c, " + ") || g_str_has_prefix(c, " - ")) &&
            (!best || depth <= best_depth || best - line < LINE_CHARACTERS / 3))
            best = c, best_depth = depth;
    }
    g_string_append(out, line);
}

/* Plain text has it as it would be typed, so that it can be copied into a program. */
static void write_formula(GString *out, const DocumentPart *element, TextFormat format,
                          DecimalMark mark)
{
    g_autofree char *text = format == TEXT_PLAIN
                                ? expr_text(element->expr)
                                : formula_text(element->expr, element->model, format, mark);
    g_string_append(out, out->len ? "\n" : "");
    if (format == TEXT_LATEX) {
        /* Unlike a display, this breaks into lines by itself. */
        g_string_append_printf(
            out, "\\begin{flushleft}\\hangindent=2em\n$\\displaystyle %s$\n\\end{flushleft}", text);
    } else if (format == TEXT_MARKDOWN) {
        escape_text(out, text, format);
    } else {
        g_autoptr(GString) safe = g_string_new(NULL);
        escape_text(safe, text, format);
        write_typed(out, safe->str);
    }
    g_string_append_c(out, '\n');
}

/* Writes the run of tables from `first`, and gives their number. */
static size_t write_latex_tables(GString *out, const Document *document, size_t first,
                                 const char *caption, DecimalMark mark)
{
    g_autoptr(GPtrArray) run = g_ptr_array_new();
    const DocumentPart *elements = &g_array_index(document->elements, DocumentPart, 0);
    for (size_t i = first;
         i < document->elements->len && elements[i].tabular && (i == first || !elements[i].caption);
         i++)
        g_ptr_array_add(run, elements[i].tabular);
    tabulars_write_latex((const Tabular *const *)run->pdata, run->len, caption, mark,
                         g_string_append_c(out, '\n'));
    return run->len;
}

/* Only pandoc has pictures, and `links` to them. */
static char *write_document(const Document *document, TextFormat format, DecimalMark mark,
                            const char *const *links)
{
    GString *out = g_string_new(
        format == TEXT_LATEX ? "% Needs \\usepackage{booktabs} in the preamble.\n" : "");
    g_autofree char *title = document->title ? g_markup_escape_text(document->title, -1) : NULL;
    if (title && format != TEXT_CSV)
        write_markup(out, title, LEVEL_TITLE, format);
    const char *heading = title;
    for (size_t i = 0; i < document->elements->len; i++) {
        const DocumentPart *element = &g_array_index(document->elements, DocumentPart, i);
        heading = element->kind == DOCUMENT_HEADING ? element->markup : heading;
        if (element->tabular && format == TEXT_LATEX) {
            i += write_latex_tables(out, document, i, element->caption ? element->caption : heading,
                                    mark) -
                 1;
        } else if (element->tabular) {
            g_string_append(out, out->len ? "\n" : "");
            tabular_write(element->tabular, format, mark, out);
        } else if (links && (element->figure || element->plate)) {
            escape_markup(g_string_append(out, "\n!["), element->caption ? element->caption : "",
                          format);
            g_string_append_printf(out, "](%s)\n", *links++);
        } else if (format == TEXT_PANDOC && element->expr) {
            g_autofree char *latex = formula_text(element->expr, element->model, TEXT_LATEX, mark);
            g_string_append_printf(out, "\n$$%s$$\n", latex);
        } else if (element->expr && format != TEXT_CSV) {
            write_formula(out, element, format, mark);
        } else if (element->markup && format != TEXT_CSV) {
            write_markup(out, element->markup,
                         element->kind == DOCUMENT_HEADING ? LEVEL_HEADING : LEVEL_PARAGRAPH,
                         format);
        }
    }
    return g_string_free(out, FALSE);
}

char *document_text(const Document *document, TextFormat format, DecimalMark mark)
{
    return write_document(document, format, mark, NULL);
}

char *document_markdown(const Document *document, DecimalMark mark, const char *const *links)
{
    return write_document(document, TEXT_PANDOC, mark, links);
}
