/* A worked case, in words. */
#include "chart/text/sentences.h"

#include "base/translated_phrases.h"
#include "chart/text/case_values.h"
#include "model/bound_results.h"
#include "model/cases/printed_digits.h"
#include "model/points.h"
#include "page/markup.h"
#include "page/model_words.h"

static void say_points(GString *text, const Chart *chart, const Case *worked)
{
    const Model *model = chart->request.model;
    const DecimalMark mark = chart->request.theme->decimal;
    g_autoptr(Points) points = points_new(model);
    double printed = 0;
    g_autoptr(GString) sum = g_string_new(NULL);
    for (size_t i = 0; i < model->n_terms; i++) {
        const double score = points_of_term(points, model, i, worked->values);
        g_string_append_printf(sum, "%s%s", i ? " +\u00a0" : "",
                               number_typeset_fixed(score, 1, mark).text);
        printed += number_round_places(score, 1);
    }
    /* The rounded points need not add up to the rounded total. */
    const double total = points_total(points, model_sum(model, worked->values));
    if (model->n_terms > 1)
        g_string_append_printf(sum, " %s\u00a0%s", fabs(total - printed) > 0.05 ? "≈" : "=",
                               number_typeset_fixed(total, 1, mark).text);
    phrase_say(text, "case.points", "sum", sum->str, NULL);
}

static char *answer_markup(const Chart *chart, const Case *worked, size_t index)
{
    const Model *model = chart->request.model;
    g_autofree char *answer = markup_bold(
        result_titled_markup(chart->request.theme, model, index, worked->results[index]));
    const Variable *variable = &model->results[index].variable;
    if (variable->aside_unit) {
        g_autofree char *first = answer,
                        *second = second_unit_markup(chart->request.theme, variable,
                                                     worked->results[index]);
        answer = g_strdup_printf("%s (%s)", first, second);
    }
    const char *band = rounding_band(variable, worked->results[index]);
    if (!band)
        return g_steal_pointer(&answer);
    g_autofree char *name = markup_bold(g_markup_escape_text(band, -1));
    return phrase_markup("case.in_band", "result", answer, "band", name, NULL);
}

static void say_results(GString *paragraph, const Chart *chart, const Case *worked)
{
    const Model *model = chart->request.model;
    const DecimalMark mark = chart->request.theme->decimal;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t n = 0; n < model->n_results; n++) {
        const size_t i = model_nth_result(model, n);
        if (isfinite(worked->results[i]))
            phrase_join(text, phrase_between_numbers(mark), answer_markup(chart, worked, i));
    }
    const double sum = model->n_classes ? model_sum(model, worked->values) : 0;
    for (size_t i = 0; i < model->n_classes; i++)
        if (model->classes[i].range.min <= sum && sum < model->classes[i].range.max) {
            g_autofree char *name = g_markup_escape_text(model->classes[i].name, -1);
            phrase_join(text, "join.clauses", phrase_markup("case.likeliest", "class", name, NULL));
        }
    if (worked->observed_class || !isnan(worked->observed)) {
        g_autofree char *observed =
            worked->observed_class
                ? g_markup_escape_text(worked->observed_class, -1)
                : markup_quantity(number_typeset(rounding_observed(model, worked), 12, mark).text,
                                  &model->results[0].variable);
        phrase_join(text, "join.clauses", phrase_markup("case.observed", "value", observed, NULL));
    }
    phrase_say(paragraph, "case.results", "results", text->str, NULL);
}

/* The scales hold for cases like the tests. */
static void say_unlike(GString *text, const Chart *chart, const Case *worked)
{
    const Model *model = chart->request.model;
    const Theme *theme = chart->request.theme;
    if (!model_is_unlike_tests(model, worked->values))
        return;
    g_autoptr(GString) bounds = g_string_new(NULL);
    for (size_t i = 1; i < model->n_results; i++) {
        const double exact = model_exact_bound(model, i, worked->values);
        if (!isnan(exact) && exact != worked->results[i])
            phrase_join(bounds, phrase_between_numbers(theme->decimal),
                        markup_bold(result_markup(theme, model, i, exact)));
    }
    phrase_say(text, bounds->len ? "case.unlike_with_bounds" : "case.unlike", "results",
               bounds->str, NULL);
}

/* The class with the largest of a pair's four probabilities; in a tie, the lowest. */
static void say_verdict(GString *text, const Chart *chart, const Case *worked)
{
    const Result *best = NULL;
    double largest = -1;
    size_t sheet = 0;
    for (size_t rank = 0; rank < 4; rank++) {
        const Model *model = chart->request.model->pair[rank % 2];
        const size_t index = rank < 2;
        const double probability = model_result(model, index, worked->values);
        if (probability > largest) {
            largest = probability;
            best = &model->results[index];
            sheet = rank % 2;
        }
    }
    if (!best)
        return;
    g_autofree char *plain = estimand_class_name(&best->variable.estimand);
    g_autofree char *name = markup_bold(g_markup_escape_text(plain, -1));
    g_autofree char *value = result_value_markup(chart->request.theme, best, largest);
    phrase_say(text, "case.verdict", "class", name, "probability", value, "letter",
               sheet ? "B" : "A", NULL);
}

static void say_inputs(GString *text, const Chart *chart, const Case *worked)
{
    const Model *model = chart->request.model;
    const Theme *theme = chart->request.theme;
    g_autoptr(GString) values = g_string_new(NULL);
    for (size_t i = 0; i < model->n_inputs; i++) {
        g_autofree char *value = input_value_markup(theme, model, worked, i);
        char *given = statement_markup(&model->inputs[i], value);
        g_autofree char *second =
            other_name_markup(theme, &model->inputs[i], worked->values[i], case_typed(worked, i));
        if (second) {
            g_autofree char *first = given;
            given = g_strdup_printf("%s (%s)", first, second);
        }
        if (worked->solved && worked->solved_input == i) {
            g_autofree char *found = markup_bold(given);
            given = phrase_markup("case.found", "value", found, NULL);
        }
        phrase_join(values, phrase_between_numbers(theme->decimal), given);
    }
    phrase_say(text, "case.inputs", "values", values->str, NULL);
}

char *sentences_case(const Chart *chart, size_t index, bool with_points)
{
    const GPtrArray *cases = chart->request.cases;
    const Case *worked = cases->pdata[index];
    GString *text = g_string_new(NULL);
    g_autofree char *name = worked->name ? g_markup_escape_text(worked->name, -1) : NULL;
    phrase_join(
        text, "join.sentences",
        markup_bold(name ? phrase_markup("heading.named_case", "name", name, NULL)
                         : phrase_markup(phrase_for_count("heading.example", cases->len), "number",
                                         number_exact((double)index + 1).text, NULL)));
    say_inputs(text, chart, worked);
    if (chart->style->adds_points && with_points)
        say_points(text, chart, worked);
    say_results(text, chart, worked);
    say_unlike(text, chart, worked);
    if (chart->request.model->pair[0])
        say_verdict(text, chart, worked);
    return g_string_free(text, FALSE);
}
