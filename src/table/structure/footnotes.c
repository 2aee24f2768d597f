/* Notes under a table, and single figures with their names, such as "Slope, 0.93". */
#include "table/structure/table_extent.h"

#include "table/cells/cell_words.h"

#include <string.h>

enum { MOST_NOTES = 60, LEAST_PROSE_BYTES = 24 };

/* The column of the row's first text or number. */
static size_t first_filled(const Sheet *sheet, size_t row)
{
    size_t column = 0;
    while (cell_kind(sheet_cell(sheet, row, column)) != CELL_TEXT &&
           !cell_is_numeric(sheet_cell(sheet, row, column)))
        column++;
    return column;
}

/* Whether the row has no values, or only a figure after a name that is unlike the data's. */
static bool may_be_note(const Outline *outline, size_t index)
{
    const Sheet *sheet = outline->sheet;
    const size_t row = outline_row(outline, index);
    const CellCounts counts = outline_count_cells(sheet, row);
    const CellCounts usual = outline_count_cells(sheet, outline_row(outline, 0));
    if (counts.n_texts == 0 || ragged_hides_row(outline, row))
        return false;
    /* The first cell of a row without numbers may be any prose. */
    for (size_t column = counts.n_numbers == 0; column < sheet->width; column++) {
        const Cell cell = sheet_cell(sheet, row, column);
        const char *text = sheet_text_at(sheet, row, column);
        if (cell_kind(cell) == CELL_UNSTORED ||
            (text && outline_is_numeric(outline, column) &&
             (words_are_quantity(text) || words_are_excuse(text))))
            return false;
    }
    if (counts.n_numbers == 0)
        return usual.n_numbers > 0 || 2 * counts.n_texts <= usual.n_texts;
    const size_t column = first_filled(sheet, row);
    const Cell name = sheet_cell(sheet, row, column);
    const Cell model = sheet_cell(sheet, outline_row(outline, 0), column);
    return counts.n_numbers == 1 && counts.n_texts == 1 && usual.n_numbers > 1 &&
           cell_kind(name) == CELL_TEXT &&
           (cell_kind(model) != CELL_TEXT || *sheet_text(sheet, name) != *sheet_text(sheet, model));
}

static bool reads_as_note(const Sheet *sheet, size_t row)
{
    const char *text = sheet_text(sheet, sheet_cell(sheet, row, first_filled(sheet, row)));
    if (g_regex_match_simple("^([*†`]|(notes?|sources?)\\b)", text, G_REGEX_CASELESS, 0))
        return true;
    const CellCounts counts = outline_count_cells(sheet, row);
    return counts.n_numbers + counts.n_texts == 1 && strchr(text, ' ') &&
           (strlen(text) >= LEAST_PROSE_BYTES || strchr(text, ':') ||
            (sheet->format == FORMAT_TEXT && sheet->lengths[row] == 1));
}

void footnotes_skip(Outline *outline)
{
    const size_t count = outline->headings->len > 1 ? outline->rows->len : 0;
    size_t end = count;
    for (size_t index = count; index-- > 1 && count - index <= MOST_NOTES;) {
        const size_t row = outline_row(outline, index);
        if (outline->kept[row] || !may_be_note(outline, index))
            break;
        if (outline_follows_gap(outline, index) || reads_as_note(outline->sheet, row))
            while (end > index)
                outline_skip(outline, --end, SKIP_NOTE);
    }
    outline_remove_skipped(outline);
}
