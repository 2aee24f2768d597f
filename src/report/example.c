#include "report/example.h"

#include "model/bound_results.h"
#include "model/cases/printed_digits.h"
#include "model/points.h"
#include "numeric/rng.h"
#include "page/markup.h"
#include "report/companion_tables.h"

enum {
    CANDIDATES = 200,
    STEPS_IN_RANGE = 10,
    POINTS_DECIMALS = 1,
    RESULT_DIGITS = 5,
    FITTED_DIGITS = 3,
    RANGE_DIGITS = 3,
    MOST_PLACES = 6
};

static bool can_draw(const GPtrArray *models, const double *values)
{
    for (size_t i = 0; i < models->len; i++) {
        g_autoptr(Case) worked = case_new(models->pdata[i], values, "", NULL);
        if (!worked || !case_check_result(worked, models->pdata[i], "", NULL))
            return false;
    }
    return true;
}

/* Where an input lies when at the fraction `t` of its scale, made round. */
static double round_value(const Variable *input, double t)
{
    if (variable_is_discrete(input))
        return floor(t * (double)input->n_levels * 0.999);
    const double value = function_probe(input->range, t);
    const double size = input->range.min > 0 ? value : INFINITY;
    const double step =
        number_step_below(fmin(range_span(input->range), 2 * size) / STEPS_IN_RANGE);
    return CLAMP(number_multiple(round(value / step), step), input->range.min, input->range.max);
}

/* The middle of every range first, then ever further from it. */
static double *typical_of_ranges(const GPtrArray *models)
{
    const Model *model = models->pdata[0];
    g_autoptr(Rng) random = rng_new(0, 0);
    g_autofree double *values = g_new(double, model->n_inputs);
    for (int candidate = 0; candidate < CANDIDATES; candidate++) {
        const double reach = fmin(2.0 * candidate / CANDIDATES, 1);
        for (size_t i = 0; i < model->n_inputs; i++) {
            const Variable *input = &model->inputs[i];
            values[i] = input->derivation
                            ? function_at(input->derivation, values)
                            : round_value(input, 0.5 + reach * (rng_fraction(random) - 0.5));
        }
        if (can_draw(models, values))
            return g_steal_pointer(&values);
    }
    return NULL;
}

double *example_typical(const GPtrArray *models)
{
    const Model *model = models->pdata[0];
    const size_t width = model->n_inputs;
    g_autofree double *means = g_new0(double, width);
    for (size_t i = 0; i < model->n_rows * width; i++)
        means[i % width] += model->rows[i] / (double)model->n_rows;
    const double *best = NULL;
    double least = INFINITY;
    for (size_t row = 0; row < model->n_rows; row++) {
        const double *values = model->rows + row * width;
        double distance = 0;
        for (size_t i = 0; i < width; i++)
            distance += pow((values[i] - means[i]) / range_span(model->inputs[i].range), 2);
        if (distance < least && can_draw(models, values)) {
            least = distance;
            best = values;
        }
    }
    return best ? g_memdup2(best, width * sizeof *best) : typical_of_ranges(models);
}

int example_input_digits(const Model *model, const Case *worked, size_t input)
{
    const double value = worked->values[input];
    const int decimals = MAX(rounding_places(value, RESULT_DIGITS),
                             rounding_places(range_span(model->inputs[input].range), RANGE_DIGITS));
    return rounding_of_input(model, worked, input, decimals) + number_exponent(value) + 1;
}

/* To `digits` significant digits, or as many more as its range and its limits call for. */
static int result_places(const Result *result, double value, int digits)
{
    const int of_range = rounding_places(range_span(result->variable.range), RANGE_DIGITS - 1);
    return rounding_of_result(result, value, MAX(rounding_places(value, digits), of_range));
}

static Tabular *inputs_tabular(const GPtrArray *models, const Case *worked)
{
    const Model *first = models->pdata[0];
    Tabular *tabular = tabular_new(worked->name);
    tabular_columns(tabular, "Input", "Value", NULL);
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)points_free);
    for (size_t part = 0; part < models->len && model_is_additive(first); part++) {
        g_autofree char *header = g_strconcat("Points, ", companion_letter(part), NULL);
        tabular_column(tabular, models->len > 1 ? header : "Points");
        g_ptr_array_add(points, points_new(models->pdata[part]));
    }
    for (size_t i = 0; i < first->n_inputs; i++) {
        g_autofree char *title = markup_title(&first->inputs[i]);
        tabular_markup(tabular, title);
        if (!variable_is_discrete(&first->inputs[i]) &&
            (first->inputs[i].derivation || case_typed(worked, i) ||
             (worked->solved && worked->solved_input == i)))
            tabular_number(tabular, worked->values[i], example_input_digits(first, worked, i));
        else
            companion_value_cell(tabular, &first->inputs[i], worked->values[i]);
        for (size_t part = 0; part < points->len; part++)
            tabular_fixed(
                tabular,
                points_for_input(points->pdata[part], models->pdata[part], i, worked->values),
                POINTS_DECIMALS);
    }
    if (points->len > 0) {
        tabular_markup(tabular, "<b>Total</b>");
        tabular_text(tabular, NULL);
    }
    for (size_t part = 0; part < points->len; part++)
        tabular_fixed(
            tabular,
            points_total(points->pdata[part], model_sum(models->pdata[part], worked->values)),
            POINTS_DECIMALS);
    return tabular;
}

/* How a fitted result and its intervals are printed. */
typedef struct {
    int decimals;
    DecimalMark mark;
} Precision;

/* A probability near 1 keeps a digit of what it lacks. */
static Precision precision_of(const Result *result, double value, DecimalMark mark)
{
    const bool probability = result->kind == RESULT_PROBABILITY;
    const int doubt = MIN(rounding_places(1 - value, 2), MOST_PLACES);
    const int digits = probability ? doubt + number_exponent(value) + 1 : 0;
    return (Precision){result_places(result, value, MAX(FITTED_DIGITS, digits)), mark};
}

static Numeral fitted_text(double value, Precision precision)
{
    if (isinf(value))
        return value > 0 ? (Numeral){"∞"} : (Numeral){"−∞"};
    const int digits = MAX(precision.decimals + number_exponent(value) + 1, 1);
    /* A value is not rounded to nothing, as the end of an interval might be. */
    if (abs(precision.decimals) > MOST_PLACES ||
        number_round_places(value, precision.decimals) == 0)
        return number_typeset(value, digits, precision.mark);
    return number_typeset_fixed(number_round_places(value, precision.decimals), precision.decimals,
                                precision.mark);
}

static void append_interval(GString *text, const char *name, Range interval, Precision precision)
{
    if (!isnan(range_span(interval)))
        g_string_append_printf(text, "; 95%% %s interval %s to %s", name,
                               fitted_text(interval.min, precision).text,
                               fitted_text(interval.max, precision).text);
}

static void write_results(Document *document, const Model *model, size_t part, const Case *worked,
                          const Study *study, DecimalMark mark)
{
    for (size_t n = 0; n < model->n_results; n++) {
        const size_t i = model_nth_result(model, n);
        const double exact = model_exact_bound(model, i, worked->values);
        const double value =
            isnan(exact) ? model_result_stepped(model, i, worked->values, worked->results[i])
                         : exact;
        g_autofree char *title = markup_title(&model->results[i].variable);
        g_autoptr(GString) text = g_string_new(title);
        if (isnan(value)) {
            g_string_append(text, ": beyond its scale");
        } else if (!study) {
            const int decimals = result_places(&model->results[i], value, RESULT_DIGITS);
            g_string_append_printf(
                text, ": <b>%s</b>",
                number_typeset(number_round_places(value, decimals), 15, mark).text);
        } else {
            const Precision precision = precision_of(&model->results[i], value, mark);
            const Intervals intervals = fit_intervals(study->fit, part, i, worked->values);
            g_string_append_printf(text, ": <b>%s</b>", fitted_text(value, precision).text);
            append_interval(text, "confidence", intervals.confidence, precision);
            append_interval(text, "prediction", intervals.prediction, precision);
        }
        document_markup(document, g_string_append_c(text, '.')->str);
        const char *band = rounding_band(&model->results[i].variable, value);
        if (band)
            document_paragraph(document, "Band: %s.", band);
    }
}

void example_write(Document *document, const GPtrArray *models, const Case *const *cases,
                   const Study *study, DecimalMark mark)
{
    const Case *worked = cases[0];
    document_tabular(document, inputs_tabular(models, worked));
    for (size_t part = 0; part < models->len; part++)
        write_results(document, models->pdata[part], part, cases[part], study, mark);

    if (study && study->data->n_classes > 2)
        document_paragraph(document, "%s: %s.", models->len > 1 ? "Verdict" : "Most likely class",
                           study_class(study, worked->values));
    if (worked->observed_class || !isnan(worked->observed))
        document_paragraph(
            document, "Observed: %s.",
            worked->observed_class
                ? worked->observed_class
                : number_typeset(rounding_observed(models->pdata[0], worked), 15, mark).text);
}
