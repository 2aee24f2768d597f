/* Columns that were worked out from the outcome, or it from them. Such a column keeps the order of
 * the outcome in every row, but so does an input that outweighs all the others. */
#include "fit/data/predictor_screening.h"

#include "numeric/arithmetic.h"
#include "numeric/sort.h"

/* Among fewer rows, or fewer different values, a strong input may keep the order by chance. */
enum { LEAST_ROWS = 20, LEAST_VALUES = 50, LEAST_APART = 3 };

/* Between classes that were cut, the gap is one of the usual spacings; an input's own effect leaves
 * a wider one. */
static const double WIDEST_GAP = 6;
/* Correlations: among few rows, and among enough to allow for coarse rounding. */
static const double SAME_SCALE = 0.9999, SAME_SCALE_ROUNDED = 0.999;

/* A value of one column, and the range of another over the rows that have it. */
typedef struct {
    double value;
    Range other;
    size_t count;
} ValueGroup;

static int lower_range_first(const void *a, const void *b)
{
    return sort_order(range_at(((const ValueGroup *)a)->other, 0.5),
                      range_at(((const ValueGroup *)b)->other, 0.5));
}

static ValueGroup *group_at(const GArray *groups, size_t index)
{
    return &g_array_index(groups, ValueGroup, index);
}

/* In order of value. */
static GArray *groups_of(const Column *column, const Column *other, Rows rows, size_t *n_rows)
{
    g_autofree double *values = g_new(double, rows.count), *others = g_new(double, rows.count);
    size_t n = 0;
    for (size_t i = 0; i < rows.count; i++) {
        values[n] = column->values[rows_at(rows, i)], others[n] = other->values[rows_at(rows, i)];
        n += isnan(values[n] + others[n]) == 0;
    }
    *n_rows = n;
    g_autofree guint32 *places = sort_places(values, n);
    GArray *groups = g_array_sized_new(FALSE, FALSE, sizeof(ValueGroup), (guint)n);
    for (size_t i = 0; i < n;) {
        ValueGroup group = {values[places[i]], RANGE_EMPTY, 0};
        for (; i < n && values[places[i]] == group.value; i++, group.count++)
            group.other = range_including(group.other, others[places[i]]);
        g_array_append_val(groups, group);
    }
    return groups;
}

/* The mean gap between the ranges of successive groups, rising or falling; NaN if any overlap. They
 * may touch if the other column is `rounded`. */
static double mean_gap(const GArray *groups, bool rounded)
{
    const ValueGroup *first = group_at(groups, 0), *last = group_at(groups, groups->len - 1);
    const bool rising = lower_range_first(first, last) < 0;
    double sum = 0;
    for (const ValueGroup *group = first; group < last; group++) {
        const double gap = group[rising].other.min - group[!rising].other.max;
        if (gap < 0 || (gap == 0 && !rounded))
            return NAN;
        sum += gap;
    }
    return sum / (groups->len - 1);
}

/* Whether `classes` were cut from `source` or, if that has levels, merged from them. */
static bool is_cut_from(const Column *classes, const Column *source, Rows rows)
{
    size_t n_rows, largest = 0;
    g_autoptr(GArray) groups = groups_of(classes, source, rows, &n_rows);
    g_autoptr(GArray) values = groups_of(source, classes, rows, &n_rows);
    for (size_t i = 0; i < groups->len; i++)
        largest = MAX(largest, group_at(groups, i)->count);
    if (n_rows - largest < LEAST_APART || groups->len > n_rows / (n_rows < LEAST_VALUES ? 4 : 2) ||
        (n_rows < LEAST_ROWS && values->len > groups->len))
        return false;
    if (column_is_text(source)) {
        for (size_t i = 0; i < values->len; i++)
            if (range_span(group_at(values, i)->other) > 0)
                return false;
        return true;
    }
    /* Names, and the codes of a few classes, may be in any order. */
    if (column_is_text(classes) || groups->len <= 4)
        g_array_sort(groups, lower_range_first);
    const double span = group_at(values, values->len - 1)->value - group_at(values, 0)->value;
    return mean_gap(groups, values->len > LEAST_ROWS) <= WIDEST_GAP * span / (values->len - 1);
}

static double correlation(const GArray *groups, bool log_value, bool log_other)
{
    double mean[2] = {0}, squares[2] = {0}, product = 0;
    for (size_t i = 0; i < groups->len; i++) {
        const double value = group_at(groups, i)->value;
        const double other = range_at(group_at(groups, i)->other, 0.5);
        const double a = (log_value ? log(value) : value) - mean[0];
        const double b = (log_other ? log(other) : other) - mean[1];
        const double share = 1 / (double)(i + 1);
        mean[0] += share * a, mean[1] += share * b;
        squares[0] += (1 - share) * a * a, squares[1] += (1 - share) * b * b;
        product += (1 - share) * a * b;
    }
    return fabs(product) / sqrt(squares[0] * squares[1]);
}

bool column_mentions(const Column *column, const Column *other)
{
    g_autofree char *escaped = g_regex_escape_string(other->name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<!\\p{L})(ln|log|sqrt)?%s(?!\\p{L})", escaped);
    return g_regex_match_simple(pattern, column->header, G_REGEX_CASELESS, 0);
}

bool column_is_ratio_of(const Column *column, const Column *outcome)
{
    g_autofree char *escaped = g_regex_escape_string(outcome->name, -1);
    /* In w/c the w is water, whatever the outcome is called. */
    g_autofree char *pattern =
        g_strdup_printf("^(?!(?i:w ?/ ?[cb]))([^/]*\\PL)?%s([^\\pL\\d_/][^/]*)?/|"
                        "(?i)(test|exp|obs|meas)[^/]*/.*(pred|calc|theo)|(pred|calc|theo)[^/]*/"
                        ".*(test|exp|obs|meas)",
                        escaped);
    return !column_is_text(column) && g_regex_match_simple(pattern, column->name, 0, 0);
}

Resemblance column_resemblance(const Column *column, const Column *outcome, Rows rows)
{
    size_t n_rows;
    g_autoptr(GArray) groups = groups_of(column, outcome, rows, &n_rows);
    g_autoptr(GArray) values = groups_of(outcome, column, rows, &n_rows);
    const bool named = column_mentions(column, outcome) || column_mentions(outcome, column) ||
                       g_regex_match_simple("(?i)(?<!\\pL)rank", column->name, 0, 0);
    if (is_cut_from(column, outcome, rows))
        return named || column_is_text(outcome) || groups->len == values->len ? COPY_SURE
                                                                              : COPY_POSSIBLE;
    if (column_is_text(column) || column_is_text(outcome) || MIN(groups->len, values->len) < 5 ||
        isnan(mean_gap(groups, true)))
        return COPY_NOT;
    bool same = false;
    for (unsigned logs = 0; logs < 4; logs++)
        same |= correlation(groups, logs & 1U, logs & 2U) >
                (n_rows < LEAST_ROWS ? SAME_SCALE : SAME_SCALE_ROUNDED);
    return named ? COPY_SURE : same ? COPY_POSSIBLE : COPY_NOT;
}

bool column_gives_outcome(const Column *column, const Column *outcome, Rows rows)
{
    return is_cut_from(outcome, column, rows);
}

bool column_separates(const Column *column, const Column *outcome, Rows rows)
{
    const double first = outcome->values[rows_at(rows, 0)];
    double second = NAN;
    Range of[2] = {RANGE_EMPTY, RANGE_EMPTY};
    g_autofree unsigned *classes = g_new0(unsigned, column->n_levels); /* a bit for each */
    for (size_t i = 0; i < rows.count; i++) {
        const double y = outcome->values[rows_at(rows, i)], x = column->values[rows_at(rows, i)];
        second = isnan(second) && y != first ? y : second;
        if (y != first && y != second)
            return false;
        of[y != first] = range_including(of[y != first], x);
        if (column_is_text(column))
            classes[(size_t)x] |= 1U << (y != first);
    }
    bool apart = !column_is_text(column) && (of[0].max <= of[1].min || of[1].max <= of[0].min);
    for (size_t level = 0; level < column->n_levels; level++)
        apart |= classes[level] == 1 || classes[level] == 2;
    return apart && !isnan(second);
}
