#include "report/companion_table_numbers.h"

#include "base/number.h"
#include "model/cases/printed_digits.h"
#include "model/sum_ranges.h"
#include "numeric/sort.h"
#include "report/table_steps.h"

#include <math.h>

/* How COMPANION_TOLERANCE is spent, in shares of the result's range. What the points leave over
 * goes to the bend. The rest is a margin for errors that peak between the places where they are
 * measured. */
#define FOR_POINTS 0.0025
#define FOR_BEND 0.0015
#define FOR_ROUNDING 0.0006

/* A positive result that spans decades is also held to this share of itself, so that its small
 * values keep some digits, though never to less than the finest share of its range. */
#define RELATIVE_BEND 0.01
#define FINEST_SHARE 1e-4

#define HAIR 1e-7 /* points */
enum { LEAST_TOTALS = 8, MOST_STEPS = 60 };

/* From total points to one result. */
typedef struct {
    const Result *result;
    const Points *points;
    Range totals; /* that give the result's own range */
    Range values; /* that part of the range which can be reached */
    Function *value_of;
    double for_bend;
    GArray *steps; /* ResultStep, rising, if the result is rounded and has few; else NULL */
} TotalToResult;

static double link_total(const TotalToResult *link, double value)
{
    return points_total(link->points, function_of(link->result->to_sum, value));
}

/* Level beyond the ends, where the true link may have no value. */
static double link_value(const void *data, const double *total)
{
    const TotalToResult *link = data;
    const Range range = link->result->variable.range;
    const double value =
        function_of(link->result->of_sum,
                    points_sum(link->points, CLAMP(*total, link->totals.min, link->totals.max)));
    if (isfinite(value))
        return variable_clamp(&link->result->variable, CLAMP(value, range.min, range.max));
    const bool low =
        fabs(*total - link_total(link, range.min)) < fabs(*total - link_total(link, range.max));
    return variable_clamp(&link->result->variable, low ? range.min : range.max);
}

static GArray *list_steps(const Variable *result)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ResultStep));
    for (double value = variable_hold(result, result->range.min); !isnan(value);) {
        if (!result->rounding.function || steps->len == MOST_STEPS)
            return NULL;
        const ResultStep step = variable_step(result, result->range, value);
        g_array_append_val(steps, step);
        value = step.after;
    }
    return g_steal_pointer(&steps);
}

static void link_init(TotalToResult *link, const Result *result, const Points *points)
{
    *link =
        (TotalToResult){.result = result, .points = points, .steps = list_steps(&result->variable)};
    const Range range = result->variable.range;
    link->totals = range_between(link_total(link, range.min), link_total(link, range.max));
    link->value_of = function_new(link_value, link, NULL);
    link->values =
        range_between(function_of(link->value_of, 0), function_of(link->value_of, points->most));
    if (range_span(link->values) <= 0)
        link->values = range;
}

/* Appends, for each stretch of the result that is `share` of its range, the least change of the
 * total that can move it that far; and gives the least of all. Unlike a slope, this exists for a
 * link that starts upright, such as a root. `slacks` may be NULL. */
static double link_slack(const TotalToResult *link, double share, GArray *slacks)
{
    if (link->steps) {
        const Slack slack = {{-INFINITY, INFINITY}, share * range_span(link->totals)};
        if (slacks)
            g_array_append_val(slacks, slack);
        return slack.points;
    }
    double least = INFINITY;
    const size_t count = (size_t)ceil(1 / share);
    for (size_t i = 0; i < count; i++) {
        const double t = fmin((double)i * share, 1 - share);
        const Range totals = range_between(link_total(link, range_at(link->values, t)),
                                           link_total(link, range_at(link->values, t + share)));
        const double length = range_span(totals);
        /* It binds the totals that could stray into the stretch too. */
        const Slack slack = {{totals.min - length, totals.max + length}, length};
        if (slacks)
            g_array_append_val(slacks, slack);
        least = fmin(least, length);
    }
    return least;
}

/* The size against which errors near `value` are judged. */
static double link_yardstick(const TotalToResult *link, double value)
{
    const double span = range_span(link->values);
    if (link->result->kind == RESULT_PROBABILITY || link->values.min <= 0)
        return span;
    return CLAMP(value * RELATIVE_BEND / link->for_bend, FINEST_SHARE * span, span);
}

static bool link_allows(const void *data, Range totals)
{
    const TotalToResult *link = data;
    const Range error = chord_error(link->value_of, totals, NULL);
    const double middle = function_of(link->value_of, range_at(totals, 0.5));
    return fmax(-error.min, error.max) <= link->for_bend * link_yardstick(link, middle);
}

/* The fewest decimal places whose unit is at most `unit`. */
static int places_for(double unit)
{
    return -number_exponent(unit);
}

static double round_up(double total, int decimals)
{
    return number_decimal(ceil(number_decimal(total, decimals) - 1e-6), -decimals);
}

/* The share of the result's range that it costs to have `used` this share of the slack. */
static double link_cost(const TotalToResult *link, double used)
{
    const double missed = used * fmax(link_slack(link, FOR_POINTS, NULL), FINEST_SLACK);
    double share = FOR_POINTS * fmax(used, 0.25);
    while (share < 1 && link_slack(link, share, NULL) < 0.99 * missed)
        share = share < FOR_POINTS ? fmin(1.2 * share, FOR_POINTS) : 1.2 * share;
    return fmin(share, 1);
}

static int link_decimals(const TotalToResult *link, double value)
{
    const int decimals = places_for(2 * FOR_ROUNDING * link_yardstick(link, value));
    const double doubt = fmin(value, 1 - value);
    /* A probability never prints as a certainty. */
    if (link->result->kind == RESULT_PROBABILITY && doubt > 0)
        return MAX(decimals, MIN(places_for(doubt), COMPANION_DIGITS));
    return decimals;
}

static void fill_steps(ResultTable *table, const TotalToResult *link, Range totals, int decimals)
{
    const size_t count = link->steps->len;
    const bool rises = result_rises(link->result);
    for (size_t i = 0; i < count; i++) {
        const ResultStep *step = &g_array_index(link->steps, ResultStep, rises ? i : count - 1 - i);
        const Range own = range_shared(totals, range_between(link_total(link, step->range.min),
                                                             link_total(link, step->range.max)));
        for (int last = 0; last < 2 && own.min <= own.max + HAIR; last++) {
            const bool at_end = last ? i + 1 == count : table->rows->len == 0;
            const ResultRow row = {
                number_round_places(range_at(at_end ? totals : own, last), decimals),
                number_round(step->value, COMPANION_DIGITS),
                rounding_of_result(link->result, step->value, COMPANION_DIGITS)};
            g_array_append_val(table->rows, row);
        }
    }
    table->in_steps = true;
    table->decimals = decimals;
}

static void fill_result(ResultTable *table, TotalToResult *link, const Companion *companion,
                        double cost)
{
    link->for_bend = FOR_BEND + fmax(FOR_POINTS - cost, 0);
    table->error = (COMPANION_TOLERANCE + fmax(cost - FOR_POINTS, 0)) * range_span(link->values);

    const double most = link->points->most;
    const int decimals = CLAMP(places_for(link_slack(link, FOR_ROUNDING, NULL)),
                               companion->decimals, COMPANION_DIGITS - 4);
    const Variable *variable = &link->result->variable;
    const bool rises = result_rises(link->result);
    table->cut_below = link->totals.min > HAIR && !variable_holds_end(variable, !rises);
    table->cut_above = link->totals.max < most - HAIR && !variable_holds_end(variable, rises);
    const Range totals = {table->cut_below ? fabs(round_up(-link->totals.min, decimals)) : 0,
                          table->cut_above ? round_up(link->totals.max, decimals)
                                           : companion->most};

    table->rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    if (link->steps) {
        fill_steps(table, link, totals, decimals);
        table->error = link_slack(link, cost, NULL) + number_decimal(0.5, -decimals);
        return;
    }
    g_autoptr(GArray) steps = steps_choose(totals, LEAST_TOTALS, G_MAXSIZE, link_allows, link);
    for (size_t i = 0; i < steps->len; i++) {
        ResultRow row = {.total = g_array_index(steps, double, i)};
        const double value = function_of(link->value_of, row.total);
        row.decimals = link_decimals(link, value);
        if (!variable->rounding.function)
            row.decimals = rounding_of_result(link->result, value, row.decimals);
        row.value = number_round_places(value, row.decimals);
        g_array_append_val(table->rows, row);
    }
}

static void add_stretch(GArray *stretches, const char *name, Range totals,
                        const Companion *companion)
{
    const double most = companion->most;
    const NamedTotals stretch = {
        name,
        {number_round_places(fmax(totals.min, 0), companion->decimals),
         totals.max < most ? number_round_places(totals.max, companion->decimals) : most}};
    if (range_span(stretch.totals) > 0)
        g_array_append_val(stretches, stretch);
    ARRAY_SORT_BY(NamedTotals, totals.min, stretches);
}

static void fill_stretches(Companion *companion, const TotalToResult *link)
{
    const Model *model = companion->model;
    const Points *points = link->points;
    companion->classes = g_array_new(FALSE, FALSE, sizeof(NamedTotals));
    for (size_t i = 0; i < model->n_classes; i++) {
        const Range sums = model->classes[i].range;
        add_stretch(companion->classes, model->classes[i].name,
                    (Range){points_total(points, sums.min), points_total(points, sums.max)},
                    companion);
    }
    const Variable *result = &link->result->variable;
    companion->bands = g_array_new(FALSE, FALSE, sizeof(NamedTotals));
    for (size_t i = 0; i < result->n_bands; i++) {
        const Range values =
            range_shared(variable_band_range(result, &result->bands[i]), result->range);
        if (range_span(values) > 0)
            add_stretch(companion->bands, result->bands[i].name,
                        range_between(link_total(link, values.min), link_total(link, values.max)),
                        companion);
    }
}

Companion *companion_new(const Model *model, Notes *notes)
{
    g_autoptr(Points) points = points_new(model);
    g_autofree TotalToResult *links = g_new0(TotalToResult, model->n_results);
    g_autoptr(GArray) slacks = g_array_new(FALSE, FALSE, sizeof(Slack));
    for (size_t i = 0; i < model->n_results; i++) {
        link_init(&links[i], &model->results[i], points);
        link_slack(&links[i], FOR_POINTS, slacks);
    }

    Companion *companion = g_new(Companion, 1);
    *companion = (Companion){.model = model,
                             .terms = g_new0(TermTable, model->n_terms),
                             .results = g_new0(ResultTable, model->n_results)};
    const double used =
        term_tables_fill(companion->terms, &companion->decimals, companion->model, points, slacks);
    companion->most =
        round_up(fmax(points->most, term_tables_most(companion->terms, model->n_terms)),
                 companion->decimals);
    fill_stretches(companion, &links[0]);
    for (size_t i = 0; i < model->n_results; i++) {
        const double cost = link_cost(&links[i], used);
        fill_result(&companion->results[i], &links[i], companion, cost);
        if (cost > FOR_POINTS && !links[i].steps)
            notes_warn(notes,
                       "'%s' changes so sharply that tables of a printable size give it only to "
                       "within %s; narrow the ranges for closer tables",
                       model->results[i].variable.name,
                       number_plain(companion->results[i].error, 2).text);
        function_unref(links[i].value_of);
        g_clear_pointer(&links[i].steps, g_array_unref);
    }
    return companion;
}

void companion_free(Companion *companion)
{
    for (size_t i = 0; i < companion->model->n_terms; i++)
        term_table_clear(&companion->terms[i]);
    for (size_t i = 0; i < companion->model->n_results; i++)
        g_array_unref(companion->results[i].rows);
    g_array_unref(companion->classes);
    g_array_unref(companion->bands);
    g_free(companion->terms);
    g_free(companion->results);
    g_free(companion);
}
