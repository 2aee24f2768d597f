/* The probability of an event, by logistic regression; and of reaching each of some ordered
 * classes, by proportional odds. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/uncertainty.h"
#include "numeric/bisection.h"

#include <math.h>

static bool read_outcome(Dataset *data, GError **error)
{
    if (!outcome_read_classes(data, error))
        return false;
    return data->n_classes == 2 ||
           FAIL(error, ERROR_INPUT,
                "%s: a logistic model needs two outcomes, but '%s' has %zu; use --family ordinal, "
                "or %s",
                data->options->formula.place, data->outcome.variable.name, data->n_classes,
                data->options->cuts ? "give one cut" : "name one with --event");
}

static void predict(const Fit *fit, const double *sums, double *predicted)
{
    class_probabilities(fit->parts[0], sums[0], predicted);
}

static bool add_event(Model *model, const Fit *fit, size_t part, const double *predicted,
                      GError **error)
{
    const Dataset *data = fit->data;
    const bool cut = data->options->cuts != NULL;
    char *name = cut ? threshold_name(data, 1) : g_strdup(data->outcome.variable.name);
    if (!model_add_probability(model, data, name, 1, 0, fitted_log_odds(fit, part, predicted, 0, 1),
                               error))
        return false;
    probability_describe(model, data, 1, cut);
    model_add_logit_equations(model, fit->parts[part], (Expr *[]){probability_expr(data, 1, cut)});
    return true;
}

static size_t class_at(const Regression *regression, double sum)
{
    double probabilities[MOST_CLASSES];
    class_probabilities(regression, sum, probabilities);
    return likeliest_class(probabilities, regression->n_intercepts + 1);
}

/* The likeliest class never falls as the sum rises, but a narrow class may never be the one. */
static void add_classes(Model *model, const Dataset *data, const Regression *regression)
{
    const size_t last = data->n_classes - 1;
    const Range changes = {-1, regression->estimates[0] - regression->estimates[last - 1] + 1};
    model->classes = g_new(Band, data->n_classes);
    double start = -INFINITY;
    for (size_t c = 0; start < INFINITY;) {
        Bisection end = bisection_between(changes.min, changes.max, 60);
        while (bisection_next(&end))
            bisection_keep(&end, class_at(regression, end.middle) <= c);
        const Range sums = {start, c == last ? INFINITY : end.outside};
        model->classes[model->n_classes++] = (Band){class_label(data, c, NULL), sums};
        start = sums.max;
        c = MAX(class_at(regression, end.outside), c + 1);
    }
}

static bool add_thresholds(Model *model, const Fit *fit, size_t part, const double *predicted,
                           GError **error)
{
    const Dataset *data = fit->data;
    const Regression *regression = fit->parts[part];
    const Range fitted = fitted_log_odds(fit, part, predicted, 0, data->n_classes - 1);
    for (size_t c = 1; c < data->n_classes; c++) {
        if (!model_add_probability(model, data, threshold_name(data, c), 1,
                                   regression->estimates[c - 1] - regression->estimates[0], fitted,
                                   error))
            return false;
        probability_describe(model, data, c, true);
    }
    add_classes(model, data, regression);
    Expr *chances[MOST_CLASSES];
    for (size_t c = 1; c < data->n_classes; c++)
        chances[c - 1] = probability_expr(data, c, true);
    model_add_logit_equations(model, regression, chances);
    return true;
}

static Worksheet *intervals(const Fit *fit, size_t part, size_t result)
{
    return probability_intervals(fit, part, result, 1);
}

#define LOGIT_FAMILY(word)                                                                       \
    .name = (word), .ratio = "Odds ratio", .n_parts = 1,                                         \
    .parts = {{.note = "Estimates are in log odds."}}, .takes_cuts = true, .takes_shapes = true, \
    .estimator = &cumulative_logit, .predict = predict, .score = metrics_of_classes,             \
    .intervals = intervals

const Family family_logistic = {
    LOGIT_FAMILY("logistic"),   .takes_event = true,          .takes_firth = true,
    .takes_no_intercept = true, .read_outcome = read_outcome, .add_results = add_event,
};

const Family family_ordinal = {
    LOGIT_FAMILY("ordinal"),
    .read_outcome = outcome_read_classes,
    .name_intercept = threshold_name,
    .add_results = add_thresholds,
};
