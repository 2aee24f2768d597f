/* The JSON is written directly, since a million cases as a tree would take gigabytes. */
#include "report/answer.h"

#include "base/number.h"
#include "model/bound_results.h"
#include "model/cases/printed_digits.h"
#include "page/escape.h"
#include "report/example.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_MODELS = 2, MOST_RESULTS = 2 * MOST_CLASSES };

static const Model *model_at(const Answerer *answerer, size_t part)
{
    return answerer->models->pdata[part];
}

void answer_quote(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_auto_t *string = json_string(valid);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(out, quoted);
    free(quoted);
}

static void remember(Answerer *answerer, const char *name)
{
    GString *quoted = g_string_new(NULL);
    answer_quote(quoted, name);
    g_hash_table_insert(answerer->quoted, (char *)name, g_string_free(quoted, FALSE));
}

Answerer *answerer_new(const GPtrArray *models, const Study *study)
{
    Answerer *answerer = g_new(Answerer, 1);
    *answerer = (Answerer){models, study, models->pdata[0],
                           g_ptr_array_new_with_free_func((GDestroyNotify)points_free),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (size_t part = 0; part < models->len; part++) {
        const Model *model = model_at(answerer, part);
        if (model_is_additive(model))
            g_ptr_array_add(answerer->points, points_new(model));

        for (size_t i = 0; i < model->n_results; i++)
            remember(answerer, model->results[i].variable.name);
        for (size_t i = 0; i < model->n_inputs; i++)
            remember(answerer, model->inputs[i].name);
    }
    for (size_t i = 0; study && i < study->data->n_classes; i++)
        remember(answerer, study->data->classes[i]);
    return answerer;
}

void answerer_free(Answerer *answerer)
{
    g_ptr_array_unref(answerer->points);
    g_hash_table_unref(answerer->quoted);
    g_free(answerer);
}

/* What is not known is NaN or NULL. */
typedef struct {
    struct {
        const char *name;
        double value;
        Intervals intervals;
    } results[MOST_RESULTS];
    size_t n_results; /* of all the models, in turn */
    double totals[MOST_MODELS];
    const char *class_name;
    char *note;
} Answer;

static void answer_clear(Answer *answer)
{
    g_free(answer->note);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

/* A probability in a tail is no result, but its size is still worth knowing. */
static char *describe_beyond(const Model *model, size_t result, const double *values, double beyond)
{
    g_autofree char *note = case_describe_beyond(model, result, beyond);
    const double p = model->results[result].kind == RESULT_PROBABILITY
                         ? model_result(model, result, values)
                         : NAN;
    if (!(MIN(p, 1 - p) > 1e-12))
        return g_steal_pointer(&note);
    return g_strdup_printf("%s (the model gives about %s)", note,
                           number_plain(p, p < 0.5 ? 2 : 1 - number_exponent(1 - p)).text);
}

/* Takes over `note`. */
static void add_note(Answer *answer, char *note)
{
    g_autofree char *earlier = answer->note, *next = note;
    answer->note = earlier ? g_strconcat(earlier, "; ", next, NULL) : g_steal_pointer(&next);
}

/* Puts the bounds that hold for such a case in place of those that its scales give. */
static void allow_for_remoteness(Answer *answer, const Model *model, const double *values)
{
    add_note(answer, g_strdup("this case is unlike almost any test: each input is within its "
                              "range, but few tests or none combine them so"));
    for (size_t i = 1; i < model->n_results && !isnan(answer->results[0].value); i++) {
        const double exact = model_exact_bound(model, i, values);
        if (isnan(exact) || exact == answer->results[i].value)
            continue;
        add_note(answer, g_strdup_printf("'%s' is %s for it, not the %s of its scale",
                                         answer->results[i].name, number_plain(exact, 4).text,
                                         number_plain(model_result(model, i, values), 4).text));
        answer->results[i].value = exact;
    }
}

static void work_out(Answer *answer, const Answerer *answerer, const Question *question)
{
    const Study *study = question->refusal ? NULL : answerer->study;
    const double *values = question->values;
    *answer = (Answer){.note = g_strdup(question->refusal)};
    answer->class_name = study ? study_class(study, values) : NULL;
    for (size_t part = 0; part < answerer->models->len; part++) {
        const Model *model = model_at(answerer, part);
        const bool sums = !question->refusal && model_is_additive(model);
        const double sum = sums ? model_sum(model, values) : NAN;
        answer->totals[part] = sums ? points_total(answerer->points->pdata[part], sum) : NAN;
        for (size_t i = 0; i < model->n_results; i++) {
            const size_t k = answer->n_results++;
            const double value = question->refusal ? NAN
                                 : sums            ? model_result_of_sum(model, i, values, sum)
                                                   : model_result_in_range(model, i, values);
            if (!isfinite(value) && !question->refusal)
                add_note(answer, describe_beyond(model, i, values, value));
            answer->results[k].name = model->results[i].variable.name;
            answer->results[k].value =
                isfinite(value) ? model_result_stepped(model, i, values, value) : NAN;
            answer->results[k].intervals = study && isfinite(value)
                                               ? fit_intervals(study->fit, part, i, values)
                                               : (Intervals){{NAN, NAN}, {NAN, NAN}};
        }
    }
    if (!question->refusal && model_is_unlike_tests(answerer->model, values))
        allow_for_remoteness(answer, answerer->model, values);
}

void answer_write(const Answerer *answerer, const Case *worked, DecimalMark mark,
                  Document *document)
{
    /* A pair of models has the same inputs, so the second takes the case as the first read it. */
    g_autoptr(Case) second = answerer->models->len > 1
                                 ? case_new(answerer->models->pdata[1], worked->values, "", NULL)
                                 : NULL;
    example_write(document, answerer->models, (const Case *[]){worked, second}, answerer->study,
                  mark);
    g_auto(Answer) answer;
    work_out(&answer, answerer, &(Question){.values = worked->values});
    if (answer.note)
        document_paragraph(document, "Note: %s.", answer.note);
    if (!worked->solved)
        return;
    const Variable *input = &answerer->model->inputs[worked->solved_input];
    const double found = worked->values[worked->solved_input];
    const int digits = example_input_digits(answerer->model, worked, worked->solved_input);
    g_autofree char *value = variable_is_discrete(input)
                                 ? variable_value_text(input, found)
                                 : g_strdup(number_plain(found, digits).text);
    document_paragraph(document, "That needs %s = %s%s%s.", input->name, value,
                       input->unit ? " " : "", input->unit ? input->unit : "");
}

/* How many intervals the result at `index` among all has: none, confidence, or prediction too. */
static size_t count_intervals(const Answerer *answerer, size_t index)
{
    const Study *study = answerer->study;
    if (!study || dataset_has_classes(study->data))
        return study != NULL;
    const ResultKind kind = answerer->model->results[index].kind;
    return kind == RESULT_VALUE ? 2 : kind == RESULT_PROBABILITY;
}

static bool has_classes(const Answerer *answerer)
{
    return answerer->study && dataset_has_classes(answerer->study->data);
}

static bool has_bands(const Answerer *answerer)
{
    return answerer->model->results[0].variable.n_bands > 0;
}

static const char *band_of(const Answerer *answerer, const Answer *answer)
{
    return rounding_band(&answerer->model->results[0].variable, answer->results[0].value);
}

static void csv_text(GString *out, const char *text)
{
    g_string_append_c(out, ',');
    if (text)
        escape_text(out, text, TEXT_CSV);
}

static void csv_number(GString *out, double value)
{
    g_string_append_c(out, ',');
    if (isfinite(value))
        number_append(out, value);
}

void answer_csv_header(const Answerer *answerer, const CaseTable *table, GString *out)
{
    static const char *const columns[] = {"", " confidence low", " confidence high",
                                          " prediction low", " prediction high"};
    g_string_append(out, "case");
    for (size_t i = 0; i < answerer->model->n_inputs; i++) {
        /* Under its bare name, a converted column would pass for the one that was given. */
        const Variable *input = &answerer->model->inputs[i];
        g_autofree char *header = table && case_table_converts(table, i)
                                      ? g_strdup_printf("%s (%s)", input->name, input->unit)
                                      : g_strdup(input->name);
        csv_text(out, header);
    }
    for (size_t part = 0, k = 0; part < answerer->models->len; part++)
        for (size_t i = 0; i < model_at(answerer, part)->n_results; i++, k++)
            for (size_t j = 0; j <= 2 * count_intervals(answerer, k); j++) {
                g_autofree char *header = g_strconcat(
                    model_at(answerer, part)->results[i].variable.name, columns[j], NULL);
                csv_text(out, header);
            }
    const guint n_totals = answerer->points->len;
    g_string_append(out, n_totals > 1 ? ",total points A,total points B"
                         : n_totals   ? ",total points"
                                      : "");
    g_string_append(out, has_classes(answerer) ? ",class,note" : ",note");
    g_string_append(out, has_bands(answerer) ? ",band\n" : "\n");
}

bool answer_csv(const Answerer *answerer, const Question *question, GString *out)
{
    g_auto(Answer) answer;
    work_out(&answer, answerer, question);
    if (question->row)
        number_append(out, (double)question->row);
    else if (question->worked->name)
        escape_text(out, question->worked->name, TEXT_CSV);
    for (size_t i = 0; i < answerer->model->n_inputs; i++) {
        const Variable *input = &answerer->model->inputs[i];
        const double value = question->values[i];
        if (variable_is_discrete(input) && !isnan(value))
            csv_text(out, input->levels[(size_t)value].name);
        else
            csv_number(out, value);
    }
    for (size_t k = 0; k < answer.n_results; k++) {
        const Intervals *intervals = &answer.results[k].intervals;
        const double cells[] = {answer.results[k].value, intervals->confidence.min,
                                intervals->confidence.max, intervals->prediction.min,
                                intervals->prediction.max};
        for (size_t j = 0; j <= 2 * count_intervals(answerer, k); j++)
            csv_number(out, cells[j]);
    }
    for (size_t part = 0; part < answerer->points->len; part++)
        csv_number(out, answer.totals[part]);
    if (has_classes(answerer))
        csv_text(out, answer.class_name);
    csv_text(out, answer.note);
    if (has_bands(answerer))
        csv_text(out, band_of(answerer, &answer));
    g_string_append_c(out, '\n');
    return !isnan(answer.results[0].value);
}

/* Starts a member or an element, after a comma unless it is the first. `key` is already quoted. */
static void json_start(GString *out, const char *key)
{
    const char last = out->str[out->len - 1];
    if (last != '{' && last != '[')
        g_string_append_len(out, ", ", 2);
    if (key)
        g_string_append_len(g_string_append(out, key), ": ", 2);
}

static void json_member(GString *out, const char *key, double value)
{
    if (!isfinite(value))
        return;
    json_start(out, key);
    number_append(out, value);
}

static void json_text(GString *out, const char *key, const char *text)
{
    if (!text)
        return;
    json_start(out, key);
    answer_quote(out, text);
}

/* Returns the place to go back to if the object stays empty. */
static size_t json_open(GString *out, const char *key)
{
    const size_t before = out->len;
    json_start(out, key);
    g_string_append_c(out, '{');
    return before;
}

static void json_close(GString *out, size_t before)
{
    if (out->str[out->len - 1] == '{')
        g_string_truncate(out, before);
    else
        g_string_append_c(out, '}');
}

static const char *key_of(const Answerer *answerer, const char *name)
{
    return g_hash_table_lookup(answerer->quoted, name);
}

static void json_input(GString *out, const Answerer *answerer, size_t index, const double *values)
{
    const Variable *input = &answerer->model->inputs[index];
    if (variable_is_discrete(input))
        json_text(out, key_of(answerer, input->name), input->levels[(size_t)values[index]].name);
    else
        json_member(out, key_of(answerer, input->name), values[index]);
}

static void json_intervals(GString *out, const Answerer *answerer, const Answer *answer,
                           bool prediction)
{
    const size_t before = json_open(out, prediction ? "\"prediction\"" : "\"confidence\"");
    for (size_t k = 0; k < answer->n_results; k++) {
        const Intervals *intervals = &answer->results[k].intervals;
        const Range interval = prediction ? intervals->prediction : intervals->confidence;
        const size_t inner = json_open(out, key_of(answerer, answer->results[k].name));
        json_member(out, "\"low\"", interval.min);
        json_member(out, "\"high\"", interval.max);
        json_close(out, inner);
    }
    json_close(out, before);
}

static void json_points(GString *out, const Answerer *answerer, size_t part, const double *values,
                        double total)
{
    const Model *model = model_at(answerer, part);
    const size_t before = json_open(out, "\"points\"");
    for (size_t i = 0; i < model->n_inputs; i++)
        json_member(out, key_of(answerer, model->inputs[i].name),
                    points_for_input(answerer->points->pdata[part], model, i, values));
    json_close(out, before);
    json_member(out, "\"total\"", total);
}

static void json_case(GString *out, const Answerer *answerer, const Case *worked)
{
    json_text(out, "\"name\"", worked->name);
    const size_t before = json_open(out, "\"inputs\"");
    for (size_t i = 0; i < answerer->model->n_inputs; i++)
        json_input(out, answerer, i, worked->values);
    json_close(out, before);
    if (worked->solved)
        json_text(out, "\"solved\"", answerer->model->inputs[worked->solved_input].name);
    if (worked->observed_class)
        json_text(out, "\"observed\"", worked->observed_class);
    else
        json_member(out, "\"observed\"", worked->observed);
}

bool answer_json(const Answerer *answerer, const Question *question, GString *out)
{
    g_auto(Answer) answer;
    work_out(&answer, answerer, question);
    const Case *worked = question->worked;
    g_string_append_c(out, '{');
    json_member(out, "\"row\"", question->row ? (double)question->row : NAN);
    if (worked)
        json_case(out, answerer, worked);

    const size_t before = json_open(out, "\"results\"");
    for (size_t k = 0; k < answer.n_results; k++)
        json_member(out, key_of(answerer, answer.results[k].name), answer.results[k].value);
    if (worked && worked->solved)
        json_input(out, answerer, worked->solved_input, question->values);
    json_close(out, before);
    if (answerer->study) {
        json_intervals(out, answerer, &answer, false);
        json_intervals(out, answerer, &answer, true);
    }

    for (size_t part = 0; part < answerer->points->len && !question->refusal; part++) {
        const bool paired = answerer->points->len > 1;
        const size_t outer = paired ? json_open(out, part == 0 ? "\"A\"" : "\"B\"") : 0;
        json_points(out, answerer, part, question->values, answer.totals[part]);
        if (paired)
            json_close(out, outer);
    }
    if (answer.class_name) {
        json_start(out, "\"class\"");
        g_string_append(out, key_of(answerer, answer.class_name));
    }
    json_text(out, "\"band\"", band_of(answerer, &answer));
    json_text(out, "\"note\"", answer.note);
    g_string_append_c(out, '}');
    return !isnan(answer.results[0].value);
}
