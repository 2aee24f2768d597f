#include "chart/reading/worst_case_candidates.h"

#include "chart/curve_family.h"
#include "numeric/arithmetic.h"
#include "numeric/sort.h"

enum { EVEN_STEPS = 6, GAP_STEPS = 6, WORST_GAPS = 8, MOST_BREAKS = 64, MOST_CURVE_GAPS = 24 };
/* A gap that is truer than this cannot matter to the worst miss. */
#define SLIGHT_SLACK_MM 0.003

typedef struct {
    double value, slack_mm;
} GapProbe;

double probes_gap_slack_mm(const Scale *scale, size_t gap, double *worst)
{
    const Graduation a = scale_tick(scale, gap)->mark, b = scale_tick(scale, gap + 1)->mark;
    const Range values = {a.value, b.value};
    double most_mm = 0;
    if (scale_tick(scale, gap)->before_gap || a.value == b.value)
        return 0;
    for (int i = 0; i < GAP_STEPS; i++) {
        /* The middle comes first, and mostly settles it. */
        static const double fractions[GAP_STEPS] = {0.5, 0.25, 0.75, 0.1, 0.9, 0.02};
        const double exact = range_at(values, fractions[i]);
        const double value = scale->least_step > 0 ? CLAMP(round(exact), a.value, b.value) : exact;
        const double mm =
            point_distance(scale_place(scale, value),
                           point_between(a.at, b.at, (value - a.value) / range_span(values)));
        if (worst && mm >= most_mm)
            *worst = value;
        most_mm = worse(most_mm, mm);
        if (i == 1 && most_mm < SLIGHT_SLACK_MM)
            break;
    }
    return most_mm;
}

static int by_slack(const void *a, const void *b)
{
    return sort_order(((const GapProbe *)b)->slack_mm, ((const GapProbe *)a)->slack_mm);
}

static void add(GArray *values, double value)
{
    g_array_append_val(values, value);
}

static void add_worst_gaps(GArray *values, const Scale *scale)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(GapProbe));
    for (size_t gap = 0; gap + 1 < scale->ticks->len; gap++) {
        GapProbe probe;
        probe.slack_mm = probes_gap_slack_mm(scale, gap, &probe.value);
        if (probe.slack_mm > SLIGHT_SLACK_MM)
            g_array_append_val(gaps, probe);
    }
    g_array_sort(gaps, by_slack);
    for (size_t i = 0; i < MIN(gaps->len, scale->term && scale->term->n_partners ? 2 : WORST_GAPS);
         i++)
        add(values, g_array_index(gaps, GapProbe, i).value);
}

/* Midway between curves, spread evenly among them. */
static void add_between_curves(GArray *values, const Scale *family)
{
    const size_t count = family->curves->len, stride = count / MOST_CURVE_GAPS + 1;
    for (size_t i = 1; i < count; i += stride)
        add(values,
            (family_curve(family, i - 1)->mark.value + family_curve(family, i)->mark.value) / 2);
}

static void add_between_rows(GArray *values, const Scale *row, const Scale *before, size_t input)
{
    for (size_t i = 0; row->term && row->term == before->term && i < row->term->n_partners; i++)
        if (row->term->partners[i] == input && row->partner_values[i] > before->partner_values[i])
            add(values, (row->partner_values[i] + before->partner_values[i]) / 2);
}

GArray *probes_of_input(const Chart *chart, size_t input)
{
    const Variable *variable = &chart->request.model->inputs[input];
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < variable->n_levels; i++)
        add(values, (double)i);
    if (variable_is_discrete(variable))
        return values;
    for (int i = 0; i <= EVEN_STEPS; i++)
        add(values, function_probe(variable->range, (double)i / EVEN_STEPS));
    g_array_append_vals(values, variable->breaks->data, MIN(variable->breaks->len, MOST_BREAKS));
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role == ROLE_INPUT && scale->index == input)
            (scale->curves ? add_between_curves : add_worst_gaps)(values, scale);
        if (i > 0)
            add_between_rows(values, scale, chart_scale(chart, i - 1), input);
    }
    for (double *value = (double *)values->data, *end = value + values->len; value < end; value++)
        *value = variable_nearest(variable, *value);
    sort_unique(values);
    return values;
}
