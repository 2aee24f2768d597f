/* A line with too few or too many fields may have its values under the wrong names. It is let
 * through only where the cells show that nothing has moved. */
#include "table/structure/table_extent.h"

#include "base/error.h"

#include <string.h>

/* The length of most rows, or of one of them if none has a majority (Boyer and Moore's vote). */
static size_t usual_length(const Outline *outline)
{
    size_t usual = outline->sheet->lengths[outline->header], votes = 1;
    for (size_t i = 0; i < outline->rows->len; i++) {
        const size_t length = outline->sheet->lengths[outline_row(outline, i)];
        if (votes == 0)
            usual = length;
        votes = length == usual ? votes + 1 : votes - 1;
    }
    return usual;
}

static CellKind kind_at(const Outline *outline, size_t row, size_t column)
{
    const Cell cell = sheet_cell(outline->sheet, row, column);
    return cell_is_numeric(cell) ? CELL_NUMBER : cell_kind(cell);
}

/* Whether a lone text has about as many numbers in it as a row of data: it is then a row with some
 * other delimiter, or all in quotes, and no heading or note. */
bool ragged_hides_row(const Outline *outline, size_t row)
{
    const Sheet *sheet = outline->sheet;
    if (sheet->lengths[row] != 1 || kind_at(outline, row, 0) != CELL_TEXT)
        return false;
    size_t n_numeric = 0, n_numbers = 0;
    for (size_t column = 0; column < sheet->width; column++)
        n_numeric += outline_is_numeric(outline, column);
    g_auto(GStrv) words =
        g_strsplit_set(sheet_text(sheet, sheet_cell(sheet, row, 0)), ",;|\t ", -1);
    unsigned marks = 0;
    for (char **word = words; *word; word++)
        n_numbers += cell_is_numeric(cell_parse(*word, strlen(*word), &marks));
    return n_numbers >= MAX(n_numeric, 2) &&
           g_strv_length(words) < n_numbers + 2 * (sheet->width - n_numeric) + 1;
}

/* Remarks at the end were left off. Had a value been lost, it would not end with a number. */
static bool short_row_is_safe(const Outline *outline, size_t row, size_t named, size_t usual)
{
    const size_t length = outline->sheet->lengths[row];
    if (length == 1 && kind_at(outline, row, 0) == CELL_TEXT)
        return !ragged_hides_row(outline, row); /* else the heading of a series */
    if (outline->sheet->delimiter == ' ')
        return false; /* a name may have had a space in it */
    for (size_t column = length; column < named; column++)
        if (outline_is_numeric(outline, column))
            return false;
    return length == usual || (kind_at(outline, row, length - 1) == CELL_NUMBER &&
                               outline_is_numeric(outline, length - 1));
}

/* Only delimiters trail. Had a value been split, the last one would have been pushed out, unless
 * it was empty; and then a number stands in its place. */
static bool long_row_is_safe(const Outline *outline, size_t row, size_t named, size_t usual)
{
    const size_t length = outline->sheet->lengths[row], last = named - 1;
    for (size_t column = named; column < MIN(length, outline->sheet->width); column++)
        if (kind_at(outline, row, column) != CELL_EMPTY)
            return false;
    if (length == usual)
        return true;
    if (length < usual)
        return kind_at(outline, row, last) != CELL_EMPTY;
    if (!outline_is_numeric(outline, last))
        return kind_at(outline, row, last) != CELL_NUMBER &&
               (last == 0 || outline_is_numeric(outline, last - 1));
    return outline->counts[last].n_numbers >= outline->rows->len;
}

bool ragged_check(const Outline *outline, GError **error)
{
    const Sheet *sheet = outline->sheet;
    const GPtrArray *headings = outline->headings;
    if (headings->len == 0)
        return true;
    const size_t named = ((const Heading *)headings->pdata[headings->len - 1])->column + 1;
    const size_t expected = MAX(sheet->lengths[outline->header], named);
    const size_t usual = usual_length(outline);
    for (size_t i = 0; i < outline->rows->len; i++) {
        const size_t row = outline_row(outline, i), length = sheet->lengths[row];
        if ((length == expected && usual <= expected) ||
            (length < named ? short_row_is_safe(outline, row, named, usual)
                            : long_row_is_safe(outline, row, named, usual)))
            continue;
        g_autofree char *place = sheet_place(sheet, row, 0, NULL);
        const bool like_header = length == expected;
        return FAIL(
            error, ERROR_INPUT,
            "%s: this row has %zu field%s where %s %zu, so its values may be in the wrong "
            "columns; %s",
            place, length, length == 1 ? "" : "s",
            like_header ? "the others have" : "the header has", like_header ? usual : expected,
            length == 1               ? "part its values with the delimiter of the other rows"
            : sheet->delimiter == ' ' ? "name every column, write NA for a missing value, and put "
                                        "quotes around names and values that hold a space"
            : length <= expected      ? "give each column a field, empty if its value is missing"
            : length == usual
                ? "name every column, even one of rows' names, and put quotes around values that "
                  "hold the delimiter"
                : "remove the extra field, or put quotes around a value that holds the "
                  "delimiter");
    }
    return true;
}
