#include "fit/metrics.h"

#include "fit/regression/logit_derivatives.h"
#include "numeric/arithmetic.h"
#include "numeric/newton.h"
#include "numeric/sort.h"

#include <float.h>

enum {
    MOST_CALIBRATION_STEPS = 50,
    MOST_HALVINGS = 30,
    SIDES_AT_ONCE = 512,
};

/* The rows that a metric is a share of. Classes are counted from 0. */
typedef enum { NO_SHARE, OF_ALL_ROWS, OF_EVEN_CLASSES, OF_ODD_CLASSES } ShareOf;

static const struct {
    const char *key, *label;
    Range range;
    ShareOf share_of;
} facts[N_METRICS] = {
    [METRIC_R2] = {"r2", "R²", {-INFINITY, 1}, NO_SHARE},
    [METRIC_RMSE] = {"rmse", "RMSE", {0, INFINITY}, NO_SHARE},
    [METRIC_MAE] = {"mae", "MAE", {0, INFINITY}, NO_SHARE},
    [METRIC_SSE] = {"sse", "Sum of squared errors", {0, INFINITY}, NO_SHARE},
    [METRIC_RELATIVE_ERROR] = {"relative_error", "Relative error", {0, INFINITY}, NO_SHARE},
    [METRIC_ACCURACY] = {"accuracy", "Accuracy", {0, 1}, OF_ALL_ROWS},
    [METRIC_SENSITIVITY] = {"sensitivity", "Sensitivity", {0, 1}, OF_ODD_CLASSES},
    [METRIC_SPECIFICITY] = {"specificity", "Specificity", {0, 1}, OF_EVEN_CLASSES},
    [METRIC_AUC] = {"auc", "AUC", {0, 1}, NO_SHARE},
    [METRIC_BRIER] = {"brier", "Brier score", {0, INFINITY}, NO_SHARE},
    [METRIC_CALIBRATION_SLOPE] = {"calibration_slope",
                                  "Calibration slope",
                                  {-INFINITY, INFINITY},
                                  NO_SHARE},
    [METRIC_CALIBRATION_INTERCEPT] = {"calibration_intercept",
                                      "Calibration intercept",
                                      {-INFINITY, INFINITY},
                                      NO_SHARE},
    [METRIC_CONCORDANCE] = {"concordance", "Concordance", {0, 1}, NO_SHARE},
    [METRIC_MACRO_F1] = {"macro_f1", "Mean F1", {0, 1}, NO_SHARE},
    [METRIC_ACCURACY_A] = {"accuracy_pair_a", "Accuracy within pair A", {0, 1}, OF_EVEN_CLASSES},
    [METRIC_ACCURACY_B] = {"accuracy_pair_b", "Accuracy within pair B", {0, 1}, OF_ODD_CLASSES},
    [METRIC_ORDINAL_ACCURACY] = {"ordinal_accuracy",
                                 "Accuracy of an ordinal model",
                                 {0, 1},
                                 OF_ALL_ROWS},
    [METRIC_COVERAGE] = {"coverage", "Share above the bound", {0, 1}, OF_ALL_ROWS},
};

const char *metric_key(Metric metric)
{
    return facts[metric].key;
}

const char *metric_label(Metric metric)
{
    return facts[metric].label;
}

Metrics metrics_none(void)
{
    Metrics metrics = {.n_pairs = 0};
    for (size_t m = 0; m < N_METRICS; m++)
        metrics.of[m] = NAN;
    return metrics;
}

double metric_clamp(Metric metric, double value)
{
    return CLAMP(value, facts[metric].range.min, facts[metric].range.max);
}

size_t metric_rows_behind(Metric metric, const Dataset *data, Rows rows)
{
    const ShareOf of = facts[metric].share_of;
    if (of == NO_SHARE || of == OF_ALL_ROWS)
        return of == OF_ALL_ROWS ? rows.count : 0;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        count += (size_t)data->y[rows_at(rows, i)] % 2 == (of == OF_ODD_CLASSES);
    return count;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

size_t likeliest_class(const double *probabilities, size_t n_classes)
{
    size_t best = 0;
    for (size_t c = 1; c < n_classes; c++)
        best = probabilities[c] > probabilities[best] ? c : best;
    return best;
}

Confusion *confusion_new(const Dataset *data, Rows rows, const double *predicted)
{
    const size_t k = data->n_classes;
    Confusion *confusion = g_malloc0(sizeof *confusion + k * k * sizeof *confusion->counts);
    confusion->n_classes = k;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t actual = (size_t)data->y[rows_at(rows, i)];
        confusion->counts[actual * k + likeliest_class(predicted + i * k, k)] +=
            dataset_weight(data, rows_at(rows, i));
    }
    return confusion;
}

ClassScore confusion_class(const Confusion *confusion, size_t class_index)
{
    const size_t k = confusion->n_classes;
    double actual = 0, called = 0;
    for (size_t c = 0; c < k; c++) {
        actual += confusion->counts[class_index * k + c];
        called += confusion->counts[c * k + class_index];
    }
    const double right = confusion->counts[class_index * (k + 1)];
    return (ClassScore){.precision = share(right, called),
                        .recall = share(right, actual),
                        .f1 = share(2 * right, actual + called),
                        .count = actual};
}

Metrics metrics_of_numbers(const Dataset *data, Rows rows, const double *predicted)
{
    Metrics metrics = metrics_none();
    double *of = metrics.of;
    const double n = rows_weight(data, rows);
    double mean = 0;
    for (size_t i = 0; i < rows.count; i++)
        mean += dataset_weight(data, rows_at(rows, i)) * data->y[rows_at(rows, i)];
    mean /= n;
    double total = 0, squares = 0, absolute = 0, relative = 0, n_relative = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const double y = data->y[rows_at(rows, i)], miss = fabs(y - predicted[i]);
        const double weight = dataset_weight(data, rows_at(rows, i));
        total += weight * (y - mean) * (y - mean);
        squares += weight * miss * miss;
        absolute += weight * miss;
        if (y != 0) {
            relative += weight * miss / fabs(y);
            n_relative += weight;
        }
    }
    of[METRIC_R2] = 1 - share(squares, total);
    of[METRIC_RMSE] = sqrt(squares / n);
    of[METRIC_MAE] = absolute / n;
    of[METRIC_SSE] = squares;
    of[METRIC_RELATIVE_ERROR] = share(relative, n_relative);
    return metrics;
}

/* The probabilities that were given to one class: the rows of other classes, then its own. */
typedef struct {
    double *scores;
    double *weights; /* NULL if the Dataset has none */
    size_t n_others, count;
} Sides;

static double side_weight(Sides sides, size_t i)
{
    return sides.weights ? sides.weights[i] : 1;
}

static void side_sort(Sides sides, size_t first, size_t count)
{
    if (sides.weights) {
        g_autofree guint32 *places = sort_places(sides.scores + first, count);
        g_autofree double *weights = g_memdup2(sides.weights + first, count * sizeof *weights);
        for (size_t i = 0; i < count; i++)
            sides.weights[first + i] = weights[places[i]];
    }
    sort_doubles(sides.scores + first, count);
}

static Sides sides_sorted(const Dataset *data, Rows rows, const double *predicted, size_t c,
                          double *scores, double *weights)
{
    size_t front = 0, back = rows.count;
    for (size_t i = 0; i < rows.count; i++) {
        const bool own = data->y[rows_at(rows, i)] == (double)c;
        back -= own;
        scores[own ? back : front] = predicted[i * data->n_classes + c];
        if (weights)
            weights[own ? back : front] = data->weights[rows_at(rows, i)];
        front += !own;
    }
    const Sides sides = {scores, weights, front, rows.count};
    side_sort(sides, 0, front);
    side_sort(sides, front, rows.count - front);
    return sides;
}

/* The chance that a row of the class scores above one of another; a tie counts half. */
static double area_under_curve(Sides sides, double *n_pairs)
{
    size_t below = 0, up_to = 0;
    double twice_beaten = 0, twice_wins = 0, own = 0, others = 0;
    for (size_t i = 0; i < sides.n_others; i++)
        others += side_weight(sides, i);
    for (size_t i = sides.n_others; i < sides.count; i++) {
        while (below < sides.n_others && sides.scores[below] < sides.scores[i])
            twice_beaten += side_weight(sides, below++);
        while (up_to < sides.n_others && sides.scores[up_to] <= sides.scores[i])
            twice_beaten += side_weight(sides, up_to++);
        twice_wins += side_weight(sides, i) * twice_beaten;
        own += side_weight(sides, i);
    }
    *n_pairs += own * others;
    return share(twice_wins / 2, own * others);
}

/* A logistic regression of the outcome on the predicted log odds: an intercept and a slope. */
typedef struct {
    Sides odds;
    double step[2], decrement;
} Recalibration;

static double recalibration_evaluate(void *data, const double *line)
{
    Recalibration *run = data;
    const Sides odds = run->odds;
    double value = 0, g0 = 0, g1 = 0, h00 = 0, h01 = 0, h11 = 0;
    for (size_t first = 0; first < odds.count; first += SIDES_AT_ONCE) {
        LogitSum total = {0, 1};
        for (size_t i = first; i < MIN(first + SIDES_AT_ONCE, odds.count); i++) {
            const double x = odds.scores[i];
            const LogitTerm side = logit_weighted_side(
                i < odds.n_others ? -1 : 1, line[0] + line[1] * x, side_weight(odds, i), &total);
            g0 += side.score, g1 += side.score * x;
            h00 += side.weight, h01 += side.weight * x, h11 += side.weight * x * x;
        }
        value += logit_log_likelihood(total);
    }
    run->step[0] = g0, run->step[1] = g1;
    run->decrement = newton_step(2, (double[]){h00, h01, h01, h11}, run->step);
    return h01 * h01 < (1 - 1e-12) * h00 * h11 && !isnan(run->decrement) ? value : NAN;
}

static NewtonState recalibration_aim(void *data, const double *line, double value G_GNUC_UNUSED,
                                     double *next)
{
    const Recalibration *run = data;
    next[0] = line[0] + run->step[0], next[1] = line[1] + run->step[1];
    const double size = fabs(run->step[0]) + fabs(run->step[1]);
    if (size < 1e-5)
        return NEWTON_CONVERGED;
    return run->decrement < 1e-10 && size > 1e-2 ? NEWTON_FAILED : NEWTON_UNSETTLED;
}

/* The shift of the log odds at which as many events are expected as happened. Newton's method, with
 * short steps where the likelihood is flat. */
static double calibration_intercept(Sides sides)
{
    double shift = 0;
    for (int step = 0; step < MOST_CALIBRATION_STEPS; step++) {
        const double factor = exp(shift);
        double excess = 0, slope = 0;
        for (size_t i = 0; i < sides.count; i++) {
            const double given = CLAMP(sides.scores[i], DBL_EPSILON, 1 - DBL_EPSILON);
            const double p = factor * given / (factor * given + (1 - given));
            excess += side_weight(sides, i) * ((i >= sides.n_others) - p);
            slope += side_weight(sides, i) * p * (1 - p);
        }
        shift += CLAMP(excess / slope, -1, 1);
        if (fabs(excess) < 1e-5 * slope)
            return shift;
    }
    return NAN;
}

/* NaN if the predictions are all alike, or separate the classes. Overwrites the scores. */
static double calibration_slope(Sides sides)
{
    for (size_t i = 0; i < sides.count; i++)
        sides.scores[i] = logit(CLAMP(sides.scores[i], DBL_EPSILON, 1 - DBL_EPSILON));
    Recalibration run = {.odds = sides};
    const Newton newton = {2,
                           &run,
                           recalibration_evaluate,
                           recalibration_aim,
                           MOST_CALIBRATION_STEPS,
                           MOST_HALVINGS,
                           1e-11};
    /* From 1 is quicker, but the likelihood is flat there when the predictions are far too bold. */
    for (int slope = 1; slope >= 0; slope--) {
        double line[2] = {0, slope}, next[2];
        if (newton_maximise(&newton, recalibration_evaluate(&run, line), line, next) ==
            NEWTON_CONVERGED)
            return next[1];
    }
    return NAN;
}

static void score_ranks(const Dataset *data, Rows rows, const double *predicted, Metrics *metrics)
{
    g_autofree double *scores = g_new(double, rows.count);
    g_autofree double *weights = data->weights ? g_new(double, rows.count) : NULL;
    const bool binary = data->n_classes == 2;
    double areas = 0, n_areas = 0;
    for (size_t c = binary; c < data->n_classes; c++) {
        const Sides sides = sides_sorted(data, rows, predicted, c, scores, weights);
        const double area = area_under_curve(sides, &metrics->n_pairs);
        if (isnan(area))
            continue;
        areas += area;
        n_areas++;
        if (!binary)
            continue;
        metrics->of[METRIC_CALIBRATION_INTERCEPT] = calibration_intercept(sides);
        metrics->of[METRIC_CALIBRATION_SLOPE] = calibration_slope(sides);
    }
    metrics->of[METRIC_AUC] = share(areas, n_areas);
}

static double brier_score(const Dataset *data, Rows rows, const double *predicted)
{
    const size_t k = data->n_classes;
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++)
        for (size_t c = k == 2; c < k; c++) {
            const double miss = predicted[i * k + c] - (data->y[rows_at(rows, i)] == (double)c);
            squares += dataset_weight(data, rows_at(rows, i)) * miss * miss;
        }
    return squares / rows_weight(data, rows);
}

static void score_calls(const Dataset *data, Rows rows, const double *predicted, double *of)
{
    const size_t k = data->n_classes;
    g_autofree Confusion *confusion = confusion_new(data, rows, predicted);
    double right = 0, f1 = 0, n_f1 = 0;
    for (size_t c = 0; c < k; c++) {
        right += confusion->counts[c * (k + 1)];
        const ClassScore score = confusion_class(confusion, c);
        if (!isnan(score.f1))
            f1 += score.f1, n_f1++;
    }
    of[METRIC_ACCURACY] = right / rows_weight(data, rows);
    if (k > 2) {
        of[METRIC_MACRO_F1] = f1 / n_f1;
        return;
    }
    of[METRIC_SENSITIVITY] = confusion_class(confusion, 1).recall;
    of[METRIC_SPECIFICITY] = confusion_class(confusion, 0).recall;
}

Metrics metrics_of_classes(const Dataset *data, Rows rows, const double *predicted)
{
    Metrics metrics = metrics_none();
    score_calls(data, rows, predicted, metrics.of);
    score_ranks(data, rows, predicted, &metrics);
    metrics.of[METRIC_BRIER] = brier_score(data, rows, predicted);
    return metrics;
}

const double *column_of_rows(const double *column, Rows rows, GPtrArray *storage)
{
    if (!column || !rows.index)
        return column;
    double *values = g_new(double, rows.count);
    g_ptr_array_add(storage, values);
    rows_gather(rows, 0, rows.count, column, 0, values);
    return values;
}

Censored censored_rows(const Dataset *data, Rows rows, GPtrArray *storage)
{
    return (Censored){column_of_rows(data->y, rows, storage),
                      column_of_rows(data->status, rows, storage),
                      column_of_rows(data->weights, rows, storage), rows.count};
}

Metrics metrics_of_censored(const Dataset *data, Rows rows, const double *predicted)
{
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *scores = g_new(double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        scores[i] = predicted[i * dataset_width(data)];
    Metrics metrics = metrics_none();
    metrics.of[METRIC_CONCORDANCE] =
        concordance(censored_rows(data, rows, storage), scores, &metrics.n_pairs);
    return metrics;
}

void metrics_rank_within_folds(Metrics *pooled, const Metrics *of_folds, size_t count)
{
    static const Metric RANKING[] = {METRIC_AUC, METRIC_CONCORDANCE};
    for (size_t r = 0; r < G_N_ELEMENTS(RANKING); r++) {
        double right = 0, pairs = 0;
        for (const Metrics *fold = of_folds; fold < of_folds + count; fold++)
            if (!isnan(fold->of[RANKING[r]]))
                right += fold->of[RANKING[r]] * fold->n_pairs, pairs += fold->n_pairs;
        pooled->of[RANKING[r]] = share(right, pairs);
    }
}
