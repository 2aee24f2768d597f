/* Typical cases, corners and both sides of every condition are read first. From the worst of them,
 * each input in turn moves to wherever it makes matters worse. */
#include "chart/reading/accuracy.h"

#include "chart/reading/other_results_accuracy.h"
#include "chart/reading/typical_cases.h"
#include "chart/reading/worst_case_candidates.h"
#include "chart/reading/worst_readings.h"
#include "model/sample_cases.h"
#include "numeric/arithmetic.h"
#include "numeric/bisection.h"

#include <string.h>

enum {
    SAMPLES = 300,
    /* The misses of fitted curves have many hills. */
    FITTED_SAMPLES = 2400,
    FITTED_STARTS = 4,
    HALVINGS = 4,
    MOST_SWEEPS = 3,
    PULL_STEPS = 9,
    MOST_PULLS = 1500,
    IMPLICIT_PULL = 6, /* what one counts for, where each result must be searched for */
    /* A sweep of more inputs is long, and what they add is a sum, which one sweep settles. */
    MOST_RESWEPT_INPUTS = 13,
};

/* A miss that is not worth a close search. */
#define SLIGHT_MISS_MM 0.02
/* Of the result's scale. A chart on which slips cost more is no use. */
#define MOST_SLIP_SHARE 0.12
/* Whole numbers can put many cases right on a jump, where a line meets two curves for one value. */
#define MOST_JUMP_SHARE 0.15

typedef struct {
    double height;
    double *values;
} Peak;

typedef struct {
    const Chart *chart;
    ReadingRecord record;
    GPtrArray *probes;                /* GArray of double, for each input */
    Peak peaks[GOALS][FITTED_STARTS]; /* the highest first */
    size_t n_peaks, pulls;
    double *moved;       /* a case being tried */
    double slip_squares; /* the mean over the typical cases, in mm² */
    double jump_share;   /* of the typical cases, those too near a jump to be read */
} CaseSearch;

static void case_search_init(CaseSearch *search, const Chart *chart)
{
    *search = (CaseSearch){.chart = chart,
                           .record = reading_record_new(chart),
                           .probes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           .moved = g_new(double, chart->request.model->n_inputs),
                           .n_peaks = chart->fitted ? FITTED_STARTS : 2};
    for (size_t i = 0; i < chart->request.model->n_inputs; i++)
        g_ptr_array_add(search->probes, probes_of_input(chart, i));
    for (Goal goal = 0; goal < GOALS; goal++)
        for (size_t i = 0; i < FITTED_STARTS; i++)
            search->peaks[goal][i] =
                (Peak){-INFINITY, g_new0(double, chart->request.model->n_inputs)};
}

static void case_search_clear(CaseSearch *search)
{
    reading_record_clear(&search->record);
    g_ptr_array_unref(search->probes);
    g_free(search->moved);
    for (Goal goal = 0; goal < GOALS; goal++)
        for (size_t i = 0; i < FITTED_STARTS; i++)
            g_free(search->peaks[goal][i].values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseSearch, case_search_clear)

static CaseReading solve_and_read(CaseSearch *search, const double *values)
{
    return reading_record_add(&search->record, values,
                              model_unrounded(search->chart->request.model, values));
}

static void keep_if_peak(CaseSearch *search, const double *values, CaseReading reading)
{
    for (Goal goal = 0; goal < GOALS; goal++) {
        Peak *peaks = search->peaks[goal];
        size_t place = goal <= GOAL_UNDER ? search->n_peaks - 1 : 0;
        if (!(reading.heights[goal] > peaks[place].height))
            continue;
        const Peak peak = {reading.heights[goal], peaks[place].values};
        memcpy(peak.values, values, search->chart->request.model->n_inputs * sizeof *values);
        for (; place > 0 && peak.height > peaks[place - 1].height; place--)
            peaks[place] = peaks[place - 1];
        peaks[place] = peak;
    }
}

static bool is_served(const Model *model, const double *values)
{
    return !model_broken_requirement(model, values) &&
           isfinite(model_result_in_range(model, 0, values));
}

/* Moves one input of a case that the chart does not serve to the nearest value at which it does. */
static bool pull_back(const Model *model, double *values, size_t input)
{
    const double outside = values[input];
    const Range range = model->inputs[input].range;
    for (int i = 0; i < 2 * PULL_STEPS; i++) {
        /* The result's range may be a narrow band, which the steps must not pass over. */
        const double end = i % 2 ? range.min : range.max;
        values[input] = outside + (end - outside) * ldexp(1, i / 2 + 1 - PULL_STEPS);
        if (!is_served(model, values))
            continue;
        Bisection edge = bisection_between(values[input], outside, PULL_STEPS);
        while (bisection_next(&edge)) {
            values[input] = edge.middle = variable_nearest(&model->inputs[input], edge.middle);
            bisection_keep(&edge, is_served(model, values));
        }
        values[input] = edge.inside;
        return true;
    }
    values[input] = outside;
    return false;
}

/* Takes the case in `search->moved`, if it is higher. */
static bool take_if_higher(CaseSearch *search, Goal goal, Peak *peak)
{
    const double height = solve_and_read(search, search->moved).heights[goal];
    if (!(height > peak->height))
        return false;
    peak->height = height;
    memcpy(peak->values, search->moved, search->chart->request.model->n_inputs * sizeof(double));
    return true;
}

/* Moves one input, if that leads higher. The worst miss often lies along the edge of the result's
 * range or of a requirement, so a move past that is made good by each other input in turn. */
static bool try_move(CaseSearch *search, Goal goal, Peak *peak, size_t input, double value)
{
    const Model *model = search->chart->request.model;
    value = variable_nearest(&model->inputs[input], value);
    if (value == peak->values[input] || !range_holds(model->inputs[input].range, value))
        return false;
    memcpy(search->moved, peak->values, model->n_inputs * sizeof(double));
    search->moved[input] = value;
    bool higher = take_if_higher(search, goal, peak);
    if (higher || goal > GOAL_UNDER || peak->height < SLIGHT_MISS_MM ||
        is_served(model, search->moved))
        return higher;
    for (size_t other = 0; other < model->n_inputs && search->pulls < MOST_PULLS; other++) {
        if (variable_is_discrete(&model->inputs[other]))
            continue;
        const double before = search->moved[other];
        search->pulls += model->formula || model_is_additive(model) ? 1 : IMPLICIT_PULL;
        higher |= pull_back(model, search->moved, other) && take_if_higher(search, goal, peak);
        search->moved[other] = before;
    }
    return higher;
}

static void climb_along(CaseSearch *search, Goal goal, Peak *peak, size_t input)
{
    const GArray *probes = search->probes->pdata[input];
    const double *at = &g_array_index(probes, double, 0);
    for (size_t i = 0; i < probes->len; i++)
        try_move(search, goal, peak, input, at[i]);
    if (variable_is_discrete(&search->chart->request.model->inputs[input]))
        return;
    size_t above = 1;
    while (above + 1 < probes->len && at[above] <= peak->values[input])
        above++;
    for (int i = 1; i <= HALVINGS; i++) {
        const double step = ldexp(at[above] - at[above - 1], -i);
        if (!try_move(search, goal, peak, input, peak->values[input] + step))
            try_move(search, goal, peak, input, peak->values[input] - step);
    }
}

static void climb(CaseSearch *search, Goal goal, Peak *peak)
{
    const size_t count = search->chart->request.model->n_inputs;
    for (int sweep = 0; sweep < MOST_SWEEPS && isfinite(peak->height); sweep++) {
        const double before = peak->height;
        for (size_t input = 0; input < count; input++)
            climb_along(search, goal, peak, input);
        if (count > MOST_RESWEPT_INPUTS || peak->height - before < 0.02 * fabs(before) + 1e-9)
            break;
    }
}

static void read_typical_cases(CaseSearch *search, Accuracy *accuracy)
{
    const Model *model = search->chart->request.model;
    const GArray *typical = search->chart->request.typical;
    g_autoptr(GArray) own = NULL;
    if (!typical)
        typical = own = typical_cases_new(model, search->chart);
    const Variable *result = &model->results[0].variable;
    double squares = 0, share_squares = 0, rounded_squares = 0, count = 0;
    for (size_t i = 0; i < typical_cases_count(typical, model); i++) {
        const double *values = typical_case(typical, model, i), truth = values[model->n_inputs];
        const CaseReading reading = reading_record_add(&search->record, values, truth);
        keep_if_peak(search, values, reading);
        search->jump_share +=
            (search->record.trace.near_jumps != 0) / (double)typical_cases_count(typical, model);
        if (isnan(reading.error))
            continue;
        squares += square(reading.error);
        /* Slips of the mean size cross a boundary as often as all do. */
        for (int side = -1; side <= 1; side += 2)
            rounded_squares += square(variable_round(result, truth + side * 0.8 * reading.error) -
                                      variable_round(result, truth)) /
                               2;
        share_squares += reading.error > 0 ? square(reading.error / truth) : 0;
        search->slip_squares +=
            reading.error > 0 ? search->record.trace.marks[search->record.result->number].variance
                              : 0;
        count++;
    }
    search->slip_squares /= MAX(count, 1);
    further_measure(search->chart, typical, accuracy->further);
    accuracy->error = sqrt(squares / MAX(count, 1));
    accuracy->rounded_error = sqrt(rounded_squares / MAX(count, 1));
    accuracy->share = sqrt(share_squares / MAX(count, 1));
}

static void find_worst(CaseSearch *search)
{
    const Model *model = search->chart->request.model;
    g_autofree double *values = g_new(double, model->n_inputs);
    for (size_t i = 0; i < (search->chart->fitted ? FITTED_SAMPLES : SAMPLES); i++) {
        sample_case(model, i, values);
        keep_if_peak(search, values, solve_and_read(search, values));
    }
    const GArray *cases = model->boundary_cases;
    for (size_t i = 0; i < cases->len; i += model->n_inputs) {
        const double *own = &g_array_index(cases, double, i);
        keep_if_peak(search, own, solve_and_read(search, own));
    }
    for (Goal goal = 0; goal < GOALS; goal++)
        for (size_t i = 0; i < search->n_peaks; i++)
            climb(search, goal, &search->peaks[goal][i]);
}

static const double *worst_case(const CaseSearch *search)
{
    const Peak *worst = search->peaks[GOAL_OVER];
    for (Goal goal = GOAL_OVER; goal <= GOAL_UNDER; goal++)
        for (size_t i = 0; i < search->n_peaks; i++)
            worst = search->peaks[goal][i].height > worst->height ? &search->peaks[goal][i] : worst;
    return worst->values;
}

static bool refuse(const Model *model, const double *worst, double miss_mm, GError **error)
{
    g_autofree char *where = model_describe(model, worst, NULL);
    return FAIL(
        error, ERROR_UNTRUE, "no chart of '%s' is true: near %s, the best one found %s%s%s",
        model->results[0].variable.name, where, isfinite(miss_mm) ? "misses by " : "cannot be read",
        isfinite(miss_mm) ? number_plain(miss_mm, 2).text : "", isfinite(miss_mm) ? " mm" : "");
}

/* A worked case is drawn by the exact curves, which must lead to the result as the drawn ones do.
 */
static bool can_be_worked(const CaseSearch *search)
{
    const Peak *served = search->peaks[GOAL_ERROR];
    g_auto(Trace) trace = trace_new(search->chart);
    trace.exact = true;
    reader_follow(search->chart, served->values, &trace);
    return !isfinite(served->height) || isfinite(trace.marks[search->record.result->number].at.x);
}

bool accuracy_measure(Chart *chart, double *worst, GError **error)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (reader_label_miss_mm(scale) > MOST_MISS_MM)
            return FAIL(
                error, ERROR_UNTRUE,
                "the scale of '%s' has values too close together to be told apart by their labels",
                scale->name);
        if (scale->curves && curves_are_too_many(scale))
            return FAIL(
                error, ERROR_UNTRUE,
                "no chart of '%s' can be read: one panel would need so many curves that they merge",
                chart->request.model->results[0].variable.name);
    }
    g_auto(CaseSearch) search;
    case_search_init(&search, chart);
    chart->accuracy = (Accuracy){0};
    read_typical_cases(&search, &chart->accuracy);
    const double length_mm = scale_length_mm(search.record.result);
    chart->accuracy.slip_share = sqrt(search.slip_squares) / length_mm;
    if (!(chart->accuracy.slip_share <= MOST_SLIP_SHARE))
        return FAIL(error, ERROR_UNTRUE,
                    "no chart of '%s' can be read: the inputs reach so far that slips of the hand "
                    "would cost %s%% of its scale; narrow their ranges",
                    search.record.result->name,
                    number_plain(100 * chart->accuracy.slip_share, 2).text);
    if (!can_be_worked(&search))
        return refuse(chart->request.model, search.peaks[GOAL_ERROR]->values, INFINITY, error);
    if (search.jump_share > MOST_JUMP_SHARE)
        return FAIL(error, ERROR_UNTRUE,
                    "no chart of '%s' can be read: too many cases fall on a jump of its curves",
                    search.record.result->name);
    /* A chart that has failed already need not be searched, unless that case is wanted. */
    if (worst ||
        MAX(search.peaks[GOAL_OVER]->height, search.peaks[GOAL_UNDER]->height) <= MOST_MISS_MM)
        find_worst(&search);
    reading_record_sum_up(&search.record, &chart->accuracy);
    if (chart->accuracy.miss_mm <= MOST_MISS_MM)
        return true;
    if (worst)
        memcpy(worst, worst_case(&search), chart->request.model->n_inputs * sizeof *worst);
    return refuse(chart->request.model, worst_case(&search), chart->accuracy.miss_mm, error);
}
