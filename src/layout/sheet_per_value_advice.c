#include "layout/sheet_per_value_advice.h"

#include "layout/layout.h"
#include "model/equation/equation_per_sheet.h"
#include "numeric/sort.h"

enum { MOST_ADVICE_WORK = 24 };

/* Whether every sheet could be drawn if this input had each="`list`". */
static bool draws_with_each(Spec *spec, ChartRequest request, SpecVariable *input, char *list)
{
    input->each = list;
    g_autoptr(GPtrArray) variants = variants_new(spec, request.model, NULL);
    input->each = NULL;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    for (size_t i = 0; variants && i < variants->len; i++) {
        request.model = ((const Variant *)variants->pdata[i])->model;
        request.cases = none;
        request.subtitle = input->name;
        if (!layout_is_quickly_found(request))
            return false;
    }
    return variants != NULL;
}

/* A few round values within its range, or all its levels. */
static char *likely_each(const Variable *input)
{
    if (variable_is_discrete(input))
        return g_strdup("all");
    const Range range = input->range;
    const bool decades = range.min > 0 && range.max > 200 * range.min;
    const Range counted = decades ? (Range){log10(range.min), log10(range.max)} : range;
    const double step = MAX(number_step_below(range_span(counted) / 2), decades || input->integer);
    GString *list = g_string_new(NULL);
    for (int i = 0; (ceil(counted.min / step) + i) * step <= counted.max; i++) {
        const double value = number_multiple(ceil(counted.min / step) + i, step);
        g_string_append_printf(list, "%s%s", i > 0 ? " " : "",
                               number_exact(decades ? number_decimal(1, (int)value) : value).text);
    }
    return g_string_free(list, FALSE);
}

/* A booklet goes best by levels, then by a count, and then by what varies least. */
static double each_rank(const Variable *input)
{
    const Range range = input->range;
    return variable_is_discrete(input) ? -2
           : input->integer            ? -1
                                       : range_span(range) / MAX(fabs(range.min), fabs(range.max));
}

static gint by_each_rank(const void *a, const void *b)
{
    return sort_order(each_rank(*(const Variable *const *)a),
                      each_rank(*(const Variable *const *)b));
}

void each_advice_add(GError *refusal, Spec *spec, ChartRequest request)
{
    const Model *whole = request.model;
    if (refusal->code != ERROR_UNTRUE || spec->inputs->len < 2)
        return;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (size_t i = 0; i < whole->n_inputs; i++)
        g_ptr_array_add(inputs, &whole->inputs[i]);
    g_ptr_array_sort(inputs, by_each_rank);
    /* Each trial takes longer with more inputs. */
    for (size_t i = 0; i < MIN(inputs->len, MOST_ADVICE_WORK / inputs->len); i++) {
        const Variable *input = inputs->pdata[i];
        g_autofree char *list = likely_each(input);
        if (!draws_with_each(spec, request, (SpecVariable *)spec_input(spec, input->name), list))
            continue;
        g_autofree char *reason = refusal->message;
        refusal->message = g_strdup_printf("%s. Give '%s' each=\"%s\", for a sheet of each value%s",
                                           reason, input->name, list,
                                           inputs->len == 2 && !variable_is_discrete(input)
                                               ? "; or give it those <level>s, for a curve of each"
                                               : "");
        return;
    }
}
