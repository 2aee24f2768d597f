/* The top of a table: which row is the header, and which rows under it are not yet data. */
#include "table/structure/table_extent.h"

#include "table/cells/cell_words.h"

#include <string.h>

enum {
    SEARCHED_ROWS = 200,
    MOST_DETAIL_ROWS = 3, /* above the header, that look like data */
    MOST_ROWS_UNDER_HEADER = 3,
    LONGEST_UNKNOWN_UNIT = 12,
    LEAST_NUMBERED = 3,
};

static bool same_text(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

/* The row of group names over `row`, or NO_ROW. A name that spans both rows stands in the upper. */
static size_t group_row(const Sheet *sheet, size_t row, size_t spacing)
{
    if (row < spacing || outline_count_cells(sheet, row).n_numbers > 0)
        return NO_ROW;
    const CellCounts above = outline_count_cells(sheet, row - spacing);
    return above.n_texts > 1 && above.n_numbers == 0 ? row - spacing : NO_ROW;
}

static bool is_comment(const Sheet *sheet, size_t row)
{
    const char *first = sheet_text_at(sheet, row, 0);
    return sheet->format == FORMAT_TEXT && first && g_str_has_prefix(first, "# ") &&
           !g_str_has_prefix(first, "# of ");
}

GPtrArray *header_read(const Sheet *sheet, size_t row, size_t units, size_t spacing)
{
    GPtrArray *headings = headings_new();
    size_t groups = group_row(sheet, row, spacing);
    if (groups != NO_ROW && is_comment(sheet, groups))
        groups = NO_ROW;
    for (size_t column = 0; column < sheet->width; column++) {
        Cell cell = sheet_cell(sheet, row, column);
        if (cell_kind(cell) == CELL_EMPTY && groups != NO_ROW)
            cell = sheet_cell(sheet, groups, column);
        g_autofree char *header = sheet_spell(sheet, cell);
        /* A dash counts: it marks a plain ratio. */
        const Cell below = units == NO_ROW ? (Cell){0} : sheet_cell(sheet, units, column);
        const bool has_unit = cell_kind(below) == CELL_TEXT || cell_kind(below) == CELL_ABSENT;
        const char *unit = has_unit ? sheet_text(sheet, below) : NULL;
        /* NumPy writes the header as a comment. */
        const char *name = header + (column == 0 && is_comment(sheet, row) ? strlen("# ") : 0);
        if (*name)
            g_ptr_array_add(headings,
                            heading_new(name, same_text(unit, header) ? NULL : unit, column));
    }
    return headings;
}

typedef struct {
    size_t row;
    size_t n_matches; /* of the wanted names */
    size_t n_names;   /* that differ, and are no numbers or units */
} HeaderCandidate;

static HeaderCandidate weigh(const Sheet *sheet, size_t row, const GPtrArray *wanted,
                             size_t spacing, const bool *used)
{
    g_autoptr(GPtrArray) headings = header_read(sheet, row, NO_ROW, spacing);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t n_own = 0, n_units = 0;
    for (size_t i = 0; i < headings->len; i++) {
        const Heading *heading = headings->pdata[i];
        const Cell cell = sheet_cell(sheet, row, heading->column);
        char *header = heading->keys[MATCH_HEADER];
        if (!used[heading->column] || cell_is_numeric(cell) || words_mean_missing(header))
            continue;
        n_own += cell_kind(cell) == CELL_TEXT;
        n_units += cell_kind(cell) == CELL_TEXT && header[1] &&
                   (heading_is_bracketed(header) || words_are_unit(header));
        g_hash_table_add(names, header);
    }
    const bool units = 2 * n_units > n_own && group_row(sheet, row, spacing) != NO_ROW;
    const size_t n_names = g_hash_table_size(names);
    return (HeaderCandidate){row, n_own ? headings_count_matches(headings, wanted) : 0,
                             units   ? MIN(n_own, 1)
                             : n_own ? n_names
                                     : 0};
}

typedef struct {
    size_t fullest, longest; /* the most cells, and fields, of a row of data */
    bool numeric;
} HeaderSearch;

/* Marks the columns that hold data, as opposed to the spill of a title or remarks at the side. */
static HeaderSearch survey_data(const Sheet *sheet, const size_t *rows, size_t count, bool *used)
{
    HeaderSearch survey = {0};
    for (int need_numbers = 1; need_numbers >= 0 && survey.fullest == 0; need_numbers--)
        for (size_t i = 0; i < count; i++) {
            const CellCounts counts = outline_count_cells(sheet, rows[i]);
            if (need_numbers && (counts.n_numbers == 0 || is_comment(sheet, rows[i])))
                continue;
            survey.fullest = MAX(survey.fullest, counts.n_numbers + counts.n_texts);
            survey.longest = MAX(survey.longest, sheet->lengths[rows[i]]);
            survey.numeric = need_numbers;
            for (size_t column = 0; column < sheet->width; column++)
                used[column] |= cell_kind(sheet_cell(sheet, rows[i], column)) != CELL_EMPTY;
        }
    return survey;
}

/* Whether a row, which is not the last, looks like a title that has delimiters in it. */
static bool is_prose(const Sheet *sheet, size_t row, size_t spacing, HeaderSearch survey)
{
    return is_comment(sheet, row) || (survey.numeric && (sheet->lengths[row] > survey.longest ||
                                                         sheet->lengths[row + spacing] == 0));
}

/* The header has the most of the wanted names and then, of the rows above the data, the most names
 * of any kind. */
size_t header_find(const Sheet *sheet, const GPtrArray *wanted, size_t spacing)
{
    size_t rows[SEARCHED_ROWS], count = 0;
    for (size_t row = 0; row < sheet->height && count < SEARCHED_ROWS; row++)
        if (sheet->lengths[row] > 0)
            rows[count++] = row;
    g_autofree bool *used = g_new0(bool, sheet->width);
    const HeaderSearch survey = survey_data(sheet, rows, count, used);

    HeaderCandidate best = {.row = NO_ROW};
    bool in_data = false;
    size_t n_like_data = 0;
    for (size_t i = 0; i < count && !(in_data && best.n_matches == wanted->len); i++) {
        const CellCounts counts = outline_count_cells(sheet, rows[i]);
        const bool like_data =
            counts.n_numbers > 0 && 2 * (counts.n_numbers + counts.n_texts) > survey.fullest;
        n_like_data += like_data && best.row != NO_ROW;
        in_data |=
            like_data && (2 * best.n_names > survey.fullest || n_like_data > MOST_DETAIL_ROWS);
        if (counts.n_texts == 0 || (in_data && counts.n_numbers > 0))
            continue;
        const HeaderCandidate next = weigh(sheet, rows[i], wanted, spacing, used);
        const bool wider = next.n_names > best.n_names ||
                           (next.n_names == best.n_names && best.row != NO_ROW &&
                            counts.n_numbers == 0 && is_prose(sheet, best.row, spacing, survey));
        if (next.n_matches > best.n_matches ||
            (next.n_matches == best.n_matches && !in_data && wider))
            best = next;
    }
    return best.row;
}

/* The cells of a row under the header, by what they suggest. */
typedef struct {
    size_t n_numeric;         /* columns of numbers */
    size_t n_units, n_dashes; /* over those */
    size_t n_words, n_long;   /* other text over those, and how much of it is long */
    size_t n_values;          /* numbers but 1, and the like */
    size_t n_ones;
    size_t n_labels; /* text over columns of text */
} Signs;

static void count_text(Signs *signs, const char *text, bool numeric)
{
    const bool unit = heading_is_bracketed(text)
                          ? !words_are_quantity(text) || strchr(text, '/') || words_are_unit(text)
                          : numeric && words_are_unit(text);
    const bool quantity = !unit && words_are_quantity(text) && !g_str_equal(text, "0/1");
    if (numeric && (quantity || words_are_excuse(text))) {
        signs->n_values++;
    } else if (unit) {
        signs->n_units++;
    } else if (!numeric) {
        signs->n_labels++;
    } else {
        signs->n_words++;
        signs->n_long += strlen(text) > LONGEST_UNKNOWN_UNIT || strchr(text, ' ');
    }
}

static Signs read_signs(const Outline *outline, size_t row)
{
    const Sheet *sheet = outline->sheet;
    Signs signs = {0};
    for (size_t column = 0; column < sheet->width; column++) {
        const Cell cell = sheet_cell(sheet, row, column);
        const bool numeric = outline_is_numeric(outline, column);
        const char *text = sheet_text_at(sheet, row, column);
        signs.n_numeric += numeric;
        if (cell_is_numeric(cell))
            ++*(cell_number(cell) == 1 ? &signs.n_ones : &signs.n_values);
        else if (cell_kind(cell) == CELL_ABSENT)
            signs.n_dashes += numeric && words_are_dash(sheet_text(sheet, cell));
        else if (!text || same_text(text, sheet_text_at(sheet, outline->header, column)))
            continue;
        else
            count_text(&signs, text, numeric);
    }
    return signs;
}

/* Printed tables number their columns: (1), (2), (3). Bare numbers may be data, unless one of them
 * is over a column of text. */
static bool numbers_columns(const Outline *outline, size_t row)
{
    const Sheet *sheet = outline->sheet;
    size_t count = 0;
    bool sure = false;
    for (size_t column = 0; column < sheet->width; column++) {
        g_autofree char *text = sheet_spell(sheet, sheet_cell(sheet, row, column));
        if (!*text)
            continue;
        const bool bracketed = heading_is_bracketed(text);
        char *end = NULL;
        if (g_ascii_strtoull(text + bracketed, &end, 10) != ++count || strlen(end) != bracketed)
            return false;
        sure |= bracketed || outline->counts[column].n_numbers == 1;
    }
    return sure && count >= LEAST_NUMBERED && outline->rows->len > LEAST_NUMBERED;
}

void header_skip_units(Outline *outline)
{
    size_t count = 0, units = NO_ROW, most_units = 0;
    for (; count < MIN(outline->rows->len, MOST_ROWS_UNDER_HEADER); count++) {
        if (numbers_columns(outline, outline_row(outline, count)))
            continue;
        const Signs signs = read_signs(outline, outline_row(outline, count));
        if (signs.n_values > 0 || signs.n_numeric == 0 || signs.n_ones * 2 > signs.n_units)
            break;
        const bool known = signs.n_units > 0 && signs.n_units >= signs.n_words;
        const bool dashes = signs.n_dashes > 0 && signs.n_words + signs.n_labels == 0;
        /* Words over most columns of numbers: units of another field, or descriptions. */
        const bool wordy = 2 * (signs.n_words + signs.n_units + signs.n_dashes) > signs.n_numeric &&
                           signs.n_words > 0 && (signs.n_labels == 0 || signs.n_words > 2);
        if (!known && !dashes && !wordy)
            break;
        if ((known || (signs.n_long == 0 && signs.n_labels == 0)) &&
            (units == NO_ROW || signs.n_units > most_units)) {
            units = count;
            most_units = signs.n_units;
        }
    }
    if (units != NO_ROW)
        outline->units = outline_row(outline, units);
    for (size_t i = 0; i < count; i++)
        outline_skip(outline, i, i == units ? SKIP_UNITS : SKIP_HEADING);
    outline_remove_skipped(outline);
}

static bool repeats(const Sheet *sheet, size_t row, size_t model)
{
    size_t alike = 0;
    for (size_t column = 0; model != NO_ROW && column < sheet->width; column++) {
        const char *text = sheet_text_at(sheet, model, column);
        if (text ? !same_text(text, sheet_text_at(sheet, row, column))
                 : sheet_cell(sheet, row, column).bits != sheet_cell(sheet, model, column).bits &&
                       cell_kind(sheet_cell(sheet, row, column)) != CELL_ABSENT)
            return false;
        alike += text != NULL;
    }
    return alike > 1;
}

/* Joined files repeat their header and units, and some have comments between their rows. */
void header_skip_repeats(Outline *outline)
{
    const Sheet *sheet = outline->sheet;
    size_t n_texts = 0;
    for (size_t column = 0; column < sheet->width; column++)
        n_texts += outline->counts[column].n_texts;
    for (size_t i = 0; n_texts > 0 && i < outline->rows->len; i++) {
        const size_t row = outline_row(outline, i);
        if (outline->kept[row])
            continue;
        if (repeats(sheet, row, outline->header) || repeats(sheet, row, outline->units))
            outline_skip(outline, i, SKIP_HEADING);
        else if (sheet->width > 1 && is_comment(sheet, row) &&
                 (sheet->lengths[row] == 1 || (outline_is_numeric(outline, 0) &&
                                               outline_count_cells(sheet, row).n_numbers == 0)))
            outline_skip(outline, i, SKIP_NOTE);
    }
    outline_remove_skipped(outline);
}
