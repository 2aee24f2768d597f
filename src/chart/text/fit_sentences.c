#include "chart/text/fit_sentences.h"

#include "base/translated_phrases.h"
#include "model/bound_results.h"

#include <math.h>

static Numeral count_text(size_t count)
{
    return number_typeset_fixed((double)count, 0, DECIMAL_POINT);
}

/* Rounded, but never up to a perfect score. */
static Numeral score_text(double value, double perfect, int decimals, DecimalMark mark)
{
    while (decimals < 6 && value < perfect && perfect - value <= 0.5 * pow(10, -decimals))
        decimals++;
    return number_typeset_fixed(value, decimals, mark);
}

static Numeral percent_text(double share, DecimalMark mark)
{
    return isnan(share) ? (Numeral){""} : score_text(100 * share, 100, 1, mark);
}

static char *quantity_text(double value, int digits, const Model *model, DecimalMark mark)
{
    return g_strjoin(" ", number_typeset(value, digits, mark).text, model->results[0].variable.unit,
                     NULL);
}

/* Takes `longer`, which may have been made from the text that it replaces. */
static void reword(char **text, char *longer)
{
    g_free(*text);
    *text = longer;
}

static char *rows_text(const char *key, const char *rows, size_t count)
{
    return phrase_text(key, "rows", rows, "count", count_text(count).text, NULL);
}

static char *method_name(const Evidence *fit)
{
    if (fit->typed)
        return phrase_text(fit->n_parameters > 0 ? "method.parameters" : "method.equation", NULL);
    g_autofree char *own = g_strconcat("method.", fit->family, NULL);
    return phrase_text(phrase_exists(own) ? own : "method.other", "family", fit->family, NULL);
}

static char *method_sentence(const Evidence *fit, DecimalMark mark)
{
    g_autofree char *method = method_name(fit);
    if (fit->curves_chosen)
        reword(&method, phrase_text("method.curves", "method", method, NULL));
    if (fit->firth)
        reword(&method, phrase_text("method.firth", "method", method, NULL));
    else if (!isnan(fit->ridge))
        reword(&method, phrase_text("method.ridge", "method", method, "penalty",
                                    number_typeset(fit->ridge, 6, mark).text, NULL));
    g_autofree char *rows =
        rows_text(phrase_for_count("method.rows", fit->n_rows), "", fit->n_rows);
    if (fit->n_tests > fit->n_rows)
        reword(&rows, rows_text("method.tests_in_rows", rows, fit->n_tests));
    if (fit->n_series > 1)
        reword(&rows, rows_text("method.rows_in_series", rows, fit->n_series));
    if (fit->n_events > 0)
        reword(&rows,
               rows_text(phrase_for_count("method.events", fit->n_events), rows, fit->n_events));
    const char *where =
        fit->units_converted ? "method.rows_where_unconverted" : "method.rows_where";
    if (fit->where)
        reword(&rows, phrase_text(where, "rows", rows, "condition", fit->where, NULL));
    const char *key = fit->n_dropped ? "method.sentence_with_dropped" : "method.sentence";
    return phrase_text(phrase_for_count(key, fit->n_dropped), "method", method, "rows", rows,
                       "count", count_text(fit->n_dropped).text, NULL);
}

static char *main_scores(const Model *model, DecimalMark mark)
{
    const Evidence *fit = &model->evidence;
    if (fit->censored)
        return phrase_text(
            "score.concordance", "concordance",
            isnan(fit->concordance) ? "–" : score_text(fit->concordance, 1, 2, mark).text, NULL);
    if (isnan(fit->accuracy)) {
        g_autofree char *rmse = quantity_text(fit->rmse, 3, model, mark);
        return isnan(fit->r2)
                   ? phrase_text("score.rmse", "rmse", rmse, NULL)
                   : phrase_text("score.r2_and_rmse", "r2", score_text(fit->r2, 1, 2, mark).text,
                                 "rmse", rmse, NULL);
    }
    const Numeral percent = percent_text(fit->accuracy, mark);
    if (fit->n_classes == 2 && !isnan(fit->auc))
        return phrase_text("score.auc_and_accuracy", "auc", score_text(fit->auc, 1, 2, mark).text,
                           "percent", percent.text, NULL);
    const double *pair = fit->pair_accuracy;
    const char *key = fit->n_classes == 2        ? "score.accuracy"
                      : isnan(pair[0] + pair[1]) ? "score.classes"
                                                 : "score.pairs";
    return phrase_text(key, "percent", percent.text, "count", count_text(fit->n_classes).text,
                       "percent_a", percent_text(pair[0], mark).text, "percent_b",
                       percent_text(pair[1], mark).text, NULL);
}

static char *scores_sentence(const Model *model, DecimalMark mark)
{
    const Evidence *fit = &model->evidence;
    g_autoptr(GString) scores = g_string_new(NULL);
    phrase_join(scores, "join.clauses", main_scores(model, mark));
    if (!isnan(fit->ordinal_accuracy))
        phrase_join(scores, "join.clauses",
                    phrase_text("score.ordinal", "percent",
                                percent_text(fit->ordinal_accuracy, mark).text, "count",
                                count_text(fit->n_classes).text, NULL));
    if (!isnan(fit->coverage))
        phrase_join(
            scores, "join.clauses",
            phrase_text(model_count_bounds(model) > 1 ? "score.first_coverage" : "score.coverage",
                        "percent", percent_text(fit->coverage, mark).text, NULL));
    if (!fit->scheme)
        return phrase_text("validation.none", "scores", scores->str, NULL);
    g_autofree char *scheme =
        phrase_text(phrase_for_count(fit->scheme, fit->scheme_size), "count",
                    count_text(fit->scheme_size).text, "group", fit->group ? fit->group : "", NULL);
    if (fit->whole_series)
        reword(&scheme, phrase_text("validation.whole_series", "scheme", scheme, NULL));
    const char *key = fit->n_skipped ? "validation.sentence_with_skipped" : "validation.sentence";
    return phrase_text(phrase_for_count(key, fit->n_skipped), "scheme", scheme, "count",
                       count_text(fit->n_skipped).text, "scores", scores->str, NULL);
}

static char *ratios_sentence(TestRatios ratios, DecimalMark mark)
{
    return phrase_text("score.ratios", "mean", number_typeset_fixed(ratios.mean, 3, mark).text,
                       "cov", number_typeset_fixed(ratios.cov, 3, mark).text, "b",
                       number_typeset_fixed(ratios.b, 3, mark).text, "v_delta",
                       number_typeset_fixed(ratios.v_delta, 3, mark).text, NULL);
}

/* NULL if the tests tie no inputs together. */
static char *ties_sentence(const Model *model)
{
    g_autoptr(GString) groups = g_string_new(NULL);
    for (size_t first = 0; first < model->n_inputs; first++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = first; i < model->n_inputs; i++)
            if (model->evidence.tied_to[i] == first)
                g_ptr_array_add(names, model->inputs[i].label ? model->inputs[i].label
                                                              : model->inputs[i].name);
        if (names->len > 1)
            phrase_join(groups, "join.groups", phrase_list(names));
    }
    return groups->len > 0 ? phrase_text("method.ties", "names", groups->str, NULL) : NULL;
}

static void add_step_sentences(GPtrArray *sentences, const Model *model, DecimalMark mark)
{
    const Result *median = &model->results[0];
    g_autofree char *error = quantity_text(number_round_up(median->step_error), 2, model, mark);
    g_autofree char *limit = quantity_text(median->variable.range.max, 6, model, mark);
    g_ptr_array_add(sentences, phrase_text("method.steps", "error", error, NULL));
    if (median->unreached_above)
        g_ptr_array_add(sentences, phrase_text("method.unreached", "limit", limit, NULL));
}

GPtrArray *fit_sentences(const Model *model, DecimalMark mark)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    const Evidence *fit = &model->evidence;
    if (!fit->family)
        return sentences;
    g_ptr_array_add(sentences, method_sentence(fit, mark));
    if (fit->weights)
        g_ptr_array_add(sentences, phrase_text(fit->of_means ? "method.means" : "method.weights",
                                               "weights", fit->weights, NULL));
    if (fit->typed && !isnan(fit->ratios.mean))
        g_ptr_array_add(sentences, ratios_sentence(fit->ratios, mark));
    /* An equation that owes nothing to the rows is not flattered by them. */
    if (!fit->typed || fit->n_parameters > 0 || fit->scheme)
        g_ptr_array_add(sentences, scores_sentence(model, mark));
    if (fit->rare_bound)
        g_ptr_array_add(sentences, phrase_text("method.rare_bound", NULL));
    if (!isnan(fit->longest)) {
        g_autofree char *limit = quantity_text(fit->longest, 6, model, mark);
        g_ptr_array_add(sentences, phrase_text("method.longest", "limit", limit, NULL));
    }
    char *ties = ties_sentence(model);
    if (ties)
        g_ptr_array_add(sentences, ties);
    if (model->results[0].steps)
        add_step_sentences(sentences, model, mark);
    return sentences;
}
