/* How to read a chart. */
#include "chart/text/sentences.h"

#include "base/translated_phrases.h"
#include "chart/text/case_values.h"
#include "page/markup.h"

char *sentences_heading(const char *key)
{
    return markup_bold(phrase_markup(key, NULL));
}

void say_of_inputs(GString *paragraph, const char *key, const GPtrArray *inputs)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < inputs->len; i++)
        g_ptr_array_add(names, markup_name(inputs->pdata[i]));
    g_autofree char *list = phrase_list(names);
    if (names->len > 0)
        phrase_say(paragraph, phrase_for_count(key, names->len), "names", list, NULL);
}

/* An interaction has a row for each value of its partners. */
static void explain_rows(GString *key, const Chart *chart)
{
    bool any = false, numeric = false;
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Term *term = chart_scale(chart, i)->term;
        for (size_t j = 0; term && j < term->n_partners; j++) {
            any = true;
            numeric |= !variable_is_discrete(&chart->request.model->inputs[term->partners[j]]);
        }
    }
    if (any)
        phrase_say(key, numeric ? "key.rows_of_values" : "key.rows_of_levels", NULL);
}

/* An input may have several scales, or one that leaves out part of its range. */
static void explain_inputs(GString *key, const Chart *chart)
{
    const Model *model = chart->request.model;
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    size_t most = 0;
    for (Variable *input = model->inputs; input < model->inputs + model->n_inputs; input++) {
        size_t count = 0;
        bool shortened = false;
        for (size_t i = 0; i < chart->scales->len; i++) {
            const Scale *scale = chart_scale(chart, i);
            if (scale->role != ROLE_INPUT || scale->variable != input || scale->term)
                continue;
            count++;
            shortened |= scale->range.min > input->range.min || scale->range.max < input->range.max;
        }
        if (count > 1)
            g_ptr_array_add(repeated, input);
        most = MAX(most, count);
        if (shortened) {
            g_autofree char *name = markup_name(input);
            phrase_say(key, "key.short_scale", "name", name, NULL);
        }
    }
    if (chart->style->names_repeats)
        say_of_inputs(key, most > 2 ? "key.several_scales" : "key.two_scales", repeated);
}

/* The label of a flat end, such as "≥0.02", does not show where the range stops. */
static void state_range(GString *key, const Chart *chart, const Variable *input)
{
    bool hidden = false;
    for (size_t i = 0; i < chart->scales->len && !variable_is_discrete(input); i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role == ROLE_INPUT && scale->variable == input && scale->ticks->len > 2)
            hidden |= scale_tick_is_shared(scale, 0) ||
                      scale_tick_is_shared(scale, scale->ticks->len - 2);
    }
    if (!hidden)
        return;
    const Theme *theme = chart->request.theme;
    g_autofree char *name = markup_name(input), *min = value_markup(theme, input, input->range.min);
    g_autofree char *numeral = value_markup(theme, input, input->range.max);
    g_autofree char *max = markup_quantity(numeral, input);
    phrase_say(key, "key.range", "name", name, "min", min, "max", max, NULL);
}

bool result_has_ticks(const Chart *chart, size_t result, bool on_step)
{
    const Scale *scale = chart_find(chart, ROLE_RESULT, result);
    if (!chart->request.model->results[result].variable.rounding.function)
        return false;
    for (size_t i = 0; scale && i < scale->ticks->len; i++)
        if (scale_tick(scale, i)->on_step == on_step)
            return true;
    return !scale && on_step;
}

static void explain_rounding(GString *key, const Chart *chart, size_t index)
{
    const Variable *result = &chart->request.model->results[index].variable;
    g_autofree char *name = markup_result_name(chart->request.model, index);
    if (result_has_ticks(chart, index, true))
        phrase_say(key,
                   result->rounding.way == ROUND_UP ? "rounding.stretches_lower"
                                                    : "rounding.stretches_higher",
                   "name", name, NULL);
    if (result_has_ticks(chart, index, false))
        rounding_say(key, result, name, chart->request.theme->decimal);
}

char *sentences_key(const Chart *chart)
{
    const Model *model = chart->request.model;
    GString *key = g_string_new(NULL);
    phrase_join(key, "join.sentences", sentences_heading("heading.key"));
    g_autoptr(GPtrArray) derived = g_ptr_array_new();
    for (size_t i = 0; i < model->n_inputs; i++)
        if (model->inputs[i].derivation)
            g_ptr_array_add(derived, &model->inputs[i]);
    say_of_inputs(key, "key.derived", derived);
    for (const Variable *input = model->inputs; input < model->inputs + model->n_inputs; input++) {
        const size_t number = model_part_number(model, input->name);
        g_autofree char *name = number > 0 ? markup_name(input) : NULL;
        if (name)
            phrase_say(key, "key.brought", "name", name, "number",
                       number_exact((double)number).text, NULL);
    }
    chart->style->explain(key, chart);
    for (size_t i = 0; i < model->n_results; i++)
        explain_rounding(key, chart, i);
    explain_rows(key, chart);
    explain_inputs(key, chart);
    for (size_t i = 0; i < model->n_inputs; i++)
        state_range(key, chart, &model->inputs[i]);
    if (chart_shows_spread(chart, model->inputs))
        phrase_say(key, "key.data_bars", NULL);
    if (model->pair[0])
        phrase_say(key, "key.verdict", NULL);
    return g_string_free(key, FALSE);
}
