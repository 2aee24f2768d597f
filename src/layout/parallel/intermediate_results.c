#include "layout/parallel/intermediate_results.h"
#include "chart/labels/end_notes.h"

static size_t count_members(guint64 members)
{
    return (size_t)__builtin_popcountll(members);
}

/* A result of one input stands on the back of that input's scale, if the back is free. */
static bool fits_behind(const Model *model, size_t result)
{
    const Variable *own = &model->results[result].variable;
    const Term *term = &model->terms[__builtin_ctzll(model->results[result].terms)];
    const Variable *input = &model->inputs[term->input];
    return model_result_of_input(model, input) == result && model_term_turns(model, term) == 0 &&
           !input->aside_unit && !own->aside_unit &&
           input->n_marks + input->n_bands + own->n_marks + own->n_bands == 0;
}

/* Each stop must hold the one before it. */
static bool fits_a_chain(const Model *model, size_t result)
{
    const guint64 own = model->results[result].terms;
    if (count_members(own) == 1)
        return fits_behind(model, result);
    for (size_t i = model_count_linked(model); i < result; i++) {
        const guint64 other = model->results[i].terms, common = own & other;
        if (count_members(other) > 1 && (own == other || (common != own && common != other)))
            return false;
    }
    return count_members(own) > 1;
}

bool intermediate_results_check(const Model *model, GError **error)
{
    for (size_t i = model_count_linked(model); i < model->n_results; i++)
        if (!fits_a_chain(model, i))
            return FAIL(error, ERROR_INPUT, "no step on the way to '%s' gives '%s'",
                        model->results[0].variable.name, model->results[i].variable.name);
    return true;
}

static ChainStop stop_of(const Chain *chain, const ChainTerm *terms, const Chart *chart,
                         size_t index)
{
    const Model *model = chart->request.model;
    const Result *result = &model->results[index];
    double middle = 0;
    for (size_t i = 0; i < chain->count; i++)
        middle += result->terms >> i & 1 ? terms[i].middle : 0;
    const Range range = result->variable.range;
    const double at_min = function_of(result->to_partial_sum, range.min) - middle,
                 at_max = function_of(result->to_partial_sum, range.max) - middle;
    ChainStop stop = {
        index, count_members(result->terms), range_between(at_min, at_max),
        chain_input_clearance(chart, &result->variable, chain->count + model->n_results),
        chain_pins(chart, &result->variable, at_min < at_max)};
    if (result->passes_min || result->passes_max)
        stop.clearance.back_mm += end_notes_depth_mm(chart);
    return stop;
}

void intermediate_results_add(Chain *chain, const ChainTerm *terms, const Chart *chart)
{
    const Model *model = chart->request.model;
    for (size_t k = model_count_linked(model); k < model->n_results; k++) {
        const Result *result = &model->results[k];
        if (count_members(result->terms) == 1) {
            ChainInput *input = &chain->inputs[__builtin_ctzll(result->terms)];
            const Clearance own =
                chain_input_clearance(chart, &result->variable, chain->count + model->n_results);
            input->clearance.back_mm = own.front_mm;
            input->clearance.heading_mm = 2 * MAX(input->clearance.heading_mm, own.heading_mm);
            input->pins.labels = input->pins.labels ? input->pins.labels : LABELS_LEFT;
            continue;
        }
        chain->stops[chain->n_stops++] = stop_of(chain, terms, chart, k);
        for (size_t i = 0; i < chain->count; i++)
            chain->inputs[i].stage += !(result->terms >> i & 1);
    }
}
