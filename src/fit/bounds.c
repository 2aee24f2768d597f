#include "fit/bounds.h"

#include "fit/data/frequency_weights.h"
#include "formula/internal_formulas.h"
#include "numeric/distribution.h"
#include "numeric/sort.h"

#include <math.h>

/* More rows would move a bound's coverage by about a tenth of a point. Fewer show its form. */
enum { MOST_ROWS = 40000, MOST_SEARCHED_ROWS = 5000, PRINTED_DIGITS = 4 };
/* Normal errors are given up if the rows beyond their quantile are too many or too few by this many
 * standard deviations. */
static const double CLEAR_MISS = 1.3;
/* A few series have short tails by chance, however many their rows. */
static const double LEAST_BOLD_DF = 30;
/* Past the rows, a deviation that shrinks is held at this share of the least among them. */
static const double LEAST_DEVIATION = 0.5;
/* A bound that rose any slower than this share of the mean could not be graduated. */
static const double LEAST_RISE = 0.1;

/* On the scale, the bound is the outer of two rising lines. */
typedef struct {
    Affine line, limit;
    bool above;      /* the mean, on the scale */
    double student;  /* Student's quantile for its share, without a sign */
    Function *value; /* the bound, of a prediction */
} Margin;

struct Bounds {
    Link link, scale; /* of the fit, and of the scatter */
    double direction; /* 1 if the scale rises with the outcome, else −1 */
    bool never_negative;
    bool uneven;   /* the tests contradict even, normal errors on the link */
    bool of_means; /* each row is the mean of as many tests as its weight */
    Scatter scatter;
    double fit_variance; /* the mean, of a prediction on the link */
    size_t count;
    Margin margins[];
};

/* A row as one test: a mean of several errs less, by the root of their count. */
static Observation test_of_row(const Bounds *bounds, const Dataset *data, size_t row,
                               double predicted)
{
    const double y = data->y[row];
    if (!bounds->of_means || data->weights[row] == 1)
        return (Observation){y, predicted};
    const double centre = function_of(bounds->link.to_sum, predicted);
    const double error = sqrt(data->weights[row]) * (function_of(bounds->link.to_sum, y) - centre);
    const double value = function_of(bounds->link.of_sum, centre + error);
    return (Observation){isfinite(value) ? value : y, predicted};
}

static Observation *sample_new(const Bounds *bounds, const BoundsRequest *request, size_t count)
{
    Observation *tests = g_new(Observation, count);
    g_auto(OwnRows) places = rows_thinned((Rows){NULL, request->rows.count}, count);
    for (size_t i = 0; i < count; i++)
        tests[i] = test_of_row(bounds, request->data, rows_at(request->rows, places.index[i]),
                               request->predicted[places.index[i]]);
    return tests;
}

static void choose_scale(Bounds *bounds, const BoundsRequest *request, const Observation *tests,
                         size_t count)
{
    const Variable *outcome = &request->data->outcome.variable;
    const double gain = SCATTER_CLEAR_GAIN * request->design_effect;
    bounds->scatter = scatter_fit(tests, count, bounds->scale.to_sum, request->may_be_biased, gain);
    double to_beat = bounds->scatter.score + gain;
    const Power n_tried = request->may_be_biased ? 0 : outcome->range.min > 0 ? N_POWERS : 1;
    for (Power power = 0; power < n_tried; power++) {
        g_auto(Link) scale = link_of_power(power, outcome->name);
        if (expr_equal(scale.left, request->link->left))
            continue;
        const Scatter scatter = scatter_fit(tests, count, scale.to_sum, false, gain);
        if (!(scatter.score > to_beat))
            continue;
        to_beat = scatter.score;
        bounds->scatter = scatter;
        link_clear(&bounds->scale);
        bounds->scale = link_copy(&scale);
    }
    bounds->direction = link_direction(&bounds->scale, outcome->range);
}

/* Of the errors on the fit's own scale. */
static double error_variance(const Observation *tests, size_t count, const Function *to_sum)
{
    double mean = 0, squares = 0;
    for (const Observation *test = tests; test < tests + count; test++) {
        const double error =
            function_of(to_sum, test->observed) - function_of(to_sum, test->predicted);
        mean += error / (double)count;
        squares += error * error / (double)count;
    }
    return squares - mean * mean;
}

/* Student's quantile, unless the tests contradict normal errors there; then their own. Reorders the
 * errors. */
static double error_quantile(double *errors, size_t count, double share, double df)
{
    const double n = (double)count, normal = student_quantile(share, INFINITY);
    size_t n_below = 0;
    for (size_t i = 0; i < count; i++)
        n_below += errors[i] < normal;
    const double student = student_quantile(share, df), excess = (double)n_below - share * n;
    if (fabs(excess) <= CLEAR_MISS * sqrt(n * share * (1 - share)) + 0.5)
        return student;
    /* The kth of n errors has the share k/(n + 1) of new ones below it. */
    const double place = CLAMP(share * (n + 1) - 1, 0, n - 1);
    const double after = sort_select(errors, count, (size_t)ceil(place));
    const double before = sort_select(errors, (size_t)ceil(place) + 1, (size_t)place);
    const double quantile = before + (place - floor(place)) * (after - before);
    const bool may_be_bolder = (share < 0.5) != (excess > 0) && df >= LEAST_BOLD_DF;
    return !may_be_bolder && fabs(student) > fabs(quantile) ? student : quantile;
}

static Margin margin_of(const Scatter *scatter, double quantile)
{
    const Affine mean = scatter->mean, deviation = scatter->deviation;
    const double narrow = deviation.slope > 0 ? scatter->span.min : scatter->span.max;
    const double wide = deviation.slope > 0 ? scatter->span.max : scatter->span.min;
    /* Held at the wide end, a steeper line only moves outward. */
    const double slope = fmax(mean.slope + quantile * deviation.slope, LEAST_RISE * mean.slope);
    const double at_wide = affine_at(mean, wide) + quantile * affine_at(deviation, wide);
    return (Margin){
        .line = {at_wide - slope * wide, slope},
        .limit = {mean.offset + quantile * LEAST_DEVIATION * affine_at(deviation, narrow),
                  mean.slope},
        .above = quantile > 0};
}

/* The share that is to lie below a bound, on the scale. */
static double share_below(const Bounds *bounds, const GArray *shares, size_t index)
{
    const double share = g_array_index(shares, double, index);
    return bounds->direction > 0 ? share : 1 - share;
}

/* Sets the margins that lie on one side of the median. A rarer one never lies within a commoner. */
static void set_margins(Bounds *bounds, const GArray *shares, const Scatter *scatter,
                        const double *quantiles, double df, bool above)
{
    for (size_t k = 0; k < shares->len; k++) {
        const double below = share_below(bounds, shares, k);
        if ((below > 0.5) != above)
            continue;
        double quantile = quantiles[k];
        for (size_t j = 0; j < shares->len; j++)
            if ((share_below(bounds, shares, j) < below) == above)
                quantile = (above ? fmax : fmin)(quantile, quantiles[j]);
        bounds->margins[k] = margin_of(scatter, quantile);
        bounds->margins[k].student = fabs(student_quantile(below, df));
    }
}

/* The tests are on the scale. */
static void fit_margins(Bounds *bounds, const BoundsRequest *request, const Observation *tests,
                        size_t count, const Observation *searched, bool above)
{
    const GArray *shares = request->shares;
    bool any = false;
    for (size_t k = 0; k < shares->len; k++)
        any |= (share_below(bounds, shares, k) > 0.5) == above;
    if (!any)
        return;
    /* The rows of a series share a tail less than they share a bias. */
    const Scatter scatter =
        scatter_for_tail(bounds->scatter, searched, MIN(count, MOST_SEARCHED_ROWS), above,
                         SCATTER_CLEAR_GAIN * sqrt(request->design_effect));
    g_autofree double *errors = scatter_standard_errors(&scatter, tests, count);
    /* Residuals fall short of the true errors by the fit's variance, and a new test's error exceeds
     * them by as much. For least squares this gives t s √(1 + p/n). */
    const double widening =
        sqrt(1 + 2 * request->fit_variance + 2.0 * scatter.n_slopes / (double)count);
    const double df =
        fmax(((double)request->rows.count - request->n_estimates) / request->design_effect, 1);
    g_autofree double *quantiles = g_new(double, shares->len);
    bounds->uneven |= scatter.n_slopes > 0 || bounds->scale.to_sum != bounds->link.to_sum;
    for (size_t k = 0; k < shares->len; k++) {
        const double share = share_below(bounds, shares, k),
                     quantile = error_quantile(errors, count, share, df);
        bounds->uneven |= quantile != student_quantile(share, df);
        quantiles[k] = widening * quantile;
    }
    set_margins(bounds, shares, &scatter, quantiles, df, above);
}

static void put_on_scale(Observation *tests, size_t count, const Function *to_scale)
{
    for (Observation *test = tests; test < tests + count; test++) {
        test->observed = function_of(to_scale, test->observed);
        test->predicted = function_of(to_scale, test->predicted);
    }
}

Function *bounds_outcome(const Link *scale, bool never_negative)
{
    if (!never_negative)
        return function_ref(scale->of_sum);
    const double zero = function_of(scale->to_sum, 0);
    return formula_function(
        "t", "y = of_sum(t); if(is.na(y), if(rise*(t - zero) <= 0, 0, y), max(y, 0))",
        GIVEN({"of_sum", .function = scale->of_sum},
              {"zero", .number = isfinite(zero) ? zero : NAN},
              {"rise", .number = function_of(scale->to_sum, 1) - zero}));
}

static Function *value_new(const Bounds *bounds, const Margin *margin)
{
    g_autoptr(Function) outcome = bounds_outcome(&bounds->scale, bounds->never_negative);
    return formula_function(
        "y",
        "t = scaled(y); outer = side*max(side*(a + b*t), side*(c + d*t)); "
        "if(is.na(t - t), if(y <= 0, least, 0/0), outcome(outer))",
        GIVEN({"scaled", .function = bounds->scale.to_sum}, {"outcome", .function = outcome},
              {"side", .number = margin->above ? 1 : -1},
              {"least", .number = bounds->never_negative ? 0 : NAN},
              {"a", .number = margin->line.offset}, {"b", .number = margin->line.slope},
              {"c", .number = margin->limit.offset}, {"d", .number = margin->limit.slope}));
}

static Bounds *bounds_begin(const Dataset *data, const Link *link, size_t count)
{
    Bounds *bounds = g_malloc0(sizeof(Bounds) + count * sizeof(Margin));
    bounds->count = count, bounds->link = link_copy(link), bounds->scale = link_copy(link);
    bounds->never_negative = data->outcome.variable.range.min >= 0;
    return bounds;
}

static Bounds *bounds_finish(Bounds *bounds)
{
    for (size_t k = 0; k < bounds->count; k++)
        bounds->margins[k].value = value_new(bounds, &bounds->margins[k]);
    return bounds;
}

Bounds *bounds_new(const BoundsRequest *request)
{
    Bounds *bounds = bounds_begin(request->data, request->link, request->shares->len);
    bounds->of_means = dataset_has_whole_weights(request->data);
    const size_t count = MIN(request->rows.count, MOST_ROWS);
    g_autofree Observation *tests = sample_new(bounds, request, count);
    const size_t n_searched = MIN(count, MOST_SEARCHED_ROWS);
    g_autofree Observation *searched = sample_new(bounds, request, n_searched);
    bounds->fit_variance =
        request->fit_variance * error_variance(searched, n_searched, bounds->link.to_sum);
    choose_scale(bounds, request, searched, n_searched);
    put_on_scale(tests, count, bounds->scale.to_sum);
    put_on_scale(searched, n_searched, bounds->scale.to_sum);
    fit_margins(bounds, request, tests, count, searched, false);
    fit_margins(bounds, request, tests, count, searched, true);
    return bounds_finish(bounds);
}

Bounds *bounds_of_scatter(const Dataset *data, const GArray *shares, Scatter scatter,
                          const double *quantiles, double fit_variance, double df)
{
    Bounds *bounds = bounds_begin(data, &data->link, shares->len);
    bounds->uneven = true;
    bounds->direction = 1, bounds->scatter = scatter, bounds->fit_variance = fit_variance;
    set_margins(bounds, shares, &scatter, quantiles, df, false);
    set_margins(bounds, shares, &scatter, quantiles, df, true);
    return bounds_finish(bounds);
}

void bounds_free(Bounds *bounds)
{
    if (!bounds)
        return;
    link_clear(&bounds->link);
    link_clear(&bounds->scale);
    for (size_t k = 0; k < bounds->count; k++)
        function_unref(bounds->margins[k].value);
    g_free(bounds);
}

static double margin_at(const Margin *margin, double t)
{
    return (margin->above ? fmax : fmin)(affine_at(margin->line, t), affine_at(margin->limit, t));
}

bool bounds_are_uneven(const Bounds *bounds)
{
    return bounds->uneven;
}

Function *bounds_function(const Bounds *bounds, size_t index)
{
    return function_ref(bounds->margins[index].value);
}

Function *bounds_inverse(const Bounds *bounds, size_t index)
{
    const Margin *margin = &bounds->margins[index];
    return formula_function(
        "y", "t = scaled(y); unscaled(side*min(side*(t - a)/b, side*(t - c)/d))",
        GIVEN({"scaled", .function = bounds->scale.to_sum},
              {"unscaled", .function = bounds->scale.of_sum},
              {"side", .number = margin->above ? 1 : -1}, {"a", .number = margin->line.offset},
              {"b", .number = margin->line.slope}, {"c", .number = margin->limit.offset},
              {"d", .number = margin->limit.slope}));
}

/* With even, normal errors, this is the one-sided prediction limit t s √(1 + h). */
Function *bounds_for_leverage(const Bounds *bounds, size_t index)
{
    const Margin *margin = &bounds->margins[index];
    g_autoptr(Function) outcome = bounds_outcome(&bounds->link, bounds->never_negative);
    return formula_function(
        "y leverage",
        "usual = bound(y); mean = to_sum(unscaled(a + b*scaled(y))); reach = to_sum(usual) - mean; "
        "more = student*sqrt(variance*max(leverage - 1, 0)); "
        "wider = outcome(mean + if(reach < 0, -1, 1)*hypot(reach, more)); "
        "if(is.na(reach - reach) or (usual == 0 and floored), usual, wider)",
        GIVEN({"bound", .function = margin->value}, {"outcome", .function = outcome},
              {"to_sum", .function = bounds->link.to_sum},
              {"scaled", .function = bounds->scale.to_sum},
              {"unscaled", .function = bounds->scale.of_sum},
              {"a", .number = bounds->scatter.mean.offset},
              {"b", .number = bounds->scatter.mean.slope}, {"student", .number = margin->student},
              {"variance", .number = bounds->fit_variance},
              {"floored", .number = bounds->never_negative}));
}

/* Enough digits for a margin that is small beside the result. */
static Expr *line_expr(const Bounds *bounds, Affine line)
{
    const Range span = bounds->scatter.span;
    const double size = fmax(fabs(span.min), fabs(span.max));
    const double margin = affine_at(bounds->scatter.deviation, range_at(span, 0.5));
    const int more =
        line.slope != 1 && margin > 0 ? CLAMP(number_exponent(size / margin) - 1, 0, 8) : 0;
    const double slope = number_round(line.slope, PRINTED_DIGITS + more);
    Expr *scaled = expr_ref(bounds->scale.left);
    return expr_add_multiple(slope == 1 ? scaled
                                        : expr_binary(EXPR_MULTIPLY, expr_number(slope), scaled),
                             number_round(line.offset, PRINTED_DIGITS + more), NULL);
}

static Expr *extreme_expr(bool greater, Expr *a, Expr *b)
{
    return expr_new(EXPR_CALL, greater ? "max" : "min", (Expr *[]){a, b}, 2);
}

Expr *bounds_equation(const Bounds *bounds, size_t index, const char *outcome, const char *name,
                      Range range)
{
    const Margin *margin = &bounds->margins[index];
    bool limited = false, floored = false;
    for (int end = 0; end < 2; end++) {
        const double t = function_of(bounds->scale.to_sum, range_at(range, end));
        limited |= isfinite(t) && margin_at(margin, t) != affine_at(margin->line, t);
        floored |= isfinite(t) && bounds->never_negative &&
                   function_of(margin->value, range_at(range, end)) == 0;
    }
    Expr *right = line_expr(bounds, margin->line);
    if (limited)
        right = extreme_expr(margin->above, right, line_expr(bounds, margin->limit));
    if (floored)
        right = extreme_expr(bounds->direction > 0, right,
                             expr_number(number_round(function_of(bounds->scale.to_sum, 0), 6)));
    g_autoptr(Expr) bound = expr_name(name);
    return expr_binary(EXPR_EQUATION, expr_substitute(bounds->scale.left, outcome, bound), right);
}

double bounds_coverage(const Bounds *bounds, const Dataset *data, Rows rows,
                       const double *predicted)
{
    double above = 0;
    for (size_t i = 0; i < rows.count; i++)
        above += test_of_row(bounds, data, rows_at(rows, i), predicted[i]).observed >=
                 function_of(bounds->margins[0].value, predicted[i]);
    return above / (double)rows.count;
}
