#include "table/structure/table_extent.h"

#include "base/error.h"
#include "table/cells/cell_words.h"

#include <string.h>

enum { SPACING_ROWS = 100, MOST_RUNS_LISTED = 3, LEAST_ROWS_TO_SHARE = 20000 };

CellCounts outline_count_cells(const Sheet *sheet, size_t row)
{
    CellCounts counts = {0};
    for (size_t column = 0; column < MIN(sheet->width, sheet->lengths[row]); column++) {
        const Cell cell = sheet_cell(sheet, row, column);
        counts.n_numbers += cell_is_numeric(cell);
        counts.n_texts += cell_kind(cell) == CELL_TEXT;
    }
    return counts;
}

static void count_column(void *data, size_t column)
{
    Outline *outline = data;
    const Cell *cells = outline->sheet->columns[column].cells;
    CellCounts counts = {0};
    for (size_t i = 0; cells && i < outline->rows->len; i++) {
        const Cell cell = cells[outline_row(outline, i)];
        counts.n_numbers += cell_is_numeric(cell);
        counts.n_texts += cell_kind(cell) == CELL_TEXT;
    }
    outline->counts[column] = counts;
}

/* The further lines of a text file that a row's quoted cells run over. */
static size_t count_inner_lines(const Sheet *sheet, size_t row)
{
    size_t count = 0;
    for (size_t column = 0; sheet->format == FORMAT_TEXT && column < sheet->width; column++)
        for (const char *at = sheet_text_at(sheet, row, column); at && *at; at++)
            count += *at == '\n';
    return count;
}

bool outline_follows_gap(const Outline *outline, size_t index)
{
    if (index == 0)
        return false;
    const size_t row = outline_row(outline, index), before = outline_row(outline, index - 1);
    size_t blanks = 0;
    for (size_t between = before + 1; between < row; between++)
        blanks += outline->sheet->lengths[between] == 0;
    return blanks > 0 && blanks >= outline->spacing + count_inner_lines(outline->sheet, before);
}

void outline_skip(Outline *outline, size_t index, Skip reason)
{
    outline->skips[outline_row(outline, index)] = (guint8)reason;
    outline->n_skipped[reason]++;
    outline->has_marked = true;
}

void outline_remove_skipped(Outline *outline)
{
    if (!outline->has_marked)
        return;
    guint32 *rows = (guint32 *)outline->rows->data;
    guint kept = 0;
    for (size_t i = 0; i < outline->rows->len; i++)
        if (!outline->skips[rows[i]])
            rows[kept++] = rows[i];
    g_array_set_size(outline->rows, kept);
    outline->has_marked = false;
}

static size_t find_spacing(const Sheet *sheet)
{
    size_t spacing = NO_ROW, last = NO_ROW, seen = 0;
    for (size_t row = 0; row < sheet->height && seen < SPACING_ROWS; row++) {
        if (sheet->lengths[row] == 0)
            continue;
        if (seen++ > 0)
            spacing = MIN(spacing, row - last);
        last = row;
    }
    return seen > 1 ? spacing : 1;
}

static bool check_row(const Sheet *sheet, const char *option, size_t number, size_t after,
                      GError **error)
{
    if (number > sheet->height)
        return FAIL(error, ERROR_INPUT, "%s: --%s %zu is past the end, at %s %zu", sheet->title,
                    option, number, sheet_row_word(sheet), sheet->height);
    if (number > 0 && number <= after)
        return FAIL(error, ERROR_INPUT, "%s: --%s %zu must come after the header, at %s %zu",
                    sheet->title, option, number, sheet_row_word(sheet), after);
    return true;
}

static bool place_header(Outline *outline, const TableOptions *options, const GPtrArray *wanted,
                         GError **error)
{
    const Sheet *sheet = outline->sheet;
    if (sheet->width == 0)
        return FAIL(error, ERROR_INPUT, "%s is empty; a table needs a header and rows of data",
                    sheet->title);
    if (!check_row(sheet, "header-row", options->header_row, 0, error))
        return false;
    outline->header = options->header_row ? options->header_row - 1
                                          : header_find(sheet, wanted, outline->spacing);
    if (outline->header == NO_ROW)
        return FAIL(error, ERROR_INPUT,
                    "%s has no header; add a first row with the columns' names, or give its number "
                    "with --header-row",
                    sheet->title);
    if (sheet->lengths[outline->header] == 0)
        return FAIL(error, ERROR_INPUT, "%s: --header-row %zu is blank; give the row of names",
                    sheet->title, options->header_row);
    guint64 units = 0;
    if (options->units_row && !g_str_equal(options->units_row, "none") &&
        !g_ascii_string_to_unsigned(options->units_row, 10, 1, G_MAXUINT32, &units, NULL))
        return FAIL(error, ERROR_INPUT, "%s: --units-row takes a row's number or none, not '%s'",
                    sheet->title, options->units_row);
    outline->units = units > 0 ? (size_t)units - 1 : NO_ROW;
    return check_row(sheet, "units-row", (size_t)units, 0, error) &&
           check_row(sheet, "first-row", options->first_row, outline->header + 1, error);
}

static void list_rows(Outline *outline, const TableOptions *options)
{
    const Sheet *sheet = outline->sheet;
    const size_t end = options->last_row ? MIN(options->last_row, sheet->height) : sheet->height;
    g_array_set_size(outline->rows, (guint)end);
    guint count = 0;
    for (guint32 row = 0; row < end; row++) {
        if (sheet->lengths[row] == 0 || row == outline->header || row == outline->units)
            continue;
        g_array_index(outline->rows, guint32, count++) = row;
        if (row < outline->header)
            outline_skip(outline, count - 1, SKIP_TITLE);
    }
    g_array_set_size(outline->rows, count);
    outline_remove_skipped(outline);
}

/* With --first-row the units may still be guessed, but no later row is anything but data. */
static void start_at(Outline *outline, size_t first_row, bool guess_units)
{
    guint above = 0;
    while (above < outline->rows->len && outline_row(outline, above) + 1 < first_row)
        above++;
    g_autoptr(GArray) rows = g_steal_pointer(&outline->rows);
    outline->rows =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint32)), rows->data, above);
    if (guess_units)
        header_skip_units(outline);
    g_array_unref(outline->rows);
    outline->rows = g_array_remove_range(g_steal_pointer(&rows), 0, above);
}

Outline *outline_new(const Sheet *sheet, const TableOptions *options, const GPtrArray *wanted,
                     const Work *work, GError **error)
{
    g_autoptr(Outline) outline = g_new0(Outline, 1);
    outline->sheet = sheet;
    outline->rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    outline->skips = g_new0(guint8, sheet->height + 1);
    outline->counts = g_new0(CellCounts, sheet->width);
    outline->spacing = find_spacing(sheet);
    if (!place_header(outline, options, wanted, error))
        return NULL;
    list_rows(outline, options);
    const Work alone = work_alone(0);
    work_run(outline->rows->len < LEAST_ROWS_TO_SHARE ? &alone : work, NULL, sheet->width,
             count_column, outline);
    if (options->first_row)
        start_at(outline, options->first_row, !options->units_row);
    else if (!options->units_row)
        header_skip_units(outline);
    outline->headings = header_read(sheet, outline->header, outline->units, outline->spacing);
    return g_steal_pointer(&outline);
}

void outline_free(Outline *outline)
{
    g_clear_pointer(&outline->headings, g_ptr_array_unref);
    g_array_unref(outline->rows);
    g_free(outline->skips);
    g_free(outline->counts);
    g_free(outline->kept);
    g_free(outline);
}

char *outline_list_skipped(const Outline *outline, Skip reason, const char *comma, size_t most)
{
    GString *text = g_string_new(NULL);
    size_t left = outline->n_skipped[reason];
    for (size_t runs = 0, first = 0, end = 0; left > 0 && runs < most; runs++, first = end) {
        while (outline->skips[first] != reason)
            first++;
        for (end = first; outline->skips[end] == reason; end++)
            left--;
        g_string_append_printf(text, "%s%zu", runs ? comma : "", first + 1);
        if (end > first + 1)
            g_string_append_printf(text, "-%zu", end);
    }
    if (left > 0)
        g_string_append_printf(text, " and %zu more", left);
    return g_string_free(text, FALSE);
}

char *outline_quote_label(const Sheet *sheet, size_t row)
{
    for (size_t column = 0; column < sheet->width; column++)
        if (sheet_text_at(sheet, row, column))
            return words_quote(sheet_text_at(sheet, row, column));
    return NULL;
}

static void note_skipped(const Outline *outline, Notes *notes)
{
    const char *const reasons[N_SKIPS] = {
        NULL, "above the header", "units", "headings", "summary", "notes", "as asked"};
    const Sheet *sheet = outline->sheet;
    g_autoptr(GString) text = g_string_new(NULL);
    for (Skip reason = SKIP_TITLE; reason <= SKIP_ASKED; reason++) {
        const size_t count = outline->n_skipped[reason];
        if (count == 0)
            continue;
        g_autofree char *list = outline_list_skipped(outline, reason, ", ", MOST_RUNS_LISTED);
        g_string_append_printf(text, "%s%s%s %s (%s", text->len ? "; " : "", sheet_row_word(sheet),
                               count > 1 ? "s" : "", list, reasons[reason]);
        const guint8 *first = memchr(outline->skips, (int)reason, sheet->height);
        g_autofree char *label = outline_quote_label(sheet, (size_t)(first - outline->skips));
        if (reason == SKIP_SUMMARY && label)
            g_string_append_printf(text, ", %s%s", count > 1 ? "from " : "", label);
        g_string_append_c(text, ')');
    }
    if (text->len > 0)
        notes_add(notes, "%s: skipped %s", sheet->title, text->str);
}

static void warn_of_hidden_rows(const Outline *outline, Notes *notes)
{
    const GArray *hidden = outline->sheet->hidden_rows;
    g_autofree bool *is_hidden = g_new0(bool, outline->sheet->height);
    for (size_t i = 0; i < hidden->len; i++)
        if (g_array_index(hidden, guint32, i) < outline->sheet->height)
            is_hidden[g_array_index(hidden, guint32, i)] = true;
    size_t count = 0;
    for (size_t i = 0; hidden->len > 0 && i < outline->rows->len; i++)
        count += is_hidden[outline_row(outline, i)];
    if (count > 0)
        notes_warn(notes,
                   "%s: %zu hidden or filtered row%s read with the rest; use --where to leave rows "
                   "out",
                   outline->sheet->title, count, count == 1 ? " is" : "s are");
}

/* Reads a list such as "7, 12-14" into a flag for each row of the sheet. */
static bool *read_row_list(const Sheet *sheet, const char *option, const char *list, GError **error)
{
    g_autofree bool *listed = g_new0(bool, sheet->height);
    g_auto(GStrv) items = g_strsplit_set(list ? list : "", ", ", -1);
    for (char **item = items; *item; item++) {
        char *end = *item;
        const bool all = g_str_equal(*item, "all");
        const size_t first = all ? 1 : g_ascii_strtoull(*item, &end, 10);
        const size_t last = all           ? sheet->height
                            : *end == '-' ? g_ascii_strtoull(end + 1, &end, 10)
                                          : first;
        if (!**item)
            continue;
        if ((*end && !all) || first < 1 || last < first)
            return FAIL_NULL(error, ERROR_INPUT, "%s: --%s takes rows such as 7,12-14, not '%s'",
                             sheet->title, option, *item);
        if (!check_row(sheet, option, last, 0, error))
            return NULL;
        memset(listed + first - 1, true, last - first + 1);
    }
    return g_steal_pointer(&listed);
}

static bool obey_row_lists(Outline *outline, const TableOptions *options, GError **error)
{
    const Sheet *sheet = outline->sheet;
    g_autofree bool *skipped = read_row_list(sheet, "skip-rows", options->skip_rows, error);
    if (!skipped || !(outline->kept = read_row_list(sheet, "keep-rows", options->keep_rows, error)))
        return false;
    if (options->first_row)
        outline->kept[options->first_row - 1] = true;
    for (size_t i = 0; options->skip_rows && i < outline->rows->len; i++)
        if (skipped[outline_row(outline, i)])
            outline_skip(outline, i, SKIP_ASKED);
    outline_remove_skipped(outline);
    return true;
}

bool outline_select_rows(Outline *outline, const TableOptions *options, Notes *notes,
                         GError **error)
{
    if (!obey_row_lists(outline, options, error))
        return false;
    header_skip_repeats(outline);
    if (!options->last_row)
        footnotes_skip(outline);
    if (!summary_rows_skip(outline, options, error))
        return false;
    if (outline->rows->len == 0) {
        g_autofree char *place = sheet_place(outline->sheet, outline->header, 0, NULL);
        return FAIL(error, ERROR_INPUT,
                    "%s: there are no rows of data under this header; if it is not the header, "
                    "give that with --header-row",
                    place);
    }
    if (outline->sheet->format == FORMAT_TEXT && !ragged_check(outline, error))
        return false;
    note_skipped(outline, notes);
    warn_of_hidden_rows(outline, notes);
    return true;
}
