/* How far a chart's readings may be out. */
#include "chart/text/sentences.h"

#include "base/translated_phrases.h"
#include "chart/reading/reader.h"
#include "chart/reading/typical_cases.h"
#include "chart/text/fit_sentences.h"
#include "model/sum_ranges.h"
#include "page/markup.h"

/* A miss is printed if it is more than a pencil line. */
#define NOTICEABLE_MISS_MM 0.1
/* Where the error is this many times its mean, the caption says where. */
#define UNEVEN_ERROR 2.0

GPtrArray *sentences_slight_inputs(const Chart *chart)
{
    const Model *model = chart->request.model;
    GPtrArray *slight = g_ptr_array_new();
    if (!chart->request.typical)
        return slight;
    /* The link's slope, as an RMS over the same cases as the reading error. */
    const size_t count = typical_cases_count(chart->request.typical, model);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(result_slope(&model->results[0], typical_case(chart->request.typical, model,
                                                                     i)[model->n_inputs]),
                       2);
    for (size_t i = 0; i < model->n_terms; i++)
        if (range_span(model_term_range(model, &model->terms[i])) * sqrt(squares / (double)count) <
            chart->accuracy.error)
            g_ptr_array_add(slight, &model->inputs[model->terms[i].input]);
    return slight;
}

/* Two significant digits, even if the second is a zero. */
static Numeral error_numeral(double error, DecimalMark mark)
{
    const int exponent = number_exponent(number_round(error, 2));
    return exponent < -4 || exponent > 5 ? number_typeset(error, 2, mark)
                                         : number_typeset_fixed(error, 1 - exponent, mark);
}

static char *error_markup(double error, const Variable *result, DecimalMark mark)
{
    return markup_quantity(error_numeral(error, mark).text, result);
}

static char *reading_error_sentence(const Chart *chart)
{
    const Result *result = &chart->request.model->results[0];
    const DecimalMark mark = chart->request.theme->decimal;
    const Accuracy accuracy = chart->accuracy;
    g_autofree char *error = error_markup(accuracy.error, &result->variable, mark),
                    *worst = error_markup(number_round_up(accuracy.worst_error), &result->variable,
                                          mark);
    g_autofree char *stated = result->kind == RESULT_PROBABILITY
                                  ? phrase_markup("reading.in_probability", "error", error, NULL)
                                  : g_strdup(error);
    const Numeral slip = number_typeset(SLIP_MM, 2, mark);
    if (result_has_ticks(chart, 0, true) && !result_has_ticks(chart, 0, false)) {
        const Scale *scale = chart_find(chart, ROLE_RESULT, 0);
        const double rms_mm = scale ? accuracy.slip_share * scale_length_mm(scale) : 1;
        return phrase_markup(
            "reading.near_boundary", "slip", slip.text, "error",
            number_typeset_fixed(rms_mm, 2, mark).text, "near",
            number_typeset_fixed(2.5 * rms_mm + accuracy.miss_mm + 0.05, 1, mark).text, NULL);
    }
    const double unevenness = accuracy.worst_error / accuracy.error;
    if (!(unevenness > UNEVEN_ERROR))
        return phrase_markup(g_str_equal(error, worst) ? "reading.error" : "reading.error_rising",
                             "error", stated, "slip", slip.text, "worst", worst, NULL);
    /* On a logarithmic scale, it is the error's share of the result that varies least. */
    if (result->kind == RESULT_VALUE && variable_has_true_zero(&result->variable) &&
        accuracy.worst_share < unevenness * accuracy.share)
        return phrase_markup("reading.error_as_share", "slip", slip.text, "percent",
                             error_numeral(100 * accuracy.share, mark).text, "worst_percent",
                             error_numeral(number_round_up(100 * accuracy.worst_share), mark).text,
                             NULL);
    return phrase_markup("reading.error_rising_near", "error", stated, "slip", slip.text, "worst",
                         worst, "value", number_typeset(accuracy.worst_at, 2, mark).text, NULL);
}

static void say_further_errors(GString *text, const Chart *chart)
{
    const Model *model = chart->request.model;
    for (size_t i = 1; model->parts && i < model->n_results; i++) {
        const FurtherError further = chart->accuracy.further[i];
        const DecimalMark mark = chart->request.theme->decimal;
        g_autofree char *name = markup_result_name(model, i);
        g_autofree char *error =
            further.share > 0 && variable_has_true_zero(&model->results[i].variable)
                ? phrase_markup("values.percent", "value",
                                error_numeral(100 * further.share, mark).text, NULL)
                : error_markup(further.error > 0 ? further.error : chart->accuracy.error,
                               &model->results[i].variable, mark);
        phrase_say(text, "reading.further", "name", name, "error", error, NULL);
    }
}

static void say_reading_error(GString *text, const Chart *chart)
{
    g_autofree char *name = markup_result_name(chart->request.model, 0);
    g_autofree char *sentence = reading_error_sentence(chart);
    if (chart->request.model->parts)
        phrase_say(text, "reading.of_result", "name", name, "sentence", sentence, NULL);
    else
        phrase_join(text, "join.sentences", g_steal_pointer(&sentence));
    say_further_errors(text, chart);
    const double miss_mm = ceil(100 * chart->accuracy.miss_mm + 1e-9) / 100;
    if (chart->fitted || chart->accuracy.miss_mm > NOTICEABLE_MISS_MM)
        phrase_say(text, "reading.miss", "miss",
                   number_typeset_fixed(miss_mm, 2, chart->request.theme->decimal).text, NULL);
    g_autoptr(GPtrArray) slight = sentences_slight_inputs(chart);
    say_of_inputs(text, "reading.slight", slight);
}

char *sentences_accuracy(const Chart *chart)
{
    GString *text = g_string_new(NULL);
    phrase_join(text, "join.sentences", sentences_heading("heading.accuracy"));
    const size_t bare = text->len;
    g_autoptr(GPtrArray) fit = fit_sentences(chart->request.model, chart->request.theme->decimal);
    for (size_t i = 0; i < fit->len && chart_shows(chart, PART_FIT); i++)
        phrase_join(text, "join.sentences", g_markup_escape_text(fit->pdata[i], -1));
    if (chart_shows(chart, PART_READING_ERROR))
        say_reading_error(text, chart);
    return g_string_free(text, text->len == bare);
}
