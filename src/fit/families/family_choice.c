#include "fit/families/family_choice.h"

#include "choices.h"
#include "fit/data/dataset_read.h"
#include "fit/data/outcome.h"

#include <math.h>

/* They are listed in meson.build. */
#define DECLARE(family, word) extern const Family family;
#define ENTRY(family, word) {&(family), word},
FAMILIES(DECLARE)

static const struct {
    const Family *family;
    const char *word;
} families[] = {FAMILIES(ENTRY)};

/* No word chooses it. */
extern const Family family_equation;

static const Family *named_or(const FitOptions *options, const Family *usual)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_strcmp0(options->family, families[i].word) == 0)
            return families[i].family;
    return usual;
}

/* Before the rows are read: for an outcome that turns out to have two values. */
static Penalty remedy_for_two_values(const FitOptions *options)
{
    const Family *family = named_or(options, options->cuts ? &family_ordinal : &family_logistic);
    return family->takes_event || family->takes_cuts ? family_remedy(family, options)
                                                     : PENALTY_NONE;
}

static const Family *choose(const Dataset *data)
{
    const FitOptions *options = data->options;
    if (options->family)
        return named_or(options, NULL);
    if (data->status)
        return options->bounds ? &family_lognormal : &family_cox;
    if (data->condition)
        return &family_logistic;
    if (options->cuts)
        return &family_ordinal;
    if (outcome_is_transformed(data))
        return &family_linear;
    if (options->event || outcome_has_two_values(data))
        return &family_logistic;
    return variable_is_discrete(&data->outcome.variable) ? &family_ordinal : &family_linear;
}

/* "a, b or c": the families of a censored outcome, or only those that take a bound. */
static char *censored_words(bool bounded)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (families[i].family->censored && (families[i].family->takes_bound || !bounded)) {
            g_string_replace(list, " or ", ", ", 1);
            g_string_append_printf(list, "%s%s", list->len ? " or " : "", families[i].word);
        }
    return g_string_free(list, FALSE);
}

/* What is wrong with the options for the family, or NULL. */
static char *conflict_of(const Dataset *data)
{
    const FitOptions *options = data->options;
    const Family *family = data->family;
    const Estimator *estimator = family->estimator;
    g_autofree char *others = censored_words(options->bounds != NULL);
    if (data->status && !family->censored)
        return g_strdup_printf("a %s model cannot fit a censored outcome; use --family %s",
                               family->name, others);
    if (!data->status && (family->censored || options->times))
        return g_strdup_printf(
            "%s%s for a censored outcome; write Surv(%s, status) before the '~', "
            "with the column that is 1 for a failure and 0 for a stopped test",
            family->censored ? family->name : "times", family->censored ? " is a family" : " are",
            data->outcome.variable.name);
    if (data->status && (options->cuts || options->event))
        return g_strdup(options->cuts ? "a censored outcome has no cuts; for the chance of lasting "
                                        "beyond each, use --times"
                                      : "a censored outcome has its event in its status, as in "
                                        "Surv(time, status == 'dead'); leave out the event");
    if (data->status && options->bounds && !family->takes_bound)
        return g_strdup_printf("a %s model has no bound; use --family %s", family->name, others);
    if (data->condition && (!family->takes_event || options->cuts || options->event))
        return g_strdup(
            "a condition is the event of a logistic model; leave out the family, cuts and event");
    if (options->cuts && !family->takes_cuts)
        return g_strdup_printf(
            "cuts make classes, which a %s model does not have; use --family ordinal",
            family->name);
    if (options->event && options->cuts)
        return g_strdup(
            "with cuts, the probability is that of reaching each cut; leave out the event");
    if (options->event && !family->takes_event)
        return g_strdup_printf("the %s family has no event; leave it out, or use --family logistic",
                               family->name);
    if (options->bounds && !family->takes_bound)
        return g_strdup_printf("the %s family has no bound; leave it out", family->name);
    if (options->penalty == PENALTY_FIRTH && !family->takes_firth)
        return g_strdup("Firth's correction is for logistic models and pairs; use --penalty ridge");
    if (options->shape != SHAPE_GIVEN && !(estimator && estimator->takes_shapes))
        return g_strdup_printf("no shapes can be chosen for a %s model; leave out the shape",
                               family->name);
    if (options->shape != SHAPE_GIVEN && (data->weights || data->offset))
        return g_strdup_printf("no shapes can be chosen for a model with %s; leave out the shape",
                               data->weights ? "weights" : "an offset");
    if (!data->formula->intercept && !family->takes_no_intercept)
        return g_strdup_printf("the %s family needs its intercept; leave out the '- 1'",
                               family->name);
    if (data->series.of_row && !options->independent && estimator && !estimator->scores)
        return g_strdup_printf(
            "the rows come in series, which the %s family cannot allow for; use --series no",
            family->name);
    return NULL;
}

Dataset *family_read_dataset(const Spec *spec, const char *const *others, const Work *work,
                             Notes *notes, GError **error)
{
    /* Other learners can use a column that separates the classes. */
    const Penalty remedy = others ? PENALTY_NONE : remedy_for_two_values(&spec->model);
    g_autoptr(Dataset) data = dataset_read(spec, others, remedy, work, notes, error);
    if (!data)
        return NULL;
    if (range_span(data->outcome.variable.range) == 0)
        return FAIL_NULL(
            error, ERROR_INPUT,
            "%s: the outcome '%s' is constant over the rows used, so there is nothing to "
            "fit; choose another column or other rows",
            table_title(data->table), data->outcome.variable.name);
    data->condition = expr_condition_in(data->formula->outcome);
    data->family = spec->equation.text ? &family_equation : choose(data);
    data->weights_count = data->family->estimator && !data->family->estimator->has_dispersion;
    g_autofree char *conflict = conflict_of(data);
    if (conflict)
        return FAIL_NULL(error, ERROR_INPUT, "%s: %s", data->options->formula.place, conflict);
    return data->family->read_outcome(data, error) ? g_steal_pointer(&data) : NULL;
}
