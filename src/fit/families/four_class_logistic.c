/* Four classes by two logistic regressions: class 1 against class 3, and class 2 against class 4.
 * One ordinal model of the same rows is fitted beside them, for comparison. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"
#include "numeric/arithmetic.h"

enum { N_PAIRS = 2, N_CLASSES = 4, ORDINAL = N_PAIRS /* its place among the regressions */ };

static bool read_outcome(Dataset *data, GError **error)
{
    if (!outcome_read_classes(data, link_logit(), error))
        return false;
    return data->n_classes == N_CLASSES ||
           FAIL(error, ERROR_INPUT,
                "%s: the pairs method needs four classes, but '%s' has %zu; give three cuts, or "
                "use --family ordinal",
                data->options->formula.place, data->outcome.variable.name, data->n_classes);
}

static double part_outcome(const Dataset *data, size_t part, size_t row)
{
    const size_t own = (size_t)data->y[row];
    return own % N_PAIRS == part ? (double)(own >= N_PAIRS) : NAN;
}

static bool solve(Fit *fit, Problem all, const Fit *like, Notes *notes, GError **error)
{
    const Dataset *data = fit->data;
    g_autofree double *response = g_new(double, dataset_length(data));
    for (size_t row = 0; row < dataset_length(data); row++)
        response[row] = data->y[row] >= N_PAIRS;
    g_autofree size_t *index = g_new(size_t, all.rows.count);
    for (size_t part = 0; part < N_PAIRS; part++) {
        Problem pair = all;
        pair.rows = (Rows){index, 0};
        pair.response = response;
        pair.n_classes = 2;
        /* Both charts must have the same inputs, so neither derives any. */
        pair.shape = all.shape == SHAPE_AUTO ? SHAPE_CURVES : all.shape;
        for (size_t i = 0; i < all.rows.count; i++)
            if (!isnan(part_outcome(data, part, rows_at(all.rows, i))))
                index[pair.rows.count++] = rows_at(all.rows, i);
        if (!fit_solve(fit, pair, like, notes, error)) {
            g_prefix_error(error, "nomogram %s: ", data->family->parts[part].letter);
            return false;
        }
    }
    all.shape = SHAPE_GIVEN;
    all.rough = true;
    if (all.penalty == PENALTY_FIRTH || !fit_solve(fit, all, like, NULL, NULL)) {
        /* Where the classes separate, the comparison is still worth having. */
        all.penalty = PENALTY_RIDGE;
        fit_solve(fit, all, like, NULL, NULL);
    }
    return true;
}

/* Half of each class's probability within its pair. */
static void predict(const Fit *fit G_GNUC_UNUSED, const double *sums, double *predicted)
{
    for (size_t part = 0; part < N_PAIRS; part++) {
        predicted[part] = logistic(-sums[part]) / 2;
        predicted[part + N_PAIRS] = logistic(sums[part]) / 2;
    }
}

static Metrics score(const Dataset *data, Rows rows, const double *predicted)
{
    double right[N_PAIRS] = {0}, count[N_PAIRS] = {0};
    for (size_t i = 0; i < rows.count; i++) {
        const size_t own = (size_t)data->y[rows_at(rows, i)], pair = own % N_PAIRS;
        const double *chances = predicted + i * N_CLASSES;
        const double weight = dataset_weight(data, rows_at(rows, i));
        right[pair] += weight * ((chances[pair + N_PAIRS] > chances[pair]) == (own >= N_PAIRS));
        count[pair] += weight;
    }
    Metrics metrics = metrics_of_classes(data, rows, predicted);
    metrics.of[METRIC_ACCURACY_A] = count[0] > 0 ? right[0] / count[0] : NAN;
    metrics.of[METRIC_ACCURACY_B] = count[1] > 0 ? right[1] / count[1] : NAN;
    return metrics;
}

static void score_fit(const Fit *fit, Rows rows, Metrics *metrics)
{
    if (fit->n_regressions <= ORDINAL)
        return;
    g_autofree double *sums = g_new(double, rows.count);
    regression_sums(fit->parts[ORDINAL], rows, 0, rows.count, sums);
    double right = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double probabilities[N_CLASSES];
        cumulative_logit_chances(fit->parts[ORDINAL], sums[i], probabilities);
        const size_t row = rows_at(rows, i);
        if ((double)likeliest_class(probabilities, N_CLASSES) == fit->data->y[row])
            right += dataset_weight(fit->data, row);
    }
    metrics->of[METRIC_ORDINAL_ACCURACY] = right / rows_weight(fit->data, rows);
}

/* The higher class of the pair, then the lower. */
static bool add_results(Model *model, const Fit *fit, size_t part, const double *predicted,
                        GError **error)
{
    const Dataset *data = fit->data;
    const Range fitted = fitted_class_sums(fit, part, predicted, part, part + 2);
    for (size_t side = 0; side < 2; side++) {
        const size_t c = part + 2 - 2 * side;
        if (!model_add_probability(
                model, data, g_strdup_printf("%s class %zu", data->outcome.variable.name, c + 1),
                side ? -1 : 1, 0, fitted, error))
            return false;
        model->results[side].variable.estimand =
            (Estimand){ESTIMAND_CLASS, class_label(data, c, NULL), number_exact((double)c + 1)};
    }
    Expr *higher = expr_binary(EXPR_EQUAL, expr_name("class"), expr_number((double)part + 3));
    model->class_name = higher->args[0];
    model_add_chance_equations(model, fit->parts[part], (Expr *[]){expr_call("P", higher)});
    return true;
}

static void join(const GPtrArray *models)
{
    Model *a = models->pdata[0], *b = models->pdata[1];
    a->pair[0] = b->pair[0] = a, a->pair[1] = b->pair[1] = b;
}

static Worksheet *intervals(const Fit *fit, size_t part, size_t result)
{
    return signed_link_intervals(fit, part, 0, result == 0 ? 1 : -1);
}

const Family family_pairs = {
    .name = "pairs",
    .ratio = "Odds ratio",
    .n_parts = N_PAIRS,
    .parts = {{"A", "Nomogram A: class 1 against class 3", "Estimates are in log odds of class 3."},
              {"B", "Nomogram B: class 2 against class 4",
               "Estimates are in log odds of class 4."}},
    .takes_cuts = true,
    .takes_firth = true,
    .read_outcome = read_outcome,
    .estimator = &cumulative_logit,
    .solve = solve,
    .part_outcome = part_outcome,
    .predict = predict,
    .score = score,
    .score_fit = score_fit,
    .add_results = add_results,
    .join = join,
    .intervals = intervals,
};
