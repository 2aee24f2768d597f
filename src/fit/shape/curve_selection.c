#include "fit/shape/curve_selection.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { SCREEN_KNOTS = 4 };

static const size_t KNOT_COUNTS[] = {1, 2, 3, CURVE_MOST_KNOTS};
static const double STIFFNESSES[] = {1e-5, 2e-3, 0.02, 0.2};
/* No slope is less than a share of the curve's mean, so that no stretch of a scale is level. The
 * closer the model fits, the more that would cost it, and the lower the share. */
static const Range LEAST_SLOPE_SHARES = {0.02, 0.2};
/* Of the standard deviation of the sum. */
static const double LEAST_RISE_SHARE = 0.02;

/* Each array has one for each fold, fitted without it, and then one fitted to all. */
struct TermSelector {
    const AdditiveModel *model;
    const LossExpansion *expansion;
    size_t size, n_folds;
    size_t most_knots;
    double price, least_rise;
    bool *held; /* the place's own slopes, at 0, and any that are at their limits */
    double *parameters[MOST_FOLDS + 1], *factors[MOST_FOLDS + 1];
    double empty_loss; /* cross-validated, with no curve in the place */
};

/* The loss as a function of one curve's slopes, with the rest of the model following them. */
typedef struct {
    Quadratic training[MOST_FOLDS + 1];
    Quadratic test[MOST_FOLDS];
} Reduction;

static void reduction_clear(Reduction *reduction)
{
    for (size_t fold = 0; fold <= MOST_FOLDS; fold++)
        quadratic_clear(&reduction->training[fold]);
    for (size_t fold = 0; fold < MOST_FOLDS; fold++)
        quadratic_clear(&reduction->test[fold]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduction, reduction_clear)

double least_rise_of(const double *sums, size_t count)
{
    return LEAST_RISE_SHARE * sqrt(values_variance(sums, count, NULL));
}

TermSelector *selector_new(const AdditiveModel *model, const LossExpansion *expansion,
                           size_t smooth, double price)
{
    const size_t size = expansion->whole.size, n = expansion->folds->rows.count;
    const size_t first = additive_place(model, smooth);
    const size_t own = smooth < model->n_smooths ? model->smooths[smooth].curve.n_knots : 0;
    g_autoptr(TermSelector) selector = g_new(TermSelector, 1);
    *selector =
        (TermSelector){.model = model,
                       .expansion = expansion,
                       .size = size,
                       .n_folds = expansion->folds->n_folds,
                       .most_knots = MAX(n / ROWS_PER_PARAMETER, size - own + 1) - (size - own),
                       .price = price,
                       .least_rise = least_rise_of(expansion->sums, n),
                       .held = g_new(bool, size)};
    g_autofree double *start = additive_parameters(model), *limits = additive_limits(model);
    for (size_t j = 0; j < size; j++) {
        const bool is_own = j >= first && j < first + own;
        selector->held[j] = is_own || limit_binds(limits[j], start[j]);
        start[j] = is_own ? 0 : start[j];
    }
    for (size_t fold = 0; fold <= selector->n_folds; fold++) {
        g_auto(Quadratic) training = expansion_without(expansion, fold);
        selector->parameters[fold] = g_memdup2(start, size * sizeof *start);
        selector->factors[fold] = g_new(double, size *size);
        if (!quadratic_solve(&training, selector->held, selector->parameters[fold],
                             selector->factors[fold]))
            return NULL;
        if (fold < selector->n_folds)
            selector->empty_loss +=
                quadratic_at(&expansion->of_fold[fold], selector->parameters[fold]);
    }
    return g_steal_pointer(&selector);
}

void selector_free(TermSelector *selector)
{
    if (!selector)
        return;
    for (size_t fold = 0; fold <= selector->n_folds; fold++) {
        g_free(selector->parameters[fold]);
        g_free(selector->factors[fold]);
    }
    g_free(selector->held);
    g_free(selector);
}

/* product += factor × aᵀb, where a and b have `depth` rows, in columns `stride` apart. */
static void add_product(double factor, const double *a, size_t a_width, const double *b,
                        size_t b_width, size_t depth, size_t stride, double *product)
{
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)a_width, (int)b_width, (int)depth,
                factor, a, (int)stride, b, (int)stride, 1, product, (int)a_width);
}

/* Fills each fold's quadratic of the curve alone, and the curvature between it and the model. Their
 * totals follow them. */
static void measure(const TermSelector *selector, const Curve *curve, const double *u,
                    Quadratic *alone, double *between)
{
    const LossExpansion *expansion = selector->expansion;
    const size_t k = curve->n_knots, size = selector->size, n = expansion->folds->rows.count;
    g_autofree double *columns = g_new(double, 2 * k * n);
    double *weighted = columns + k * n;
    curve_columns(curve, u, n, columns);
    for (size_t j = 0; j < k; j++)
        for (size_t i = 0; i < n; i++)
            weighted[j * n + i] = expansion->weights[i] * columns[j * n + i];
    Quadratic *total = &alone[selector->n_folds];
    *total = quadratic_new(k);
    for (size_t fold = 0; fold < selector->n_folds; fold++) {
        const size_t first = expansion->folds->starts[fold];
        const size_t count = expansion->folds->starts[fold + 1] - first;
        double *own = between + fold * size * k;
        alone[fold] = quadratic_new(k);
        add_product(1, columns + first, k, weighted + first, k, count, n, alone[fold].curvature);
        add_product(1, columns + first, k, expansion->targets + first, 1, count, n,
                    alone[fold].score);
        add_product(1, expansion->weighted + first, size, columns + first, k, count, n, own);
        quadratic_add(total, 1, &alone[fold]);
        cblas_daxpy((int)(size * k), 1, own, 1, between + selector->n_folds * size * k, 1);
    }
}

/* Lets the model's parameters follow the curve's: with slopes s they are those of the fold, less
 * `shift` s. Turns the curve's own quadratic on the training rows into that of the whole model. */
static void eliminate(const TermSelector *selector, size_t fold, const double *between,
                      Quadratic *quadratic, double *shift)
{
    const size_t size = selector->size, k = quadratic->size;
    for (size_t j = 0; j < k; j++)
        for (size_t i = 0; i < size; i++)
            shift[j * size + i] = selector->held[i] ? 0 : between[j * size + i];
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', (int)size, (int)k, selector->factors[fold],
                        (int)size, shift, (int)size);
    add_product(-1, between, k, shift, k, size, size, quadratic->curvature);
    add_product(-1, between, k, selector->parameters[fold], 1, size, size, quadratic->score);
}

/* The same for the fold's own rows, whose best parameters those are not. */
static void substitute(const TermSelector *selector, size_t fold, const double *between,
                       const double *shift, Quadratic *quadratic)
{
    const size_t size = selector->size, k = quadratic->size;
    const Quadratic *rest = &selector->expansion->of_fold[fold];
    g_autofree double *left = g_memdup2(between, size * k * sizeof *between);
    add_product(-1, rest->curvature, size, shift, k, size, size, left);
    add_product(-1, left, k, selector->parameters[fold], 1, size, size, quadratic->score);
    add_product(-1, shift, k, rest->score, 1, size, size, quadratic->score);
    add_product(-1, left, k, shift, k, size, size, quadratic->curvature);
    add_product(-1, shift, k, between, k, size, size, quadratic->curvature);
}

/* The most that the curve could save in sample, with no limit and no stiffness. */
static double greatest_gain(const TermSelector *selector, const Curve *curve,
                            const Quadratic *training)
{
    g_auto(Quadratic) quadratic = quadratic_copy(training);
    additive_penalise_curve(selector->model, curve, quadratic.curvature, quadratic.size);
    double slopes[CURVE_MOST_KNOTS] = {0};
    return quadratic_minimise(&quadratic, (double[CURVE_MOST_KNOTS]){0}, slopes)
               ? -quadratic_at(&quadratic, slopes)
               : 0;
}

/* Gives greatest_gain, and leaves out the folds unless that is over `needed`. */
static double reduce(const TermSelector *selector, const Curve *curve, const double *u,
                     double needed, Reduction *reduction)
{
    const size_t n_folds = selector->n_folds, cells = selector->size * curve->n_knots;
    g_autofree double *between = g_new0(double, (n_folds + 3) * cells);
    double *total = between + n_folds * cells, *training = total + cells, *shift = training + cells;
    measure(selector, curve, u, reduction->training, between);
    g_auto(Quadratic) alone = quadratic_copy(&reduction->training[n_folds]);
    eliminate(selector, n_folds, total, &reduction->training[n_folds], shift);
    const double gain = greatest_gain(selector, curve, &reduction->training[n_folds]);
    for (size_t fold = 0; gain > needed && fold < n_folds; fold++) {
        reduction->test[fold] = reduction->training[fold];
        reduction->training[fold] = quadratic_copy(&alone);
        quadratic_add(&reduction->training[fold], -1, &reduction->test[fold]);
        for (size_t i = 0; i < cells; i++)
            training[i] = total[i] - between[fold * cells + i];
        eliminate(selector, fold, training, &reduction->training[fold], shift);
        substitute(selector, fold, between + fold * cells, shift, &reduction->test[fold]);
    }
    return gain;
}

/* Fits the curve's slopes within their limits, and gives the change of the penalised loss. */
static double fit_slopes(const TermSelector *selector, const Quadratic *training, Curve *curve)
{
    g_auto(Quadratic) quadratic = quadratic_copy(training);
    additive_penalise_curve(selector->model, curve, quadratic.curvature, quadratic.size);
    double limits[CURVE_MOST_KNOTS];
    curve_limits(curve, limits);
    return quadratic_minimise(&quadratic, limits, curve->slopes)
               ? quadratic_at(&quadratic, curve->slopes)
               : INFINITY;
}

/* Gives the curve the signs that fit best: all alike or, if it is to `turn`, changing once. */
static bool choose_signs(const TermSelector *selector, const Quadratic *training, int direction,
                         bool turn, Curve *curve)
{
    const size_t k = curve->n_knots;
    curve->least_slope = selector->least_rise / curve->span;
    const Curve start = *curve;
    double lowest = INFINITY;
    for (int sign = -1; sign <= 1; sign += 2)
        for (size_t change = turn ? 1 : k; sign != -direction && change <= k - turn; change++) {
            Curve trial = start;
            for (size_t j = 0; j < k; j++)
                trial.signs[j] = k == 1 ? direction : j < change ? sign : -sign;
            const double loss = fit_slopes(selector, training, &trial);
            if (loss < lowest)
                lowest = loss, *curve = trial;
        }
    const double share =
        CLAMP(sqrt(selector->model->noise) / 2, LEAST_SLOPE_SHARES.min, LEAST_SLOPE_SHARES.max);
    if (k > 1)
        curve->least_slope = fmax(curve->least_slope, share * curve_mean_slope(curve));
    curve->waviness = curve_waviness(curve);
    return lowest < INFINITY;
}

static bool changes_sign(const Curve *curve)
{
    for (size_t k = 1; k < curve->n_knots; k++)
        if (curve->slopes[k] * curve->slopes[0] < 0)
            return true;
    return false;
}

typedef struct {
    Curve curve;
    double score; /* the change of the cross-validated loss, plus the price */
    double bar; /* a curve cannot beat it unless its gain in sample, less its price, is over this */
} Best;

static void cross_validate(const TermSelector *selector, const Reduction *reduction,
                           const Curve *curve, Best *best)
{
    const double price = selector->price * curve_complexity(curve);
    double score = price;
    for (size_t fold = 0; fold < selector->n_folds; fold++) {
        Curve trained = *curve;
        if (fit_slopes(selector, &reduction->training[fold], &trained) == INFINITY)
            return;
        score += quadratic_at(&reduction->test[fold], trained.slopes);
    }
    if (!(score < best->score))
        return;
    const double gain = -quadratic_at(&reduction->training[selector->n_folds], curve->slopes);
    const double luck = selector->price * ((double)curve->n_knots - 0.5);
    *best = (Best){*curve, score, gain - price - luck};
}

static void try_knots(const TermSelector *selector, const Curve *plain, const double *u,
                      int direction, Best *best)
{
    const double needed = selector->price * curve_complexity(plain) + best->bar;
    g_auto(Reduction) reduction = {0};
    if (!(reduce(selector, plain, u, needed, &reduction) > needed))
        return;
    const Quadratic *whole = &reduction.training[selector->n_folds];
    for (size_t s = 0; s < (plain->n_knots > 1 ? G_N_ELEMENTS(STIFFNESSES) : 1); s++) {
        Curve unbound = *plain;
        unbound.stiffness = STIFFNESSES[s];
        fit_slopes(selector, whole, &unbound);
        const bool may_turn = direction == 0 && changes_sign(&unbound);
        for (int turn = 0; turn <= may_turn; turn++) {
            Curve curve = unbound;
            if (choose_signs(selector, whole, direction, turn, &curve))
                cross_validate(selector, &reduction, &curve, best);
        }
    }
}

static double *base_values(const TermSelector *selector, const CurveArgument *argument, Base base)
{
    const Rows rows = selector->expansion->folds->rows;
    double *u = g_new(double, rows.count);
    argument_fill(argument, rows, 0, rows.count, u);
    base_apply(base, u, rows.count);
    return u;
}

double selector_choose(const TermSelector *selector, SmoothTerm *smooth, bool may_go)
{
    Best best = {smooth->curve, INFINITY, -INFINITY};
    if (may_go)
        best = (Best){{0}, selector->price * curve_complexity(&(Curve){0}), -INFINITY};
    /* A power law stays one beyond the rows, where an exponential would run away. */
    const bool keeps_base = selector->model->link.power == POWER_EXP;
    for (Base base = keeps_base ? smooth->argument.usual_base : BASE_PLAIN; base < N_BASES;
         base++) {
        g_autofree double *u = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(KNOT_COUNTS); i++) {
            Curve curve;
            if (KNOT_COUNTS[i] > selector->most_knots ||
                !curve_init(&curve, &smooth->argument, base, KNOT_COUNTS[i]))
                continue;
            u = u ? u : base_values(selector, &smooth->argument, base);
            try_knots(selector, &curve, u, smooth->argument.direction, &best);
        }
    }
    smooth->curve = best.curve;
    return selector->empty_loss + best.score;
}

double selector_screen(const TermSelector *selector, const CurveArgument *argument)
{
    const size_t n_knots = CLAMP(argument->n_different - 1, 1, SCREEN_KNOTS);
    Curve curve;
    if (!curve_init(&curve, argument, BASE_LOG, n_knots) &&
        !curve_init(&curve, argument, BASE_ROOT, n_knots) &&
        !curve_init(&curve, argument, BASE_PLAIN, n_knots))
        return 0;
    g_autofree double *u = base_values(selector, argument, curve.base);
    g_auto(Reduction) reduction = {0};
    return reduce(selector, &curve, u, INFINITY, &reduction);
}
