/* The probability of an event, by logistic regression; and of reaching each of some ordered
 * classes, by proportional odds. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"
#include "numeric/bisection.h"

#include <math.h>

static bool read_event(Dataset *data, GError **error)
{
    return outcome_read_event(data, link_logit(), error);
}

static bool read_classes(Dataset *data, GError **error)
{
    return outcome_read_classes(data, link_logit(), error);
}

static void predict(const Fit *fit, const double *sums, double *predicted)
{
    cumulative_logit_chances(fit->parts[0], sums[0], predicted);
}

static size_t class_at(const Regression *regression, double sum)
{
    double probabilities[MOST_CLASSES];
    cumulative_logit_chances(regression, sum, probabilities);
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
    const Range fitted = fitted_class_sums(fit, part, predicted, 0, data->n_classes - 1);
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
    model_add_chance_equations(model, regression, chances);
    return true;
}

#define LOGIT_FAMILY(word)                                                           \
    .name = (word), .ratio = "Odds ratio", .n_parts = 1,                             \
    .parts = {{.note = "Estimates are in log odds."}}, .takes_cuts = true,           \
    .estimator = &cumulative_logit, .predict = predict, .score = metrics_of_classes, \
    .intervals = link_intervals

const Family family_logistic = {
    LOGIT_FAMILY("logistic"),   .takes_event = true,        .takes_firth = true,
    .takes_no_intercept = true, .read_outcome = read_event, .add_results = model_add_event,
};

const Family family_ordinal = {
    LOGIT_FAMILY("ordinal"),
    .read_outcome = read_classes,
    .name_intercept = threshold_name,
    .add_results = add_thresholds,
};
