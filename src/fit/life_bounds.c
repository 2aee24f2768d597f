#include "fit/life_bounds.h"

#include "formula/internal_formulas.h"
#include "numeric/distribution.h"

#include <cblas.h>
#include <math.h>

/* Where the margin would change faster than this share of the sum, it is held at its greatest. */
static const double STEEPEST_MARGIN = 0.8;

/* A bound lies at σ × (shift + pull × pivot + reach × √(1 + leverage/variance)) from the sum.
 *
 * `pivot` is the standardised error whose quantile is estimated independently of σ, and `leverage`
 * is the variance of that estimate over σ². Doubt about σ stretches the distance from the pivot. */
typedef struct {
    double shift, pull, reach;
} Stretch;

static const double *log_sigma_row(const Regression *regression)
{
    return regression->root + regression->count - 1;
}

double log_sigma_variance(const Regression *regression)
{
    const int count = (int)regression->count;
    return cblas_ddot(count, log_sigma_row(regression), count, log_sigma_row(regression), count);
}

double life_effective_count(const Regression *regression)
{
    const double count = 1 / (2 * log_sigma_variance(regression));
    if (!regression->independent_root)
        return count;
    /* A few series show how much the sum varies better than how much σ does. */
    const Regression by_rows = regression_by_rows(regression);
    const double effect = regression_mean_variance(regression) / regression_mean_variance(&by_rows);
    return fmin(count, 1 / (2 * log_sigma_variance(&by_rows) * effect));
}

static Stretch stretch_of(const Regression *regression, double share)
{
    const ErrorLaw *law = regression->estimator->law;
    const double n = life_effective_count(regression);
    const double df = MAX(n - (double)regression->count + 1, 1);
    const double tail = MIN(MIN(share, 1 - share), 0.499);
    const double stretch =
        student_quantile(tail, df) / student_quantile(tail, INFINITY) * sqrt(MAX(n / df, 1));
    return (Stretch){stretch * law->mean, 1 - stretch,
                     stretch * (law->quantile(share) - law->mean)};
}

/* Overwrites `row` with its errors, in σ and in the frame of the root, but for those that it shares
 * with σ. Gives its pivot. */
static double split_errors(const Regression *regression, double *row)
{
    const int count = (int)regression->count;
    g_autofree double *plain = g_memdup2(row, regression->count * sizeof *row);
    cblas_dgemv(CblasColMajor, CblasTrans, count, count, 1 / regression->sigma, regression->root,
                count, plain, 1, 0, row, 1);
    const double pivot = -cblas_ddot(count, row, 1, log_sigma_row(regression), count) /
                         log_sigma_variance(regression);
    cblas_daxpy(count, pivot, log_sigma_row(regression), count, row, 1);
    return pivot;
}

Function *life_margin_new(const Regression *regression, double share)
{
    const Stretch by = stretch_of(regression, share);
    return formula_function(
        "variance covariance",
        "pivot = -covariance/(sigma*doubt); leverage = variance/sigma^2 - pivot^2*doubt; "
        "sigma*(shift + pull*pivot + reach*sqrt(1 + leverage/spread))",
        GIVEN({"sigma", .number = regression->sigma},
              {"doubt", .number = log_sigma_variance(regression)}, {"shift", .number = by.shift},
              {"pull", .number = by.pull}, {"reach", .number = by.reach},
              {"spread", .number = regression->estimator->law->variance}));
}

/* Of the rows, by their weights. */
typedef struct {
    double mean_sum, sum_variance;
    Range sums;
    double mean_leverage;
} RowTrend;

/* Fills in the mean of their regressors, and the slope of those on their sums. */
static RowTrend trend_of_rows(const Regression *regression, double *mean, double *trend)
{
    const Design *design = regression->design;
    const size_t count = regression->count;
    g_auto(OwnRows) rows = rows_sample(design->data);
    g_autofree double *sums = g_new(double, rows.count), *x = design_columns(design, rows);
    regression_sums(regression, rows, 0, rows.count, sums);
    const double total = rows_weight(design->data, rows);
    RowTrend found = {.sums = RANGE_EMPTY};
    for (size_t i = 0; i < rows.count; i++) {
        found.mean_sum += dataset_weight(design->data, rows.index[i]) * sums[i] / total;
        found.sums = range_including(found.sums, sums[i]);
    }
    g_autofree double *row = g_new(double, count);
    for (size_t i = 0; i < rows.count; i++) {
        const double share = dataset_weight(design->data, rows.index[i]) / total;
        const double off = sums[i] - found.mean_sum;
        row[0] = 1, row[count - 1] = 0;
        cblas_dcopy((int)design->n_regressors, x + i, (int)rows.count, row + 1, 1);
        cblas_daxpy((int)count, share, row, 1, mean, 1);
        cblas_daxpy((int)count, share * off, row, 1, trend, 1);
        found.sum_variance += share * off * off;
        split_errors(regression, row);
        found.mean_leverage += share * cblas_ddot((int)count, row, 1, row, 1);
    }
    cblas_dscal((int)count, found.sum_variance > 0 ? 1 / found.sum_variance : 0, trend, 1);
    return found;
}

/* The leverage at a sum is that of the trend, which is a parabola, and the mean of the rest. */
LifeBound life_bound_new(const Regression *regression, double share)
{
    const int count = (int)regression->count;
    g_autofree double *mean = g_new0(double, regression->count);
    g_autofree double *trend = g_new0(double, regression->count);
    const RowTrend rows = trend_of_rows(regression, mean, trend);
    const double mean_pivot = split_errors(regression, mean),
                 pivot_trend = split_errors(regression, trend);
    const double curvature = MAX(cblas_ddot(count, trend, 1, trend, 1), G_MINDOUBLE);
    const double off = -cblas_ddot(count, mean, 1, trend, 1) / curvature;
    const double least = regression->estimator->law->variance + rows.mean_leverage -
                         curvature * (rows.sum_variance + off * off);
    const Stretch by = stretch_of(regression, share);
    const double sigma = regression->sigma;
    const LifeBound bound = {
        .constant = sigma * (by.shift + by.pull * (mean_pivot - pivot_trend * rows.mean_sum)),
        .slope = 1 + sigma * by.pull * pivot_trend,
        .margin = sigma * by.reach * sqrt(least / regression->estimator->law->variance),
        .centre = rows.mean_sum + off,
        .width = sqrt(least / curvature),
        .bare_margin = sigma * by.reach,
        .mean_excess = rows.mean_leverage / regression->estimator->law->variance};
    if (fabs(bound.margin) / bound.width < STEEPEST_MARGIN * bound.slope)
        return bound;
    g_autoptr(Function) of_sum = life_bound_of_sum(&bound);
    const Range margins = range_between(function_of(of_sum, rows.sums.min) - rows.sums.min,
                                        function_of(of_sum, rows.sums.max) - rows.sums.max);
    return (LifeBound){share < 0.5 ? margins.min : margins.max, 1, .width = INFINITY,
                       .bare_margin = bound.bare_margin, .mean_excess = bound.mean_excess};
}

static Function *bound_formula(const LifeBound *bound, const char *args, const char *lines)
{
    return formula_function(
        args, lines,
        GIVEN({"constant", .number = bound->constant}, {"slope", .number = bound->slope},
              {"margin", .number = bound->margin}, {"centre", .number = bound->centre},
              {"width", .number = bound->width}, {"bare", .number = bound->bare_margin},
              {"excess", .number = bound->mean_excess}));
}

#define BOUND_OF_SUM "own = margin*sqrt(1 + ((s - centre)/width)^2); constant + slope*s + own"

Function *life_bound_of_sum(const LifeBound *bound)
{
    return bound_formula(bound, "s", BOUND_OF_SUM);
}

Function *life_bound_for_leverage(const LifeBound *bound)
{
    return bound_formula(
        bound, "s leverage",
        BOUND_OF_SUM
        " + bare*max(sqrt(1 + leverage*excess) - if(margin == 0, sqrt(1 + excess), own/bare), 0)");
}

Function *life_bound_to_sum(const LifeBound *bound)
{
    return bound_formula(
        bound, "value",
        "y = value - constant - slope*centre; edge = margin/width; room = slope^2 - edge^2; "
        "centre + (slope*y - sign(margin)*sqrt((edge*y)^2 + margin^2*room))/room");
}

/* To within `slack`. Takes over `left`, and `factor`, which may be NULL. */
static Expr *plus_rounded(Expr *left, double number, double slack, Expr *factor)
{
    return expr_add_multiple(left, number_round_places(number, -number_exponent(slack)), factor);
}

Expr *life_bound_expr(const LifeBound *bound)
{
    enum { DIGITS = 4 };
    if (bound->margin == 0)
        return plus_rounded(expr_name(LINK_SUM), bound->constant, 1e-3 * fabs(bound->constant),
                            NULL);
    /* The constant makes up for the rounding of the slope. */
    const double slope = number_round(bound->slope, DIGITS), slack = 1e-3 * fabs(bound->margin);
    Expr *line = slope == 1 ? expr_name(LINK_SUM)
                            : expr_binary(EXPR_MULTIPLY, expr_number(slope), expr_name(LINK_SUM));
    line =
        plus_rounded(line, bound->constant + (bound->slope - slope) * bound->centre, slack, NULL);
    Expr *off =
        expr_binary(EXPR_DIVIDE, plus_rounded(expr_name(LINK_SUM), -bound->centre, slack, NULL),
                    expr_number(number_round(bound->width, DIGITS)));
    Expr *squares =
        expr_binary(EXPR_ADD, expr_number(1), expr_binary(EXPR_POWER, off, expr_number(2)));
    return plus_rounded(line, bound->margin, slack, expr_call("sqrt", squares));
}
