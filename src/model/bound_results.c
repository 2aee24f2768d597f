#include "model/bound_results.h"

#include "model/model_apply_spec.h"

#include <math.h>

static bool has_place(const Result *bound, double value)
{
    return isfinite(function_of(bound->to_sum ? bound->to_sum : bound->to_main, value));
}

/* The bound at one end of the main result's range or, where it has no place there, close to it. */
static double end_value(const Result *bound, const Function *of_main, Range main, bool top)
{
    enum { STEPS = 100 };
    for (int step = 0; step < STEPS; step++) {
        const double t = (double)step / STEPS;
        const double value = function_of(of_main, range_at(main, top ? 1 - t : t));
        if (has_place(bound, value))
            return value;
    }
    return NAN;
}

static char *name_of(const Model *model, double share)
{
    const char *main = model->results[0].variable.name;
    for (size_t i = 1; i < model->n_results; i++)
        if (model->results[i].kind == RESULT_BOUND)
            return g_strconcat(main, " bound ", number_exact(share).text, NULL);
    return g_strconcat(main, " bound", NULL);
}

bool model_add_bound(Model *model, double share, DecimalMark mark, Function *of_main,
                     Function *to_main, const char *place, GError **error)
{
    char *name = name_of(model, share);
    model->results = g_renew(Result, model->results, model->n_results + 1);
    const Result *main = &model->results[0];
    Result *bound = &model->results[model->n_results++];
    *bound = (Result){.kind = RESULT_BOUND, .share = share, .to_main = function_ref(to_main)};
    Variable *variable = &bound->variable;
    variable->name = name;
    variable->estimand = (Estimand){share <= 0.5 ? ESTIMAND_LOWER_BOUND : ESTIMAND_UPPER_BOUND,
                                    .number = number_typeset(100 - 100 * share, 10, mark)};
    variable->unit = g_strdup(main->variable.unit);
    if (main->to_sum) {
        bound->of_sum = function_compose(of_main, main->of_sum);
        bound->to_sum = function_compose(main->to_sum, to_main);
    }
    if (model->solution)
        bound->solution = function_compose(of_main, model->solution);
    const Range exact = {end_value(bound, of_main, main->variable.range, false),
                         end_value(bound, of_main, main->variable.range, true)};
    if (!(exact.min < exact.max))
        return FAIL(error, ERROR_INPUT,
                    "%s: the tests scatter too widely for a bound at %s above 0; fit the logarithm "
                    "of '%s', or give a larger share",
                    place, number_exact(share).text, main->variable.name);
    const Range round = range_round_outward(exact);
    variable->range = (Range){has_place(bound, round.min) ? round.min : exact.min,
                              has_place(bound, round.max) ? round.max : exact.max};
    bound->unsaturated = variable->range;
    bound->passes_min = main->passes_min && exact.min != 0;
    bound->passes_max = main->passes_max;
    return true;
}

bool model_is_unlike_tests(const Model *model, const double *values)
{
    return model->remoteness && function_at(model->remoteness, values) > 0;
}

double model_exact_bound(const Model *model, size_t result, const double *values)
{
    const Function *exact = model->results[result].for_leverage;
    if (!exact || !model->remoteness)
        return NAN;
    const double leverage = function_at(model->remoteness, values);
    return leverage > 0 ? function_at(exact, (double[]){model_result(model, 0, values), leverage})
                        : NAN;
}

size_t model_count_bounds(const Model *model)
{
    size_t count = 0;
    for (size_t i = 1; i < model->n_results; i++)
        count += model->results[i].to_main != NULL;
    return count;
}
