#include "model/sum_ranges.h"

#include "model/sample_cases.h"

Range result_sums(const Result *result)
{
    const Range range = result->variable.range;
    return range_between(function_of(result->to_sum, range.min),
                         function_of(result->to_sum, range.max));
}

Range results_sums(const Model *model)
{
    Range sums = RANGE_EMPTY;
    for (size_t i = 0; i < model_count_linked(model); i++)
        sums = range_union(sums, result_sums(&model->results[i]));
    return sums;
}

double result_slope(const Result *result, double value)
{
    const Range range = result->variable.range;
    const double other = value + 1e-7 * range_span(range) * (value < range_at(range, 0.5) ? 1 : -1);
    return (other - value) /
           (function_of(result->to_sum, other) - function_of(result->to_sum, value));
}

static void mark_inputs(const Term *term, bool *marks)
{
    marks[term->input] = true;
    for (size_t i = 0; i < term->n_partners; i++)
        marks[term->partners[i]] = true;
}

Range model_term_range(const Model *model, const Term *term)
{
    const Variable *input = &model->inputs[term->input];
    if (term->n_partners == 0 && !variable_is_discrete(input)) {
        g_autoptr(Function) curve = model_term_curve(model, term, NULL);
        return function_range(curve, input->range);
    }
    g_autofree bool *moving = g_new0(bool, model->n_inputs);
    mark_inputs(term, moving);
    return sample_range(model, term->score, moving, NULL, NULL);
}

static bool shares_an_input(const Model *model, const Term *term)
{
    for (const Term *other = model->terms; other < model->terms + model->n_terms; other++)
        for (size_t i = 0; other != term && i <= term->n_partners; i++)
            if (term_reads(other, i == 0 ? term->input : term->partners[i - 1]))
                return true;
    return false;
}

static double sum_body(const void *model, const double *values)
{
    return model_sum(model, values);
}

Range model_sum_range(const Model *model)
{
    /* Terms that share an input cannot all be at their own extremes, so they are searched as one.
     */
    g_autofree Term *shared = g_new(Term, model->n_terms);
    g_autofree bool *moving = g_new0(bool, model->n_inputs);
    Model part = {.terms = shared};
    Range sums = {model->constant, model->constant};
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (shares_an_input(model, term)) {
            shared[part.n_terms++] = *term;
            mark_inputs(term, moving);
            continue;
        }
        const Range range = model_term_range(model, term);
        sums = (Range){sums.min + range.min, sums.max + range.max};
    }
    if (part.n_terms == 0)
        return sums;
    g_autoptr(Function) sum = function_new(sum_body, &part, NULL);
    const Range range = sample_range(model, sum, moving, NULL, NULL);
    return (Range){sums.min + range.min, sums.max + range.max};
}
