#include "table/structure/detect_totals.h"

#include "base/number.h"
#include "numeric/sort.h"

#include <math.h>

enum { MOST_KEPT = 5000, DIGITS_PER_MISS = 2, MOST_TIES = 2, OUTER_ROWS = 10 };
/* Too few to tell alone: a repeated test may be the least or the greatest in every column. */
enum { DIGITS_OF_REPEAT = 3 };

typedef enum { SUM, MEAN, MINIMUM, MAXIMUM, SD, RANGE = SD + 6, COUNT, QUANTILE } Measure;
static const double quantiles[] = {0.5, 0.05, 0.1, 0.25, 0.75, 0.9, 0.95};

typedef struct {
    const Cell *cells;
    double count, origin, sum, squares; /* the last two are about the origin */
    double min, max;
    size_t index_of_max;
} ColumnTotals;

struct RowGroup {
    const Outline *outline;
    size_t n_rows, width;
    guint32 rows[MOST_KEPT]; /* the latest, in a ring */
    ColumnTotals columns[];  /* the numeric ones */
};

RowGroup *row_group_new(const Outline *outline)
{
    RowGroup *group = g_malloc(sizeof *group + outline->headings->len * sizeof(ColumnTotals));
    group->outline = outline;
    group->width = 0;
    for (size_t heading = 0; heading < outline->headings->len; heading++)
        if (outline_is_numeric(outline, outline_column(outline, heading)))
            group->columns[group->width++].cells =
                outline->sheet->columns[outline_column(outline, heading)].cells;
    row_group_empty(group);
    return group;
}

void row_group_empty(RowGroup *group)
{
    group->n_rows = 0;
    for (ColumnTotals *of = group->columns; of < group->columns + group->width; of++)
        *of = (ColumnTotals){of->cells, .min = INFINITY, .max = -INFINITY};
}

static double number_at(const ColumnTotals *of, size_t row)
{
    return cell_is_numeric(of->cells[row]) ? cell_number(of->cells[row]) : NAN;
}

void row_group_add(RowGroup *group, size_t index)
{
    const size_t row = outline_row(group->outline, index);
    group->rows[group->n_rows++ % MOST_KEPT] = (guint32)row;
    for (ColumnTotals *of = group->columns; of < group->columns + group->width; of++) {
        const double value = number_at(of, row);
        if (isnan(value))
            continue;
        if (of->count++ == 0)
            of->origin = value;
        of->sum += value - of->origin;
        of->squares += (value - of->origin) * (value - of->origin);
        of->min = MIN(of->min, value);
        if (value >= of->max)
            of->max = value, of->index_of_max = index;
    }
}

static double mean_of(const ColumnTotals *of)
{
    return of->origin + of->sum / of->count;
}

static double variance_of(const ColumnTotals *of, double count)
{
    return (of->squares - of->sum * of->sum / of->count) / count;
}

static double evaluate(const RowGroup *group, const ColumnTotals *of, size_t measure)
{
    const double mean = mean_of(of), n = of->count;
    if (measure < SD)
        return (double[]){n * mean, mean, of->min, of->max}[measure];
    const double sd = sqrt(variance_of(of, n - 1));
    if (measure < QUANTILE)
        return (double[]){sd,        sqrt(variance_of(of, n)), sd * sd,           sd / sqrt(n),
                          sd / mean, 100 * sd / mean,          of->max - of->min, n}[measure - SD];
    if (group->n_rows > MOST_KEPT)
        return NAN;
    g_autofree double *values = g_new(double, group->n_rows);
    size_t count = 0;
    for (size_t i = 0; i < group->n_rows; i++)
        if (!isnan(values[count] = number_at(of, group->rows[i])))
            count++;
    sort_doubles(values, count);
    return sorted_quantile(values, count, quantiles[measure - QUANTILE]);
}

static bool is_shared(const RowGroup *group, const ColumnTotals *of, double value)
{
    size_t count = 0;
    for (size_t i = 0; i < MIN(group->n_rows, MOST_KEPT) && count <= MOST_TIES; i++)
        count += number_at(of, group->rows[i]) == value;
    return count > MOST_TIES;
}

/* NaN unless `value` is the measure to its last digit. Otherwise its telling digits. */
static double match_cell(const RowGroup *group, const ColumnTotals *of, double value,
                         size_t measure, bool labelled)
{
    /* A sum or a mean may have been taken before its terms were rounded. */
    const double slack = measure == SUM ? 0.5 + sqrt(of->count) / 4 : measure == MEAN ? 0.75 : 0.5;
    const double miss = fabs(value - evaluate(group, of, measure)) - 1e-9 * fabs(value);
    const bool is_extreme = measure == MINIMUM || measure == MAXIMUM;
    if (!(miss <= (!labelled && (is_extreme || (value == 0 && measure >= SD)) ? 0 : slack)))
        return NAN;
    const int decimals = value == 0 ? 0 : number_decimals(value);
    if (miss > number_decimal(slack, -MAX(decimals, 0)))
        return NAN;
    /* Data do this too: the next of 1, 2, 4 is about a sum, a design's centre point is midway, and
     * its other points have extremes and medians that many rows share. */
    const bool midway = fabs(2 * value - of->min - of->max) < 1e-9 * (of->max - of->min);
    const bool natural = measure == SUM ? fabs(value) <= 1.5 * fabs(of->max) || value == 2 * of->max
                         : measure == COUNT ? value == of->max + 1
                                            : midway || ((is_extreme || measure >= RANGE) &&
                                                         is_shared(group, of, value));
    if (value == 0 || of->min == of->max || (natural && !labelled))
        return 0;
    const double spread = fmax(sqrt(variance_of(of, of->count)), fabs(value - mean_of(of)));
    /* A count is exact, and the same in every column. */
    const double step = measure == COUNT && !labelled ? 0.05 : number_decimal(0.5, -decimals);
    return fmax(log10(spread / fmax(step, miss)), 0);
}

static double match_row(const RowGroup *group, size_t row, size_t measure, bool labelled)
{
    size_t n_agreeing = 0, n_telling = 0, n_differing = 0;
    double sum = 0;
    for (size_t i = 0; i < group->width && 2 * n_differing < group->width + 1; i++) {
        const ColumnTotals *of = &group->columns[i];
        const double value = number_at(of, row);
        if (isnan(value) || of->count < 2)
            continue;
        double digits = match_cell(group, of, value, measure, labelled);
        /* A row of totals gives the mean of what cannot be added up. */
        if (isnan(digits) && measure == SUM)
            digits = match_cell(group, of, value, MEAN, labelled);
        /* A running number goes on through the summaries. */
        if (isnan(digits) && i == 0 && value > of->max && of->max - of->min == of->count - 1)
            continue;
        if (isnan(digits) && measure > MEAN && measure != SD)
            return 0;
        *(isnan(digits) ? &n_differing : &n_agreeing) += 1;
        n_telling += digits > 0;
        sum += isnan(digits) ? -DIGITS_PER_MISS : digits;
    }
    return n_agreeing > n_differing && n_telling >= (labelled ? 1 : 2) ? sum : 0;
}

/* Whether the row has the numbers of the one that was added `age` rows before the latest. */
static bool repeats(const RowGroup *group, size_t row, size_t age)
{
    const size_t other = group->rows[(group->n_rows - 1 - age) % MOST_KEPT];
    for (const ColumnTotals *of = group->columns; of < group->columns + group->width; of++)
        if (!isnan(number_at(of, row)) && number_at(of, row) != number_at(of, other))
            return false;
    return true;
}

double row_group_match(const RowGroup *group, size_t index, Statistic statistic, bool many)
{
    static const size_t tried[N_STATISTICS][2] = {
        [STATISTIC_SUM] = {SUM, SUM},
        [STATISTIC_MEAN] = {MEAN, MEAN},
        [STATISTIC_MIN] = {MINIMUM, MINIMUM},
        [STATISTIC_MAX] = {MAXIMUM, MAXIMUM},
        [STATISTIC_OTHER] = {SUM, QUANTILE + G_N_ELEMENTS(quantiles) - 1}};
    const size_t row = outline_row(group->outline, index);
    /* With no label, a range, count or median is looked for only at the table's ends. */
    const bool outer = index < OUTER_ROWS || index + OUTER_ROWS >= group->outline->rows->len;
    const size_t last = statistic ? tried[statistic][1]
                        : many    ? MEAN
                        : outer   ? QUANTILE
                                  : RANGE - 1;
    double best = 0;
    for (size_t measure = tried[statistic][0];
         measure <= last && group->n_rows >= (statistic ? 2 : 3); measure++)
        best = fmax(best, match_row(group, row, measure, statistic != STATISTIC_NONE));
    const bool may_repeat = statistic == STATISTIC_NONE || statistic == STATISTIC_OTHER;
    for (size_t age = 0; may_repeat && best > 1 && age < MIN(group->n_rows, MOST_KEPT); age++)
        if (repeats(group, row, age))
            return age == 0 ? 0 : fmin(best, DIGITS_OF_REPEAT);
    return best;
}

bool row_group_belies(const RowGroup *group, size_t index, Statistic statistic)
{
    size_t count = 0, n_fitting = 0;
    for (const ColumnTotals *of = group->columns; of < group->columns + group->width; of++) {
        const double value = number_at(of, outline_row(group->outline, index));
        count += isnan(value) == 0;
        n_fitting += statistic == STATISTIC_SUM   ? fabs(value) > 1.5 * MAX(of->max, -of->min)
                     : statistic == STATISTIC_MIN ? value <= of->min
                                                  : statistic != STATISTIC_MAX || value >= of->max;
    }
    return statistic == STATISTIC_SUM ? n_fitting == 0 : 2 * n_fitting <= count;
}

size_t row_group_find_half(const RowGroup *group)
{
    for (const ColumnTotals *of = group->columns; of < group->columns + group->width; of++)
        if (of->count > 6 && fabs(of->count * mean_of(of) - 2 * of->max) < of->max / 100)
            return of->index_of_max;
    return NO_ROW;
}
