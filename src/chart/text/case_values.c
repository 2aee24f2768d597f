#include "chart/text/case_values.h"

#include "base/translated_phrases.h"
#include "chart/ticks/tick_value.h"
#include "model/cases/printed_digits.h"
#include "page/markup.h"

enum { GIVEN_DIGITS = 6, SHORT_DIGITS = 4, LEAST_DIGITS = 3, LEAST_PLAIN = -4, MOST_PLAIN = 6 };

/* A value takes the power of ten of its scale, so that it reads like the labels beside it, unless
 * it is far smaller than they are. */
static char *numeral_markup(const Theme *theme, const Variable *variable, double value,
                            int decimals)
{
    value = number_round_places(value, decimals);
    const int own = number_exponent(value), of_scale = ticks_exponent(variable->range);
    const int power = value == 0                              ? 0
                      : of_scale != 0 && own >= of_scale - 2  ? of_scale
                      : own < LEAST_PLAIN || own > MOST_PLAIN ? own
                                                              : 0;
    const Numeral numeral =
        number_typeset_fixed(number_decimal(value, -power), decimals + power, theme->decimal);
    return g_strconcat(numeral.text, power ? "×" : NULL, number_typeset_power(power).text, NULL);
}

/* A narrow range, such as 100 000 to 100 050, needs more digits than most. A value that has more
 * than anyone types has been converted or worked out, and needs fewer. */
static int given_places(const Variable *variable, double value)
{
    const int of_range = rounding_places(range_span(variable->range), SHORT_DIGITS);
    const int most = MAX(rounding_places(value, GIVEN_DIGITS), of_range);
    if (fabs(number_round_places(value, most) - value) <= 1e-12 * fabs(value) || most <= 0)
        return most;
    return MAX(MAX(rounding_places(value, SHORT_DIGITS), of_range), 0);
}

static char *given_markup(const Theme *theme, const Variable *variable, double value, int decimals)
{
    value = number_round_places(value, decimals);
    return numeral_markup(theme, variable, value, MIN(decimals, number_decimals(value)));
}

/* A little finer than a chart of this range can be read, and to three digits at least. What is left
 * of terms that cancel is 0. */
static int computed_places(const Variable *variable, double value)
{
    const Range range = variable->range;
    const int of_range = rounding_places(range_span(range) / 6, LEAST_DIGITS);
    if (variable->integer && fabs(value - round(value)) < 1e-9)
        return MIN(rounding_places(value, GIVEN_DIGITS), 0);
    if (value == 0 || (range.min < 0 && range.max > 0 && fabs(value) < 1e-14 * range_span(range)))
        return CLAMP(of_range, 0, -LEAST_PLAIN);
    return MAX(of_range, rounding_places(number_round(value, LEAST_DIGITS), LEAST_DIGITS));
}

char *value_markup(const Theme *theme, const Variable *variable, double value)
{
    if (!variable_is_discrete(variable))
        return given_markup(theme, variable, value, rounding_places(value, 12));
    g_autofree char *text = variable_level_text(variable, (size_t)value, theme->decimal);
    return g_markup_escape_text(text, -1);
}

char *input_value_markup(const Theme *theme, const Model *model, const Case *worked, size_t input)
{
    const Variable *variable = &model->inputs[input];
    const double value = worked->values[input];
    if (variable_is_discrete(variable))
        return value_markup(theme, variable, value);
    const bool computed = variable->derivation || model_part_number(model, variable->name) > 0 ||
                          (worked->solved && worked->solved_input == input);
    const int decimals = rounding_of_input(
        model, worked, input, (computed ? computed_places : given_places)(variable, value));
    return (computed ? numeral_markup : given_markup)(theme, variable, value, decimals);
}

static char *statement(const char *name, const Variable *variable, const char *value)
{
    g_autofree char *quantity = markup_quantity(value, variable);
    return g_strconcat(name, "\u00a0=\u00a0", quantity, NULL);
}

char *second_unit_markup(const Theme *theme, const Variable *variable, double value)
{
    const double second = function_of(variable->aside, value);
    const Range range = range_between(function_of(variable->aside, variable->range.min),
                                      function_of(variable->aside, variable->range.max));
    const Variable side = {.range = range, .unit = variable->aside_unit};
    g_autofree char *numeral = given_markup(theme, &side, second, computed_places(&side, second));
    if (*side.unit)
        return markup_quantity(numeral, &side);
    g_autofree char *label = g_markup_escape_text(variable->aside_label, -1);
    return statement(label, &(Variable){0}, numeral);
}

/* "20 ft", with the sheet's decimal mark and a typeset unit. */
static char *typed_markup(const Theme *theme, const char *typed)
{
    g_auto(GStrv) parts = g_strsplit(typed, " ", 2);
    double number;
    if (!number_parse(parts[0], &number))
        return g_markup_escape_text(typed, -1);
    return markup_quantity(number_typeset(number, 15, theme->decimal).text,
                           &(Variable){.unit = parts[1]});
}

char *other_name_markup(const Theme *theme, const Variable *variable, double value,
                        const char *typed)
{
    if (typed)
        return typed_markup(theme, typed);
    for (const Level *mark = variable->marks; mark < variable->marks + variable->n_marks; mark++)
        if (mark->value == value)
            return markup_note(&(SpecText){.text = mark->label});
    return NULL;
}

void rounding_say(GString *paragraph, const Variable *result, const char *name, DecimalMark mark)
{
    static const char *const keys[] = {[ROUND_DOWN] = "rounding.down",
                                       [ROUND_NEAREST] = "rounding.nearest",
                                       [ROUND_UP] = "rounding.up"};
    const Rounding rounding = result->rounding;
    const double rest = rounding.size > 0 ? fabs(remainder(rounding.offset / rounding.size, 1)) : 1;
    g_autofree char *size = markup_quantity(number_typeset(rounding.size, 12, mark).text, result);
    g_autofree char *to = phrase_markup(rest > 1e-9          ? "rounding.given"
                                        : rounding.size == 1 ? "rounding.whole"
                                                             : "rounding.multiple",
                                        "size", size, NULL);
    phrase_say(paragraph, keys[rounding.way], "name", name, "values", to, NULL);
}

char *statement_markup(const Variable *variable, const char *value)
{
    g_autofree char *name = markup_name(variable);
    return statement(name, variable, value);
}

char *result_value_markup(const Theme *theme, const Result *result, double value)
{
    const int decimals = result->kind == RESULT_PROBABILITY
                             ? MAX(LEAST_DIGITS, rounding_places(MIN(value, 1 - value), 2))
                             : computed_places(&result->variable, value);
    return numeral_markup(theme, &result->variable, value,
                          rounding_of_result(result, value, decimals));
}

char *result_markup(const Theme *theme, const Model *model, size_t index, double value)
{
    g_autofree char *name = markup_result_name(model, index);
    g_autofree char *numeral = result_value_markup(theme, &model->results[index], value);
    return statement(name, &model->results[index].variable, numeral);
}

char *result_titled_markup(const Theme *theme, const Model *model, size_t index, double value)
{
    const Result *result = &model->results[index];
    if (result->kind != RESULT_PROBABILITY || model->n_results == 1)
        return result_markup(theme, model, index, value);
    g_autofree char *title = markup_title(&result->variable);
    g_autoptr(GString) name = g_string_new(title);
    g_string_replace(name, " ≥ ", "\u00a0≥\u00a0", 0);
    g_autofree char *numeral = result_value_markup(theme, result, value);
    return statement(name->str, &result->variable, numeral);
}
