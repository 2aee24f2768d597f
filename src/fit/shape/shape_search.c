#include "fit/shape/shape_search.h"

#include "fit/data/row_clusters.h"
#include "fit/shape/derived_inputs.h"
#include "fit/shape/variance_function.h"

#include <math.h>
#include <string.h>

enum { MOST_DERIVED = 2, MOST_BENDINGS = 4, MOST_CURVED = 20, LEAST_ROWS = 15 };

/* With few rows, weighing them by their precision steadies the fit. With many, it would only draw
 * the fit away from the least squared error. */
enum { MOST_WEIGHED_ROWS = 2000 };

static const double TOLERANCE = 1e-4;

/* What a change must save: so many times the loss of one row, which chance alone would not, and a
 * share of the whole loss, which makes it worth a reader's trouble. */
typedef struct {
    double rows, share;
} Hurdle;

static const Hurdle OF_COMPLEXITY = {2.5, 0.001}, OF_DERIVING = {4, 0.015}, OF_ANY_CHANGE = {2, 0};
/* Where the rows are only this many times the parameters, the choice among candidates finds twice
 * as much by chance. A hurdle doubles sooner, at the square of it. */
static const double CROWDING = 3;
/* Of a price, what must be saved even without the fold that saves most. */
static const double SPREAD_SHARE = 0.3;
/* An error below this share of the outcome's standard deviation cannot be seen on paper. */
static const double UNSEEN = 1e-3;

typedef struct {
    const Folds *folds;
    Range outcomes; /* of all the problem's rows */
    double unseen_loss;

    AdditiveModel *model;
    LossExpansion *expansion;
    double loss, losses[MOST_FOLDS]; /* cross-validated: in all, and of each fold */
    double row_loss;
    double design_effect; /* how many rows count as one, for erring together in a series */
} ShapeSearch;

static void search_clear(ShapeSearch *search)
{
    additive_free(search->model);
    expansion_free(search->expansion);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShapeSearch, search_clear)

/* The best of several useless `candidates` saves about twice their logarithm in rows. Any change
 * saves more by chance where the rows are few for the parameters. */
static double price_of(const ShapeSearch *search, Hurdle hurdle, size_t candidates)
{
    const Quadratic *whole = &search->expansion->whole;
    const double n = problem_has_classes(search->model->problem)
                         ? whole->curvature[0]
                         : (double)search->folds->rows.count;
    const double crowding = CROWDING * (double)whole->size * search->design_effect / n;
    const double rows =
        hurdle.rows * (1 + CROWDING * crowding) + 2 * log((double)candidates) * (1 + crowding);
    return fmax(fmax(rows * search->row_loss, hurdle.share * search->loss), search->unseen_loss);
}

/* What one more parameter saves by chance. Where the link is steep, rows have more say, and their
 * errors are often larger too. */
static void measure_row_loss(ShapeSearch *search)
{
    const LossExpansion *expansion = search->expansion;
    const AdditiveModel *model = search->model;
    const Rows rows = search->folds->rows;
    g_autofree double *scores = g_new(double, rows.count);
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        scores[i] =
            expansion->targets[i] - expansion->weights[i] * (expansion->sums[i] - model->origin);
        squares += scores[i] * scores[i];
    }
    search->row_loss = search->design_effect =
        series_design_effect(&model->problem->design->data->series, rows, scores);
    if (problem_has_classes(model->problem))
        return;
    const double n = (double)rows.count, mean_weight = expansion->whole.curvature[0] / n;
    const double unevenness = expansion->loss > 0 ? squares / mean_weight / expansion->loss : 1;
    search->row_loss *= search->loss / n * fmax(unevenness, 1);
}

/* A saving that lies in one fold may be that of one stray row. */
static bool pays(const ShapeSearch *search, const double *losses, double price)
{
    double saved = 0, most = -INFINITY;
    for (size_t fold = 0; fold < search->folds->n_folds; fold++) {
        saved += search->losses[fold] - losses[fold];
        most = fmax(most, search->losses[fold] - losses[fold]);
    }
    return saved > price && (price <= 0 || saved - most > SPREAD_SHARE * price);
}

/* Takes over `trial`, fits it from `sums`, and makes it the model if it saves the price of its
 * complexity and `extra_cost` besides. */
static bool consider(ShapeSearch *search, AdditiveModel *trial, const double *sums,
                     double extra_cost)
{
    g_autoptr(AdditiveModel) model = trial;
    g_autoptr(LossExpansion) expansion = additive_fit(model, search->folds, sums, TOLERANCE);
    if (!expansion)
        return false;
    double losses[MOST_FOLDS] = {0};
    const double loss = expansion_cross_validate(expansion, model, losses);
    if (search->model) {
        const double added = additive_complexity(model) - additive_complexity(search->model);
        if (!isfinite(loss) ||
            !pays(search, losses, added * price_of(search, OF_COMPLEXITY, 1) + extra_cost))
            return false;
    }
    search_clear(search);
    search->model = g_steal_pointer(&model);
    search->expansion = g_steal_pointer(&expansion);
    search->loss = loss;
    memcpy(search->losses, losses, sizeof losses);
    measure_row_loss(search);
    return true;
}

static bool consider_smooth(ShapeSearch *search, size_t index, const SmoothTerm *smooth,
                            double extra_cost)
{
    AdditiveModel *trial = additive_copy(search->model);
    additive_set_smooth(trial, index, smooth);
    return consider(search, trial, search->expansion->sums, extra_cost);
}

static TermSelector *selector_for(const ShapeSearch *search, size_t smooth)
{
    return selector_new(search->model, search->expansion, smooth,
                        price_of(search, OF_COMPLEXITY, 1));
}

/* An input needs no scale of its own if a derived one carries it. */
static bool is_carried(const AdditiveModel *model, const CurveArgument *argument)
{
    for (size_t i = 0; !argument->is_ratio && i < model->n_smooths; i++)
        if (model->smooths[i].argument.is_ratio &&
            argument_uses(&model->smooths[i].argument, argument->inputs[0]))
            return true;
    return false;
}

static bool choose_curve(ShapeSearch *search, size_t index)
{
    g_autoptr(TermSelector) selector = selector_for(search, index);
    if (!selector)
        return false;
    SmoothTerm smooth = search->model->smooths[index];
    selector_choose(selector, &smooth, is_carried(search->model, &smooth.argument));
    return !curve_is_like(&smooth.curve, &search->model->smooths[index].curve) &&
           consider_smooth(search, index, &smooth, 0);
}

/* Of many inputs, those that a quick look finds worth a curve. NULL if all are to be tried. */
static bool *screen_curves(const ShapeSearch *search)
{
    const AdditiveModel *model = search->model;
    g_autoptr(TermSelector) selector =
        model->n_smooths > MOST_CURVED ? selector_for(search, model->n_smooths) : NULL;
    if (!selector)
        return NULL;
    g_autofree double *gains = g_new(double, model->n_smooths);
    for (size_t i = 0; i < model->n_smooths; i++)
        gains[i] = selector_screen(selector, &model->smooths[i].argument);
    g_autofree guint32 *order = rank_falling(gains, model->n_smooths);
    bool *wanted = g_new0(bool, model->n_smooths);
    for (size_t i = 0; i < MOST_CURVED; i++)
        wanted[order[i]] = gains[order[i]] > price_of(search, OF_COMPLEXITY, 1);
    return wanted;
}

/* Large effects go first, or a small one would be bent to stand in for them. */
static bool choose_curves(ShapeSearch *search)
{
    g_autofree guint32 *order = additive_rank_smooths(search->model);
    g_autofree bool *wanted = screen_curves(search);
    bool changed = false;
    for (size_t i = 0; i < search->model->n_smooths; i++)
        if (!wanted || wanted[order[i]])
            changed |= choose_curve(search, order[i]);
    return changed;
}

static bool derive_input(ShapeSearch *search)
{
    const size_t index = search->model->n_smooths;
    const Rows rows = search->folds->rows;
    g_autoptr(GArray) arguments = derived_list(search->model, rows);
    g_autoptr(TermSelector) selector = selector_for(search, index);
    if (!selector || arguments->len == 0)
        return false;
    /* Each may also be turned over. */
    const double extra_cost = price_of(search, OF_DERIVING, 2 * (size_t)arguments->len);
    SmoothTerm smooth;
    return derived_choose(search->model, selector, arguments, rows, extra_cost, &smooth) &&
           consider_smooth(search, index, &smooth, extra_cost);
}

/* `link` of each row's sum. Free it with g_free. */
static double *values_under(const ShapeSearch *search, const AdditiveLink *link)
{
    double *values = g_new(double, search->folds->rows.count);
    for (size_t i = 0; i < search->folds->rows.count; i++) {
        double slope;
        values[i] = additive_link_value(link, search->expansion->sums[i], &slope);
    }
    return values;
}

/* The sums that would give the predictions under a bare power. Free them with g_free. */
static double *sums_under(const ShapeSearch *search, Power power)
{
    double *sums = values_under(search, &search->model->link);
    for (size_t i = 0; power != POWER_NONE && i < search->folds->rows.count; i++)
        sums[i] = power_undo(power, fmax(sums[i], range_at(search->outcomes, 0.01)));
    return sums;
}

/* Offers `search` a trial with no bend, setting out from the predictions of `from`. */
static bool consider_unbent(const ShapeSearch *from, AdditiveModel *trial, double extra_cost,
                            ShapeSearch *search)
{
    g_autofree double *sums = sums_under(from, trial->link.power);
    return consider(search, trial, sums, extra_cost);
}

/* The model of `from` under a bare power, with its curves scaled to suit. */
static AdditiveModel *under_power(const ShapeSearch *from, Power power)
{
    AdditiveModel *trial = additive_copy(from->model);
    const size_t n = from->folds->rows.count;
    g_autofree double *sums = sums_under(from, power);
    trial->link = (AdditiveLink){.power = power};
    const double scale = least_rise_of(sums, n) / least_rise_of(from->expansion->sums, n);
    for (size_t i = 0; i < trial->n_smooths; i++)
        curve_scale(&trial->smooths[i].curve, scale);
    return trial;
}

static void consider_power(const ShapeSearch *from, Power power, ShapeSearch *search)
{
    consider_unbent(from, under_power(from, power), 0, search);
}

/* The logarithm of the outcome and of every input; an input that reaches 0 has its root. */
static void consider_power_law(ShapeSearch *search)
{
    const bool open = additive_link_is_open(search->model);
    if (open && search->outcomes.min <= 0)
        return;
    AdditiveModel *trial = under_power(search, open ? POWER_EXP : POWER_NONE);
    trial->usual_power = trial->link.power;
    for (size_t i = 0; i < trial->n_smooths; i++) {
        SmoothTerm *smooth = &trial->smooths[i];
        const double least_rise = smooth->curve.least_slope * smooth->curve.span;
        Base *base = &smooth->argument.usual_base;
        for (*base = BASE_LOG; !curve_init(&smooth->curve, &smooth->argument, *base, 1);)
            --*base;
        smooth->curve.signs[0] = smooth->argument.direction;
        smooth->curve.least_slope = least_rise / smooth->curve.span;
    }
    /* It has no more parameters than straight lines, so it pays half of what one would. */
    consider_unbent(search, trial, price_of(search, OF_COMPLEXITY, 1) / 2, search);
}

static bool choose_power(ShapeSearch *search)
{
    const Power before = search->model->link.power;
    for (Power power = 0; additive_link_is_open(search->model) && power < N_POWERS; power++)
        if (power != before && isfinite(power_undo(power, search->outcomes.min)))
            consider_power(search, power, search);
    return search->model->link.power != before;
}

/* A bend is the curve of a model whose one input is the model's sum. */
static bool find_bend(const ShapeSearch *search, AdditiveLink *link)
{
    const Rows rows = search->folds->rows;
    Problem problem = *search->model->problem;
    problem.penalty = PENALTY_NONE;
    g_autofree double *column = g_new(double, problem.design->data->n_rows);
    for (size_t i = 0; i < rows.count; i++)
        column[rows_at(rows, i)] = search->expansion->sums[i];
    SmoothTerm smooth = {argument_of_column(column, rows), link->bend};
    if (smooth.argument.n_different <= CURVE_MOST_KNOTS)
        return false;
    if (smooth.curve.n_knots == 0)
        curve_init(&smooth.curve, &smooth.argument, BASE_PLAIN, 1);
    AdditiveModel *outer = additive_new(&problem, NULL, 0);
    outer->link.power = link->power;
    additive_set_precisions(outer, search->model->precisions);
    additive_set_smooth(outer, 0, &smooth);
    g_autofree double *bent =
        values_under(search, &(AdditiveLink){POWER_NONE, link->bend, link->bend_offset});
    g_auto(ShapeSearch) inner = {.folds = search->folds, .unseen_loss = search->unseen_loss};
    if (!consider(&inner, outer, bent, 0))
        return false;
    choose_curve(&inner, 0);
    link->bend = inner.model->smooths[0].curve;
    link->bend_offset = inner.model->origin + inner.model->leading[0];
    return link->bend.n_knots > 1;
}

/* The bend and the sum are fitted in turn. */
static bool choose_bend(ShapeSearch *search)
{
    size_t count = 0;
    for (; additive_link_is_open(search->model) && count < MOST_BENDINGS; count++) {
        AdditiveLink link = search->model->link;
        if (!find_bend(search, &link))
            break;
        AdditiveModel *trial = additive_copy(search->model);
        trial->link = link;
        if (!consider(search, trial, search->expansion->sums, TOLERANCE * search->loss))
            break;
    }
    return count > 0;
}

/* A bend may only have stood in for a derived input. The curves have grown to suit it, so the model
 * without it needs curves of its own before the two are compared. */
static void doubt_bend(ShapeSearch *search)
{
    g_auto(ShapeSearch) rival = {
        .folds = search->folds, .outcomes = search->outcomes, .unseen_loss = search->unseen_loss};
    consider_power(search, search->model->link.power, &rival);
    if (!rival.model)
        return;
    choose_power(&rival);
    choose_curves(&rival);
    choose_bend(&rival);
    consider(search, additive_copy(rival.model), rival.expansion->sums, 0);
}

static bool weigh_rows(ShapeSearch *search)
{
    const Rows rows = search->folds->rows;
    const Problem *problem = search->model->problem;
    if (!additive_link_is_open(search->model) || problem->rows.count > MOST_WEIGHED_ROWS)
        return false;
    g_autofree double *predicted = values_under(search, &search->model->link);
    const Power power = variance_power_choose(problem, rows, predicted);
    if (power == POWER_NONE)
        return false;
    g_autoptr(GBytes) precisions = variance_precisions(power, problem, rows, predicted);
    AdditiveModel *trial = additive_copy(search->model);
    additive_set_precisions(trial, precisions);
    return consider(search, trial, search->expansion->sums, -INFINITY);
}

/* With many places in which to find something, one of them will oblige by chance. So all the
 * changes together must clear one more hurdle, and save so many standard errors of the saving over
 * the folds, or the search goes back to `first`. */
static void doubt_changes(ShapeSearch *search, const AdditiveModel *first, double n_errors)
{
    AdditiveModel *trial = additive_copy(first);
    additive_set_precisions(trial, search->model->precisions);
    g_auto(ShapeSearch) start = {.folds = search->folds};
    if (!consider_unbent(search, trial, 0, &start))
        return;
    const size_t n_folds = search->folds->n_folds;
    double savings[MOST_FOLDS];
    for (size_t fold = 0; fold < n_folds; fold++)
        savings[fold] = start.losses[fold] - search->losses[fold];
    const double k = (double)n_folds;
    const bool clear = start.loss - search->loss >=
                       n_errors * k * sqrt(values_variance(savings, n_folds, NULL) / (k - 1));
    consider(search, additive_copy(start.model), start.expansion->sums,
             clear ? -price_of(search, OF_ANY_CHANGE, first->n_smooths + 1) : -INFINITY);
}

/* Whether the model gives 0 or less for some row, though every outcome is positive. */
static bool loses_sign(const ShapeSearch *search)
{
    bool lost = false;
    for (size_t i = 0; i < search->folds->rows.count; i++)
        lost |= search->expansion->sums[i] <= 0;
    return lost && additive_link_is_open(search->model) && search->outcomes.min > 0;
}

static void improve(ShapeSearch *search)
{
    g_autoptr(AdditiveModel) lines = additive_copy(search->model);
    const bool lines_fail = loses_sign(search);
    /* Unweighed, the few largest tests would choose the start. */
    bool weighed = weigh_rows(search);
    consider_power_law(search);
    weighed |= weigh_rows(search);
    g_autoptr(AdditiveModel) first = additive_copy(search->model);
    choose_power(search);
    bool changed = choose_curves(search);
    changed |= weigh_rows(search);
    if (changed && choose_power(search) && choose_curves(search))
        choose_power(search);
    changed |= choose_bend(search);
    if (changed)
        choose_curves(search);
    const bool may_derive = search->model->problem->shape == SHAPE_AUTO;
    for (size_t count = 0; may_derive && count < MOST_DERIVED && derive_input(search); count++) {
        choose_power(search);
        choose_curves(search);
    }
    choose_bend(search);
    if (search->model->n_smooths > first->n_smooths && search->model->link.bend.n_knots > 0)
        doubt_bend(search);
    /* Now that the derived inputs have their last shapes, they may leave nothing to their parts. */
    for (size_t i = 0; i < first->n_smooths; i++)
        if (is_carried(search->model, &search->model->smooths[i].argument))
            choose_curve(search, i);
    doubt_changes(search, first, 1);
    /* Errors that grow with the result speak for a product, so lines then have less benefit of the
     * doubt. */
    if (!lines_fail)
        doubt_changes(search, lines, weighed ? 1 : 2);
}

static void measure_outcomes(ShapeSearch *search, const Problem *problem)
{
    const Rows rows = search->folds->rows;
    g_autofree double *outcomes = g_new(double, rows.count);
    rows_gather(rows, 0, rows.count, problem->response, 0, outcomes);
    search->unseen_loss =
        UNSEEN * UNSEEN * (double)rows.count * values_variance(outcomes, rows.count, NULL);
    search->outcomes = RANGE_EMPTY;
    for (size_t i = 0; i < problem->rows.count; i++)
        search->outcomes =
            range_including(search->outcomes, problem->response[rows_at(problem->rows, i)]);
}

AdditiveModel *search_shapes(AdditiveModel *model, const Folds *folds, const double *sums)
{
    g_auto(ShapeSearch) search = {.folds = folds};
    measure_outcomes(&search, model->problem);
    if (!consider(&search, model, sums, 0))
        return NULL;
    const size_t least_rows = MAX(ROWS_PER_PARAMETER * additive_size(search.model), LEAST_ROWS);
    if (folds->n_folds > 1 && folds->rows.count >= least_rows && isfinite(search.loss))
        improve(&search);
    return g_steal_pointer(&search.model);
}
