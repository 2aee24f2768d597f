#include "model/variable.h"

#include "base/error.h"
#include "base/names.h"
#include "base/number.h"
#include "numeric/bisection.h"

#include <math.h>

static void levels_free(Level *levels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_free(levels[i].name);
        g_free(levels[i].label);
    }
    g_free(levels);
}

void variable_clear(Variable *variable)
{
    g_free(variable->name);
    g_free(variable->estimand.subject);
    g_free(variable->label);
    g_free(variable->unit);
    g_free(variable->symbol);
    levels_free(variable->levels, variable->n_levels);
    g_clear_pointer(&variable->ticks, g_array_unref);
    g_clear_pointer(&variable->breaks, g_array_unref);
    g_free(variable->aside_unit);
    g_free(variable->aside_label);
    function_unref(variable->aside);
    levels_free(variable->marks, variable->n_marks);
    for (size_t i = 0; i < variable->n_bands; i++)
        g_free(variable->bands[i].name);
    g_free(variable->bands);
    function_unref(variable->derivation);
    function_unref(variable->rounding.function);
    *variable = (Variable){0};
}

double variable_nearest(const Variable *variable, double value)
{
    return variable->integer ? round(value) + 0.0 : value;
}

/* Its `inside` is the last place short of the edge. */
static Bisection find_edge(const Variable *variable, Range within, double value, bool past)
{
    const double limit = value * (1 + copysign(1e-13, past ? value : -value));
    Bisection edge = bisection_between(within.min, within.max, 120);
    while (bisection_next(&edge)) {
        const double held = variable_hold(variable, edge.middle);
        bisection_keep(&edge, past ? held <= limit : held < limit);
    }
    return edge;
}

/* An edge lies beside the number that was meant, by the margin that rounding is allowed. */
static double tidy_edge(Bisection edge, Range within)
{
    const double tidy =
        fabs(edge.outside) < 1e-14 * range_span(within) ? 0 : number_round(edge.outside, 12);
    return CLAMP(tidy, within.min, within.max);
}

double variable_step_edge(const Variable *variable, Range within, double value, bool past)
{
    return tidy_edge(find_edge(variable, within, value, past), within);
}

ResultStep variable_step(const Variable *variable, Range within, double value)
{
    const Range ends = variable_hold_range(variable, within);
    ResultStep step = {value, within, NAN, NAN};
    if (value > ends.min) {
        const Bisection edge = find_edge(variable, within, value, false);
        step.range.min = tidy_edge(edge, within);
        step.before = variable_hold(variable, edge.inside);
    }
    if (value < ends.max) {
        const Bisection edge = find_edge(variable, within, value, true);
        step.range.max = tidy_edge(edge, within);
        step.after = edge.outside < within.max ? variable_hold(variable, edge.outside) : ends.max;
    }
    return step;
}

Range variable_band_range(const Variable *variable, const Band *band)
{
    if (!variable->rounding.function)
        return band->range;
    const Range range = variable->range;
    return (Range){variable_step_edge(variable, range, band->range.min, false),
                   band->range.max >= variable_hold(variable, range.max)
                       ? range.max
                       : variable_step_edge(variable, range, band->range.max, false)};
}

static const char **level_texts(const Variable *variable, bool labels)
{
    const char **texts = g_new(const char *, variable->n_levels);
    for (size_t i = 0; i < variable->n_levels; i++)
        texts[i] = labels ? variable->levels[i].label : variable->levels[i].name;
    return texts;
}

bool variable_has_true_zero(const Variable *variable)
{
    return !variable->unit ||
           !g_regex_match_simple("^((°|deg) ?[CF]$|℃|℉|dB)", variable->unit, 0, 0);
}

bool variable_find_mark(const Variable *variable, const char *text, double *value)
{
    double number;
    for (size_t i = 0; i < variable->n_marks && !number_parse(text, &number); i++)
        if (g_str_equal(text, variable->marks[i].label)) {
            *value = variable->marks[i].value;
            return true;
        }
    return false;
}

bool variable_refuse_mark(const Variable *variable, const char *text, GError **error)
{
    g_autofree const char **names = g_new(const char *, variable->n_marks);
    for (size_t i = 0; i < variable->n_marks; i++)
        names[i] = variable->marks[i].label;
    g_autofree char *list = names_join(names, variable->n_marks);
    g_autofree char *range = variable_range_text(variable);
    return FAIL(error, ERROR_INPUT, "'%s' is given as '%s'; give a number from %s, or one of %s",
                variable->name, text, range, list);
}

bool variable_find_level(const Variable *variable, const char *text, size_t *level)
{
    g_autofree const char **names = level_texts(variable, false);
    if (names_find(names, variable->n_levels, text, level))
        return true;
    double wanted, number;
    if (number_parse(text, &wanted))
        for (*level = 0; *level < variable->n_levels; ++*level)
            if (number_parse(names[*level], &number) && number == wanted)
                return true;
    g_autofree const char **labels = level_texts(variable, true);
    return names_find(labels, variable->n_levels, text, level);
}

bool variable_refuse_level(const Variable *variable, const char *text, GError **error)
{
    g_autofree const char **names = level_texts(variable, false);
    g_autofree char *advice = names_suggest(names, variable->n_levels, text);
    return FAIL(error, ERROR_INPUT, "'%s' has no level '%s'; %s", variable->name, text, advice);
}

bool variable_admits(const Variable *variable, double value)
{
    const Range range = variable->range;
    /* An end near zero, on a scale that spans decades, gets no more than its own share. */
    const double slack = 1e-12 * range_span(range);
    return value >= range.min - (range.min == 0 ? slack : 1e-10 * fabs(range.min)) &&
           value <= range.max + (range.max == 0 ? slack : 1e-10 * fabs(range.max));
}

char *variable_level_text(const Variable *variable, size_t level, DecimalMark mark)
{
    /* Names such as 007 and 1.10 would lose something as numbers. */
    const char *label = variable->levels[level].label;
    double number;
    const bool plain = variable->numeric_levels && number_parse(label, &number) &&
                       g_str_equal(label, number_exact(number).text) &&
                       number_round(number, 15) == number;
    return g_strdup(plain ? number_typeset(number, 15, mark).text : label);
}

char *variable_value_text(const Variable *variable, double value)
{
    return g_strdup(variable_is_discrete(variable) ? variable->levels[(size_t)value].name
                                                   : number_plain(value, 6).text);
}

char *variable_range_text(const Variable *variable)
{
    const Range range = variable_hold_range(variable, variable->range);
    return g_strdup_printf("%s to %s%s%s", number_plain(range.min, 10).text,
                           number_plain(range.max, 10).text, variable->unit ? " " : "",
                           variable->unit ? variable->unit : "");
}

ExprSlot variable_slot(const Variable *variable, GPtrArray *storage)
{
    const size_t count = variable->n_levels;
    if (count == 0)
        return (ExprSlot){.name = variable->name};
    const char **levels = g_new(const char *, count);
    double *values = g_new(double, count);
    g_ptr_array_add(storage, levels);
    g_ptr_array_add(storage, values);
    bool numbers = true;
    for (size_t i = 0; i < count; i++) {
        levels[i] = variable->levels[i].name;
        values[i] = variable->levels[i].value;
        numbers &= !isnan(values[i]);
    }
    return (ExprSlot){variable->name, levels, count, numbers ? values : NULL};
}
