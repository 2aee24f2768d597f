/* Whether 1,234 and 1.234 are a little over one, or over a thousand. */
#include "table/columns/column_builder.h"

#include "base/number.h"

#include <math.h>

/* A reading this many times larger than all else in its column needs more than indirect proof. */
enum { IMPLAUSIBLE_RATIO = 20, BOTH_MARKS = MARK_POINT | MARK_COMMA };

static unsigned marks_of_file(const Outline *outline)
{
    unsigned marks = 0;
    for (size_t column = 0; column < outline->sheet->width; column++)
        if (outline->counts[column].n_numbers > 2 * outline->counts[column].n_texts)
            marks |= outline->sheet->columns[column].marks;
    return marks;
}

static unsigned mark_of(Cell cell)
{
    return cell_kind(cell) == CELL_DOUBTFUL_POINT   ? MARK_POINT
           : cell_kind(cell) == CELL_DOUBTFUL_COMMA ? MARK_COMMA
                                                    : 0;
}

typedef struct {
    size_t n_doubtful, n_sure;
    double largest_doubtful, largest_sure; /* in size, with a doubtful mark as decimal */
} MarkEvidence;

static MarkEvidence survey_cells(const Cell *cells, size_t count)
{
    MarkEvidence survey = {0};
    for (size_t i = 0; i < count; i++) {
        if (!cell_is_numeric(cells[i]))
            continue;
        const double size = fabs(cell_number(cells[i]));
        const unsigned mark = mark_of(cells[i]);
        ++*(mark ? &survey.n_doubtful : &survey.n_sure);
        double *largest = mark ? &survey.largest_doubtful : &survey.largest_sure;
        *largest = MAX(*largest, size);
    }
    return survey;
}

/* The decimal mark that the column, or else the file, shows; 0 if neither does. */
static unsigned infer_mark(const FieldSource *source, const Cell *cells, unsigned doubtful)
{
    const Sheet *sheet = source->outline->sheet;
    const unsigned own = sheet->columns[source->heading->column].marks;
    const unsigned file = marks_of_file(source->outline);
    const unsigned proved = own ? own : file;
    if (proved == doubtful && proved != BOTH_MARKS)
        return proved;
    const bool points_alone = doubtful == MARK_POINT && !own;
    if (points_alone && sheet->delimiter == ',')
        return proved == MARK_COMMA ? 0 : MARK_POINT;
    const MarkEvidence survey = survey_cells(cells, source->rows->len);
    if (points_alone && !proved && sheet->delimiter != ';') {
        /* A point is decimal unless the file is continental, or the column reads 850, 1.234. */
        const bool hundreds =
            survey.largest_sure >= 100 && survey.largest_sure > survey.largest_doubtful;
        if (!hundreds)
            return MARK_POINT;
    }
    if (proved == 0 || proved == BOTH_MARKS)
        return 0;
    /* The mark would group thousands, unless it is a slip for the other. */
    const bool outlying = survey.n_sure > 0 && survey.n_sure >= survey.n_doubtful &&
                          1000 * survey.largest_doubtful > IMPLAUSIBLE_RATIO * survey.largest_sure;
    return outlying || (doubtful == BOTH_MARKS && survey.largest_sure < 100) ? 0 : proved;
}

char *decimal_mark_settle(const FieldSource *source, Cell *cells, unsigned doubtful)
{
    const char *given = source->options->decimal;
    const unsigned decimal = !given                        ? infer_mark(source, cells, doubtful)
                             : g_str_equal(given, "comma") ? MARK_COMMA
                                                           : MARK_POINT;
    for (size_t i = 0, count = source->rows->len; i < count; i++) {
        const unsigned mark = mark_of(cells[i]);
        if (!mark)
            continue;
        if (!decimal)
            return field_complain(
                source, i, cells[i],
                "is ambiguous: it may be %s or %s; say which with --decimal %s or --decimal %s",
                number_exact(cell_number(cells[i])).text, number_exact(cell_digits(cells[i])).text,
                mark == MARK_POINT ? "point" : "comma", mark == MARK_POINT ? "comma" : "point");
        cells[i] = cell_of_number(mark == decimal ? cell_number(cells[i]) : cell_digits(cells[i]));
    }
    return NULL;
}
