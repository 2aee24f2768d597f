#include "fit/shape/derived_inputs.h"

#include "fit/data/identifier_columns.h"

#include <math.h>

enum { MOST_PAIRED = 14, SHORTLIST = 4 };

static bool has_ratio(const AdditiveModel *model, const CurveArgument *a, const CurveArgument *b)
{
    for (size_t i = 0; i < model->n_smooths; i++) {
        const CurveArgument *argument = &model->smooths[i].argument;
        if (argument_uses(argument, a->inputs[0]) && argument_uses(argument, b->inputs[0]))
            return true;
    }
    return false;
}

/* Water ÷ cement means something, and slag ÷ age does not. Without units, only a heading can tell.
 */
static bool is_own_kind(const Feature *feature)
{
    size_t n_words;
    return !feature->unit &&
           heading_count_listed(
               feature->variable.name,
               "age time duration year years month months week weeks day days hour "
               "hours cycle cycles temp temperature",
               &n_words) > 0;
}

static void add_pair(GArray *arguments, const AdditiveModel *model, const CurveArgument *a,
                     const CurveArgument *b, Rows rows)
{
    const Feature *features = model->problem->design->data->features;
    const Feature *first = &features[a->inputs[0]], *second = &features[b->inputs[0]];
    if (g_strcmp0(first->unit, second->unit) != 0 || is_own_kind(first) || is_own_kind(second))
        return;
    CurveArgument argument;
    if (!has_ratio(model, a, b) &&
        (argument_combine(&argument, a, b, rows) || argument_combine(&argument, b, a, rows)))
        g_array_append_val(arguments, argument);
}

GArray *derived_list(const AdditiveModel *model, Rows rows)
{
    g_autofree guint32 *order = additive_rank_smooths(model);
    size_t count = 0;
    for (size_t i = 0; i < model->n_smooths && count < MOST_PAIRED; i++)
        if (!model->smooths[order[i]].argument.is_ratio)
            order[count++] = order[i];
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(CurveArgument));
    for (size_t j = 1; j < count; j++)
        for (size_t i = 0; i < j; i++)
            add_pair(arguments, model, &model->smooths[MIN(order[i], order[j])].argument,
                     &model->smooths[MAX(order[i], order[j])].argument, rows);
    return arguments;
}

/* Keeps the better of a smooth and the best curve of `argument`. */
static void try_argument(const TermSelector *selector, const CurveArgument *argument,
                         SmoothTerm *best, double *lowest)
{
    SmoothTerm smooth = {.argument = *argument};
    const double score = selector_choose(selector, &smooth, false);
    if (score < *lowest)
        *lowest = score, *best = smooth;
}

bool derived_choose(const AdditiveModel *model, const TermSelector *selector,
                    const GArray *arguments, Rows rows, double extra_cost, SmoothTerm *smooth)
{
    g_autofree double *gains = g_new(double, arguments->len);
    for (size_t i = 0; i < arguments->len; i++)
        gains[i] = selector_screen(selector, &g_array_index(arguments, CurveArgument, i));
    g_autofree guint32 *order = rank_falling(gains, arguments->len);
    double lowest = INFINITY;
    for (size_t i = 0; i < MIN(arguments->len, SHORTLIST) && gains[order[i]] > extra_cost / 2;
         i++) {
        const CurveArgument *argument = &g_array_index(arguments, CurveArgument, order[i]);
        try_argument(selector, argument, smooth, &lowest);
        CurveArgument inverse;
        if (argument_combine(&inverse, additive_argument_of(model, argument->inputs[1]),
                             additive_argument_of(model, argument->inputs[0]), rows))
            try_argument(selector, &inverse, smooth, &lowest);
    }
    return lowest < INFINITY;
}
