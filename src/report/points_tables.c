/* A total errs by the sum of its terms' errors, each from the bend of a curve between two entries
 * and from rounding. Errors keep their signs here, since a concave term and a convex one can never
 * add to each other's. Each is reckoned as a share of the least slack among the totals that it can
 * be part of, so a link that is steep at one end costs rows only at that end. */
#include "report/points_tables.h"

#include "base/number.h"
#include "model/sample_cases.h"
#include "model/sum_ranges.h"
#include "report/table_steps.h"

#include <math.h>

enum { LEAST_ROWS = 4, LEAST_COLUMNS = 2, SLICES = 11, BOUNDARY_SLICES = 24, MOST_DECIMALS = 9 };
enum { MOST_COUNTED = 20 };

/* The most values along an axis, in a table with one, two or three axes of numbers. */
static const size_t MOST_VALUES[] = {2000, 100, 24};

/* However level the link, the points themselves stay about this true. */
#define LOOSEST_SLACK 0.5

/* Points. A smaller jump is interpolated across. */
#define LEAST_JUMP 0.02

/* The bend allowed to each term shrinks by turns. */
#define FIRST_BEND 1.0
#define LAST_BEND 1e-3

/* What one term may spend. */
typedef struct {
    const GArray *slacks;
    double others; /* the most points that the other terms can add */
    double bend;   /* a share of the slack */
} Allowance;

/* A term along one of its axes, with the others held at values all over their ranges. */
typedef struct {
    GPtrArray *curves; /* Function, in points */
    GPtrArray *places; /* GArray: for each, the values around its breaks */
    Allowance allowance;
    bool integer;
} Slices;

static double least_slack(const GArray *slacks, Range totals)
{
    double least = LOOSEST_SLACK;
    for (size_t i = 0; i < slacks->len; i++) {
        const Slack *slack = &g_array_index(slacks, Slack, i);
        if (slack->points < least && slack->totals.min <= totals.max &&
            totals.min <= slack->totals.max)
            least = slack->points;
    }
    return fmax(least, FINEST_SLACK);
}

static Range range_divided(Range range, double divisor)
{
    return (Range){range.min / divisor, range.max / divisor};
}

static Range range_sum(Range a, Range b)
{
    return (Range){a.min + b.min, a.max + b.max};
}

static double range_reach(Range range)
{
    return fmax(-range.min, range.max);
}

static void add_slices(GPtrArray *curves, Function *points, const Model *model,
                       const TermTable *table, size_t free_axis, size_t axis, double *values)
{
    if (axis == table->n_axes) {
        g_ptr_array_add(curves,
                        function_slice(points, values, model->n_inputs, table->inputs[free_axis]));
        return;
    }
    const Variable *input = &model->inputs[table->inputs[axis]];
    const bool discrete = variable_is_discrete(input);
    const size_t count = axis == free_axis ? 1 : discrete ? input->n_levels : SLICES;
    for (size_t i = 0; i < count; i++) {
        values[table->inputs[axis]] =
            discrete ? (double)i : function_probe(input->range, (double)i / (SLICES - 1));
        add_slices(curves, points, model, table, free_axis, axis + 1, values);
    }
}

static Range slices_error(const Slices *slices, Range interval)
{
    Range error = {0, 0}, chords = RANGE_EMPTY;
    if (slices->integer && range_span(interval) <= 1)
        return error;
    for (size_t i = 0; i < slices->curves->len; i++) {
        const Function *curve = slices->curves->pdata[i];
        error = range_union(error, chord_error(curve, interval, slices->places->pdata[i]));
        chords = range_union(chords, range_between(function_of(curve, interval.min),
                                                   function_of(curve, interval.max)));
    }
    const Range totals = {chords.min - error.max,
                          chords.max - error.min + slices->allowance.others};
    return range_divided(error, least_slack(slices->allowance.slacks, totals));
}

static bool slices_allow(const void *slices, Range interval)
{
    return range_reach(slices_error(slices, interval)) <= ((const Slices *)slices)->allowance.bend;
}

static size_t most_values(const TermTable *table, const Model *model)
{
    size_t numeric = 0;
    for (size_t axis = 0; axis < table->n_axes; axis++)
        numeric += !variable_is_discrete(&model->inputs[table->inputs[axis]]);
    return MOST_VALUES[MAX(numeric, 1) - 1];
}

/* The values of each piece between the jumps, or NULL if there would be more than `most`. */
static GArray *choose_values(const GArray *jumps, const Variable *input, double least, size_t most,
                             const Slices *slices)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i <= jumps->len; i++) {
        Range piece = jumps_piece(jumps, input->range, i);
        piece = input->integer ? (Range){ceil(piece.min), floor(piece.max)} : piece;
        if (piece.min > piece.max)
            continue;
        const double steps = fmax(least * (range_span(piece) / range_span(input->range)), 1);
        g_autoptr(GArray) own = steps_choose(piece, steps, most, slices_allow, slices);
        if (!own)
            return NULL;
        g_array_append_vals(values, own->data, own->len);
    }
    return values->len <= most + 2 * (size_t)jumps->len ? g_steal_pointer(&values) : NULL;
}

const Jump *term_table_jump(const TermTable *table, size_t axis, double value)
{
    for (size_t i = 0; i < table->jumps[axis]->len; i++) {
        const Jump *jump = &g_array_index(table->jumps[axis], Jump, i);
        if (value != jump->limit && (value == jump->below || value == jump->above))
            return jump;
    }
    return NULL;
}

/* Chooses the values along one axis, and gives the error of interpolating between them. Sets `full`
 * if they had to be fewer than the allowance asks. */
static Range fill_axis(TermTable *table, size_t axis, Function *points, const Model *model,
                       Allowance allowance, bool *full)
{
    const Variable *input = &model->inputs[table->inputs[axis]];
    Range error = {0, 0};
    GArray *jumps = table->jumps[axis] = g_array_new(FALSE, FALSE, sizeof(Jump));
    if (variable_is_discrete(input)) {
        table->values[axis] = g_array_new(FALSE, FALSE, sizeof(double));
        for (size_t i = 0; i < input->n_levels; i++)
            g_array_append_vals(table->values[axis], &(double){(double)i}, 1);
        return error;
    }
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)function_unref);
    g_autofree double *held = g_new0(double, model->n_inputs);
    add_slices(curves, points, model, table, axis, 0, held);
    /* A narrow feature in several inputs may lie between those slices. */
    for (size_t i = 0;
         table->n_axes > 1 && sample_or_boundary_case(model, i, 0, BOUNDARY_SLICES, held); i++)
        g_ptr_array_add(curves, function_slice(points, held, model->n_inputs, table->inputs[axis]));
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < curves->len; i++)
        g_ptr_array_add(places, function_probes(curves->pdata[i], input->range, 1));
    for (size_t i = 0; i < curves->len; i++)
        jumps_add(jumps, curves->pdata[i], input->range, input->breaks, LEAST_JUMP);
    Slices slices = {curves, places, allowance, input->integer};
    double least = axis ? LEAST_COLUMNS : LEAST_ROWS;
    if (input->integer) /* a short run of whole numbers is listed in full */
        least = range_span(input->range) < MOST_COUNTED ? range_span(input->range) : least;
    GArray *values;
    while (!(values = choose_values(jumps, input, least, most_values(table, model), &slices))) {
        slices.allowance.bend *= 2;
        *full = true;
    }
    for (size_t i = 1; i < values->len; i++) {
        const Range step = {g_array_index(values, double, i - 1), g_array_index(values, double, i)};
        const Jump *jump = term_table_jump(table, axis, step.min);
        jump = jump && jump->below == step.min ? jump : term_table_jump(table, axis, step.max);
        if (!jump || jump->below != step.min)
            error = range_union(error, slices_error(&slices, step));
    }
    table->values[axis] = values;
    return error;
}

double term_table_value(const TermTable *table, size_t axis, size_t row, size_t column)
{
    for (size_t later = axis + 1; later < table->n_axes; later++)
        column /= table->values[later]->len;
    const GArray *values = table->values[axis];
    return g_array_index(values, double, axis == 0 ? row : column % values->len);
}

/* Gives the error of rounding. */
static Range fill_points(TermTable *table, const Function *points, const Model *model, int decimals)
{
    table->n_rows = table->values[0]->len;
    table->n_columns = 1;
    for (size_t axis = 1; axis < table->n_axes; axis++)
        table->n_columns *= table->values[axis]->len;
    table->points = g_new(double, table->n_rows * table->n_columns);
    g_autofree double *values = g_new0(double, model->n_inputs);
    Range error = {0, 0};
    for (size_t i = 0; i < table->n_rows * table->n_columns; i++) {
        for (size_t axis = 0; axis < table->n_axes; axis++)
            values[table->inputs[axis]] =
                term_table_value(table, axis, i % table->n_rows, i / table->n_rows);
        const double exact = function_at(points, values);
        table->points[i] = number_round_places(exact, decimals);
        error = range_including(error, table->points[i] - exact);
    }
    return error;
}

void term_table_clear(TermTable *table)
{
    for (size_t axis = 0; axis < table->n_axes; axis++) {
        g_array_unref(table->values[axis]);
        g_array_unref(table->jumps[axis]);
    }
    g_free(table->points);
    *table = (TermTable){0};
}

typedef struct {
    Range bend, rounding;
    bool full;
} TableError;

static TableError fill_all(TermTable *tables, int decimals, const Model *model,
                           const Points *points, const GArray *slacks, double allowed_bend)
{
    TableError trial = {0};
    for (size_t i = 0; i < model->n_terms; i++) {
        const Term *term = &model->terms[i];
        TermTable *table = &tables[i];
        term_table_clear(table);
        table->n_axes = 1 + term->n_partners;
        for (size_t axis = 0; axis < table->n_axes; axis++)
            table->inputs[axis] = axis ? term->partners[axis - 1] : term->input;
        g_autoptr(Function) in_points =
            function_affine(term->score, points->per_sum, -points->lowest[i] * points->per_sum);
        const Allowance allowance = {
            slacks, points->most - points->per_sum * range_span(model_term_range(model, term)),
            allowed_bend};
        Range bend = {0, 0};
        for (size_t axis = 0; axis < table->n_axes; axis++)
            bend =
                range_sum(bend, fill_axis(table, axis, in_points, model, allowance, &trial.full));
        trial.bend = range_sum(trial.bend, bend);
        trial.rounding = range_sum(trial.rounding, fill_points(table, in_points, model, decimals));
    }
    trial.rounding = range_divided(trial.rounding, least_slack(slacks, (Range){0, points->most}));
    return trial;
}

double term_tables_fill(TermTable *tables, int *decimals, const Model *model, const Points *points,
                        const GArray *slacks)
{
    *decimals = 1;
    for (double bend = FIRST_BEND;;) {
        const TableError trial = fill_all(tables, *decimals, model, points, slacks, bend);
        const double used = range_reach(range_sum(trial.bend, trial.rounding));
        /* One more decimal costs less than more rows. */
        if (used > 1 && range_reach(trial.rounding) > 1.0 / 3 && *decimals < MOST_DECIMALS)
            ++*decimals;
        else if (used <= 1 || trial.full || bend < LAST_BEND)
            return used;
        else
            bend *= CLAMP(1 / used, 0.25, 0.85);
    }
}

double term_tables_most(const TermTable *tables, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const TermTable *table = &tables[i];
        double most = 0;
        for (size_t j = 0; j < table->n_rows * table->n_columns; j++)
            most = fmax(most, table->points[j]);
        total += most;
    }
    return total;
}
