#include "chart/reading/typical_cases.h"

#include "model/sum_ranges.h"
#include "numeric/rng.h"

#include <string.h>

enum { TYPICAL_CASES = 1000, FEWEST_CASES = 100, MOST_DRAWS = 12000, PROBES = 48 };

/* An input's values against the length of its scale up to them. */
typedef struct {
    double value, length;
} LengthMark;

static void add_station(GArray *stations, double value, double onward)
{
    const double before =
        stations->len ? g_array_index(stations, LengthMark, stations->len - 1).length : 0;
    const LengthMark station = {value, before + onward};
    g_array_append_val(stations, station);
}

/* Along the scale if there is one, else along the term's curve if there is one. */
static double length_between(const Scale *scale, const Function *curve, double a, double b)
{
    return scale   ? point_distance(scale_place(scale, a), scale_place(scale, b))
           : curve ? fabs(function_of(curve, b) - function_of(curve, a))
                   : b - a;
}

static GArray *stations_new(const Model *model, const Chart *chart, size_t input)
{
    GArray *stations = g_array_new(FALSE, FALSE, sizeof(LengthMark));
    const Range range = model->inputs[input].range;
    const Scale *scale = chart ? chart_find(chart, ROLE_INPUT, input) : NULL;
    g_autoptr(Function) curve = NULL;
    for (size_t i = 0; i < model->n_terms && !curve; i++)
        if (model->terms[i].input == input && model->terms[i].n_partners == 0)
            curve = model_term_curve(model, &model->terms[i], NULL);
    add_station(stations, range.min, 0);
    for (int i = 0; i < PROBES && !variable_is_discrete(&model->inputs[input]); i++) {
        const double a = function_probe(range, (double)i / PROBES),
                     b = function_probe(range, (i + 1.0) / PROBES);
        double length = length_between(scale, curve, a, b);
        /* No case lies in the gap at a jump, which shows as one half far longer than the other. */
        if (model->inputs[input].breaks->len > 0) {
            const double half = length_between(scale, curve, a, (a + b) / 2);
            length = MIN(length, 4 * MIN(half, fabs(length - half)));
        }
        add_station(stations, b, length + G_MINDOUBLE);
    }
    return stations;
}

static double draw_value(const Variable *input, const GArray *stations, Rng *random)
{
    if (variable_is_discrete(input))
        return (double)rng_below(random, input->n_levels);
    const LengthMark *at = &g_array_index(stations, LengthMark, 0);
    const double length = rng_fraction(random) * at[stations->len - 1].length;
    while (at[1].length < length)
        at++;
    return variable_nearest(input,
                            range_at((Range){at[0].value, at[1].value},
                                     (length - at[0].length) / (at[1].length - at[0].length)));
}

/* Puts the main result after a case's values. False if the chart does not serve that case. */
static bool complete_if_served(const Model *model, double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!range_holds(model->inputs[i].range, values[i]))
            return false;
    if (model_broken_requirement(model, values))
        return false;
    const Variable *result = &model->results[0].variable;
    values[model->n_inputs] = variable_clamp(result, model_uncapped(model, values));
    return range_holds(result->range, values[model->n_inputs]);
}

static void keep_if_served(GArray *typical, const Model *model, double *values)
{
    if (complete_if_served(model, values))
        g_array_append_vals(typical, values, (guint)model->n_inputs + 1);
}

/* Where few cases reach the result's range, walks towards it one input at a time, and then within
 * it. */
static void walk(GArray *typical, const Model *model, const GPtrArray *stations, double *values,
                 Rng *random)
{
    const Range sums = result_sums(&model->results[0]);
    double least = INFINITY;
    for (size_t i = 0; i < MOST_DRAWS && typical_cases_count(typical, model) < FEWEST_CASES; i++) {
        const size_t input = i % model->n_inputs;
        const double before = values[input];
        values[input] = draw_value(&model->inputs[input], stations->pdata[input], random);
        const double sum = model_sum(model, values),
                     off = MAX(MAX(sums.min - sum, sum - sums.max), 0);
        if (off > least)
            values[input] = before;
        least = MIN(least, off);
        if (least == 0 && input == 0)
            keep_if_served(typical, model, values);
    }
}

GArray *typical_cases_new(const Model *model, const Chart *chart)
{
    GArray *typical = g_array_new(FALSE, FALSE, sizeof(double));
    g_autofree double *values = g_new0(double, model->n_inputs + 1);
    for (size_t row = 0; row < model->n_rows; row++) {
        memcpy(values, &model->rows[row * model->n_inputs], model->n_inputs * sizeof *values);
        keep_if_served(typical, model, values);
    }
    if (typical->len > 0)
        return typical;
    g_autoptr(Rng) random = rng_new(1, 0);
    g_autoptr(GPtrArray) stations = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < model->n_inputs; i++)
        g_ptr_array_add(stations, stations_new(model, chart, i));
    for (size_t draw = 0; draw < MOST_DRAWS && typical_cases_count(typical, model) < TYPICAL_CASES;
         draw++) {
        for (size_t i = 0; i < model->n_inputs; i++)
            values[i] = draw_value(&model->inputs[i], stations->pdata[i], random);
        keep_if_served(typical, model, values);
    }
    if (model_is_additive(model) && typical_cases_count(typical, model) < FEWEST_CASES)
        walk(typical, model, stations, values, random);
    return typical;
}
