#include "fit/shape/curve_input.h"

#include "numeric/sort.h"

#include <math.h>

/* At each end. */
enum { ROWS_PER_STRAY = 40, MOST_STRAYS = 10 };

static const double NEAR_COPY = 0.98; /* a correlation */

void argument_fill(const CurveArgument *argument, Rows rows, size_t first, size_t count,
                   double *values)
{
    rows_gather(rows, first, count, argument->columns[0], 0, values);
    for (size_t i = 0; argument->is_ratio && i < count; i++)
        values[i] /= argument->columns[1][rows_at(rows, first + i)];
}

static void take_quantiles(const double *sorted, size_t count, double *quantiles)
{
    for (size_t q = 0; q < ARGUMENT_QUANTILES; q++)
        quantiles[q] = sorted_quantile(sorted, count, (double)q / (ARGUMENT_QUANTILES - 1));
}

static void measure(CurveArgument *argument, Rows rows)
{
    g_autofree double *values = g_new(double, rows.count);
    argument_fill(argument, rows, 0, rows.count, values);
    sort_doubles(values, rows.count);
    take_quantiles(values, rows.count, argument->quantiles);
    const size_t outer = MIN(rows.count / ROWS_PER_STRAY, MOST_STRAYS);
    for (size_t i = outer; i < rows.count - outer; i++)
        if (i == outer || values[i] > values[argument->n_different - 1])
            values[argument->n_different++] = values[i];
    take_quantiles(values, argument->n_different, argument->knot_places);
}

/* A transformed outcome, such as 1/y, may fall as the sum rises. */
int feature_direction(const Dataset *data, size_t input)
{
    const Effect effect = data->features[input].effect;
    const int direction = (effect == EFFECT_INCREASING) - (effect == EFFECT_DECREASING);
    const Range seen = data->outcome.variable.range;
    const bool falls = !dataset_has_classes(data) && function_of(data->link.to_sum, seen.max) <
                                                         function_of(data->link.to_sum, seen.min);
    return falls ? -direction : direction;
}

CurveArgument argument_of_feature(const Dataset *data, size_t input, Rows rows)
{
    const Feature *feature = &data->features[input];
    CurveArgument argument = {
        .inputs = {input}, .columns = {feature->values}, .reach = feature->variable.range};
    for (size_t row = data->n_rows; row < data->n_rows + data->n_test_rows; row++)
        argument.reach = range_including(argument.reach, feature->values[row]);
    argument.direction = feature_direction(data, input);

    argument.reach = (Range){fmin(argument.reach.min, feature->stated.min),
                             fmax(argument.reach.max, feature->stated.max)};
    measure(&argument, rows);
    return argument;
}

CurveArgument argument_of_column(const double *column, Rows rows)
{
    CurveArgument argument = {.columns = {column}, .direction = 1, .reach = {-INFINITY, INFINITY}};
    measure(&argument, rows);
    return argument;
}

static Range including_corners(Range range, Range a, Range b)
{
    for (int corner = 0; corner < 4; corner++)
        range = range_including(range, (corner & 1 ? a.max : a.min) / (corner & 2 ? b.max : b.min));
    return range;
}

/* Such a combination would only give its input a second curve, opposed to the first. */
static bool copies_an_input(const CurveArgument *argument, Rows rows)
{
    enum { MOST_LOOKED_AT = 256 };
    const size_t count = MIN(rows.count, MOST_LOOKED_AT);
    double own[MOST_LOOKED_AT], input[MOST_LOOKED_AT], own_mean, mean;
    size_t index[MOST_LOOKED_AT];
    for (size_t i = 0; i < count; i++)
        index[i] = rows_at(rows, i * rows.count / count);
    rows = (Rows){index, count};
    argument_fill(argument, rows, 0, count, own);
    const double own_variance = values_variance(own, count, &own_mean);
    for (size_t side = 0; side < 2; side++) {
        rows_gather(rows, 0, count, argument->columns[side], 0, input);
        const double variance = values_variance(input, count, &mean);
        double covariance = 0;
        for (size_t i = 0; i < count; i++)
            covariance += (own[i] - own_mean) * (input[i] - mean) / (double)count;
        if (fabs(covariance) >= NEAR_COPY * sqrt(own_variance * variance))
            return true;
    }
    return false;
}

bool argument_combine(CurveArgument *argument, const CurveArgument *a, const CurveArgument *b,
                      Rows rows)
{
    const int by_b = -b->direction;
    const bool has_sign = a->reach.min < 0;
    if (b->reach.min <= 0 || a->direction * by_b < 0 || (has_sign && (a->direction || by_b)))
        return false;
    *argument = (CurveArgument){.is_ratio = true,
                                .inputs = {a->inputs[0], b->inputs[0]},
                                .columns = {a->columns[0], b->columns[0]},
                                .direction = a->direction ? a->direction : by_b,
                                .usual_base = MIN(a->usual_base, b->usual_base),
                                .reach = including_corners(RANGE_EMPTY, a->reach, b->reach)};
    if (!isfinite(range_span(argument->reach)) || copies_an_input(argument, rows))
        return false;
    measure(argument, rows);
    return argument->n_different > 1;
}

Expr *argument_expr(const CurveArgument *argument, const Dataset *data)
{
    Expr *first = expr_name(data->features[argument->inputs[0]].variable.name);
    if (!argument->is_ratio)
        return first;
    return expr_binary(EXPR_DIVIDE, first,
                       expr_name(data->features[argument->inputs[1]].variable.name));
}

static Range middle_half(const CurveArgument *argument)
{
    const size_t quarter = ARGUMENT_QUANTILES / 4;
    return (Range){argument->quantiles[quarter], argument->quantiles[3 * quarter]};
}

Range argument_usual_range(const CurveArgument *a, const CurveArgument *b)
{
    const Range by_a = including_corners(RANGE_EMPTY, a->reach, middle_half(b));
    return including_corners(by_a, middle_half(a), b->reach);
}
