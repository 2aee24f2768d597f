#include "layout/staged/placement_search.h"

#include "layout/staged/placement_objective.h"
#include "layout/staged/staged_tuning.h"
#include "numeric/rng.h"
#include "numeric/sort.h"

#include <cminpack.h>
#include <string.h>

static void set_cost(Placement *placement)
{
    PlacementCost cost;
    placement_cost(placement, placement->numbers, &cost);
    placement->cost = cost.total;
    placement->fault_mm = cost.fault_mm;
}

static int evaluate(void *placement, int m, int n G_GNUC_UNUSED, const double *numbers,
                    double *residuals, int flag G_GNUC_UNUSED)
{
    PlacementCost cost;
    placement_cost(placement, numbers, &cost);
    memcpy(residuals, cost.residuals, (size_t)m * sizeof *residuals);
    return 0;
}

static void refine(Placement *placement, int steps)
{
    PlacementCost cost;
    placement_cost(placement, placement->numbers, &cost);
    const int m = (int)cost.count, n = (int)placement_count(placement->geometry);
    g_autofree double *slopes = g_new(double, (size_t)(m * n));
    double scales[MOST_NUMBERS], work[4][MOST_NUMBERS], spare[MOST_RESIDUALS];
    int pivots[MOST_NUMBERS], evaluations;
    for (int i = 0; i < n; i++) {
        scales[i] = 1;
        /* The differences that give the slopes are in proportion to each number. */
        placement->numbers[i] = fabs(placement->numbers[i]) < 0.01 ? 0.01 : placement->numbers[i];
    }
    lmdif(evaluate, placement, m, n, placement->numbers, cost.residuals, tuning.least_gain, 1e-6, 0,
          steps * (n + 2), 1e-12, scales, 2, tuning.first_step_bound, 0, &evaluations, slopes, m,
          pivots, work[0], work[1], work[2], work[3], spare);
    set_cost(placement);
}

static double *xs_of(Placement *placement)
{
    return placement->numbers + NUMBER_X;
}

static void sort_nodes(Placement *placement)
{
    const double *x = xs_of(placement);
    for (size_t i = 0; i < placement->geometry->stages.n_nodes; i++) {
        size_t j = i;
        for (; j > 0 && x[placement->by_x[j - 1]] > x[i]; j--)
            placement->by_x[j] = placement->by_x[j - 1];
        placement->by_x[j] = (guint8)i;
    }
}

/* Each scale has its labels on the side with more room. */
static void choose_sides(Placement *placement)
{
    const StageGeometry *geometry = placement->geometry;
    const size_t count = geometry->stages.n_nodes;
    const double *x = xs_of(placement);
    double edge = 0;
    placement->labels_left = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t node = placement->by_x[i];
        const Clearance clearance = geometry->shapes[node].need.clearance;
        const bool left =
            i == 0 || (i + 1 < count && x[node] - edge > x[placement->by_x[i + 1]] - x[node]);
        placement->labels_left |= (guint32)left << node;
        edge = x[node] + (left ? clearance.back_mm : clearance.front_mm);
    }
}

/* Sets the size and the height so that the scales fill the frame. */
static void fill_height(Placement *placement)
{
    PlacementCost cost;
    placement_cost(placement, placement->numbers, &cost);
    const double height_mm = placement->geometry->needs.height_mm,
                 factor = height_mm / range_span(cost.heights);
    double *numbers = placement->numbers;
    numbers[NUMBER_SIZE] += log(factor) / NUMBER_UNIT;
    numbers[NUMBER_HEIGHT] = factor * (numbers[NUMBER_HEIGHT] - cost.heights.min);
    for (size_t i = NUMBER_X + placement->geometry->stages.n_nodes;
         i < placement_count(placement->geometry); i++)
        numbers[i] *= factor;
    set_cost(placement);
}

/* Inputs from left to right. A pivot lies between its sources, or beyond the second of them. */
static void scatter(Placement *placement, guint64 *key)
{
    const Stages *stages = &placement->geometry->stages;
    double *x = xs_of(placement), next = 0;
    for (const Stage *stage = stages->stages; stage <= stages_last(stages); stage++) {
        const size_t *nodes = stage->nodes, swap = hashed_next_below(key, 2);
        for (size_t slot = 0; slot < STAGE_TO; slot++)
            if (!stages->nodes[nodes[slot ^ swap]].is_pivot)
                x[nodes[slot ^ swap]] = next += tuning.least_input_gap + hashed_next(key);
        const Range sources = range_between(x[nodes[0]], x[nodes[1]]);
        const bool straight = placement->geometry->shapes[nodes[0]].touches +
                                  placement->geometry->shapes[nodes[1]].touches ==
                              0;
        if (hashed_next(key) < (straight ? tuning.pivot_between : tuning.touching_pivot_between))
            x[nodes[STAGE_TO]] =
                range_at(sources, tuning.between_start + tuning.between_span * hashed_next(key));
        else
            x[nodes[STAGE_TO]] = sources.max + tuning.least_pivot_gap + hashed_next(key);
        next = MAX(next, x[nodes[STAGE_TO]] - tuning.pivot_overlap);
    }
}

static Placement guess(const StageGeometry *geometry, guint64 *key)
{
    Placement placement = {.geometry = geometry};
    scatter(&placement, key);
    sort_nodes(&placement);
    const size_t last = geometry->stages.n_nodes - 1;
    double *x = xs_of(&placement);
    const Range from = {x[placement.by_x[0]], x[placement.by_x[last]]};
    const Range to = {tuning.guess_width.min * geometry->needs.width_mm,
                      tuning.guess_width.max * geometry->needs.width_mm};
    for (size_t i = 0; i <= last; i++) {
        double *own = &x[placement.by_x[i]];
        *own = range_at(to, ((*own - from.min) / range_span(from) + (double)i / (double)last) / 2);
    }
    for (size_t i = 0; i <= last; i++)
        x[i] = isnan(geometry->shapes[i].need.pins.x) ? x[i] : geometry->shapes[i].need.pins.x;
    sort_nodes(&placement);
    choose_sides(&placement);
    fill_height(&placement);
    return placement;
}

/* Turns one scale's labels over, or moves it past a neighbour. */
static Placement shuffled(Placement placement, guint64 *key)
{
    const size_t count = placement.geometry->stages.n_nodes,
                 place = hashed_next_below(key, count - 1);
    const size_t a = placement.by_x[place], b = placement.by_x[place + 1];
    double *x = xs_of(&placement);
    const double kind = hashed_next(key);
    if (kind < tuning.flip_labels) {
        const bool right =
            placement.geometry->stages.nodes[a].is_pivot || kind < tuning.flip_right_labels;
        placement.labels_left ^= 1U << (right ? b : a);
        return placement;
    }
    const double before = x[a];
    x[a] = x[b];
    x[b] = before;
    sort_nodes(&placement);
    choose_sides(&placement);
    fill_height(&placement);
    return placement;
}

static Placement *placement_at(const GArray *placements, size_t index)
{
    return &g_array_index(placements, Placement, index);
}

/* Keeps the best `most`, no two of which have the same geometry and order. */
static void keep_best(GArray *placements, size_t most)
{
    ARRAY_SORT_BY(Placement, cost, placements);
    guint kept = 0;
    for (size_t i = 0; i < placements->len && kept < most; i++) {
        const Placement *placement = placement_at(placements, i);
        bool fresh = true;
        for (size_t j = 0; j < kept && fresh; j++)
            fresh = placement_at(placements, j)->geometry != placement->geometry ||
                    memcmp(placement_at(placements, j)->by_x, placement->by_x,
                           sizeof placement->by_x) != 0;
        if (fresh)
            *placement_at(placements, kept++) = *placement;
    }
    g_array_set_size(placements, kept);
}

static void refine_and_keep(GArray *placements, int steps, size_t survivors)
{
    for (size_t i = 0; i < placements->len; i++)
        refine(placement_at(placements, i), steps);
    keep_best(placements, survivors);
}

GArray *placement_search(const GPtrArray *geometries, bool brief)
{
    const size_t share = brief ? tuning.brief_divisor : 1;
    guint64 key = tuning.seed;
    GArray *placements = g_array_new(FALSE, FALSE, sizeof(Placement));
    for (size_t i = 0; i < geometries->len; i++) {
        g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Placement));
        for (size_t k = 0; k < tuning.guesses / share / geometries->len; k++) {
            const Placement placement = guess(geometries->pdata[i], &key);
            g_array_append_val(own, placement);
        }
        keep_best(own, tuning.starts / share / geometries->len + 1);
        g_array_append_vals(placements, own->data, own->len);
    }
    refine_and_keep(placements, tuning.first_steps, brief ? tuning.kept : 2 * tuning.kept);
    refine_and_keep(placements, tuning.later_steps, tuning.kept);
    for (size_t i = 0; i < tuning.shuffles / share && placements->len > 0; i++) {
        Placement placement = shuffled(
            *placement_at(placements, i % 2 ? 0 : hashed_next_below(&key, placements->len)), &key);
        refine(&placement, tuning.shuffle_steps);
        if (placement.cost < placement_at(placements, 0)->cost + tuning.promising_cost)
            refine(&placement, tuning.shuffle_steps);
        g_array_append_val(placements, placement);
        keep_best(placements, tuning.kept);
    }
    return placements;
}

void placement_refine(Placement *placement)
{
    refine(placement, tuning.final_steps);
}
