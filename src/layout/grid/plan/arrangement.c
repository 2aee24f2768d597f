/* Works back from the result, trying each way in which a line can have reached each panel. */
#include "layout/grid/plan/arrangement.h"

#include "layout/grid/plan/grid_tuning.h"

#include <math.h>

typedef struct {
    const GridPlan *plan;
    double width_mm, height_mm;
    Arrangement trial, best;
    double best_score;
} ArrangementSearch;

static GridCell moved(GridCell cell, GridHeading heading, int steps)
{
    static const int across[] = {1, 0, -1, 0}, down[] = {0, -1, 0, 1};
    return (GridCell){cell.column + steps * across[heading], cell.row + steps * down[heading],
                      heading};
}

static bool is_panel(const GridPlan *plan, size_t index)
{
    return plan->nodes[index].node->kind != GRID_AXIS;
}

static bool has_panel_at(const ArrangementSearch *search, GridCell cell, size_t except)
{
    for (size_t i = 0; i < search->plan->count; i++)
        if (i != except && is_panel(search->plan, i) &&
            search->trial.cells[i].column == cell.column && search->trial.cells[i].row == cell.row)
            return true;
    return false;
}

/* A scale is expected below or at the left of its panel, and a chart to be read from the left. */
static double awkwardness(const ArrangementSearch *search)
{
    const double by_side[HEADINGS] = {[HEADING_RIGHT] = tuning.scale_right,
                                      [HEADING_UP] = tuning.scale_above,
                                      [HEADING_LEFT] = tuning.scale_left};
    const GridPlan *plan = search->plan;
    const GridCell *cells = search->trial.cells, last = cells[plan->count - 1];
    double sum = plan->ending == ENDS_ON_AXIS ? by_side[last.heading] : 0;
    for (size_t i = 0; i < plan->count; i++)
        if (!is_panel(plan, i))
            sum += (i == 0 ? tuning.first_scale : 1) * by_side[(cells[i].heading + 2) % HEADINGS];
    return sum + tuning.leftward * (cells[1].column > last.column) +
           tuning.upward * (cells[1].row > last.row);
}

static void consider(ArrangementSearch *search)
{
    const GridPlan *plan = search->plan;
    const GridCell *cells = search->trial.cells, last = cells[plan->count - 1];
    if (plan->ending == ENDS_ON_AXIS &&
        has_panel_at(search, moved(last, last.heading, 1), G_MAXSIZE))
        return;
    GridCell least = last, most = last;
    for (size_t i = 0; i < plan->count; i++) {
        /* A scale stands at right angles to the line that meets it. */
        if (has_panel_at(search, cells[i], i) ||
            plan->nodes[i].pin ==
                (heading_is_across(cells[i].heading) ? AXIS_ACROSS : AXIS_UPRIGHT))
            return;
        if (!is_panel(plan, i))
            continue;
        least = (GridCell){MIN(least.column, cells[i].column), MIN(least.row, cells[i].row), 0};
        most = (GridCell){MAX(most.column, cells[i].column), MAX(most.row, cells[i].row), 0};
    }
    Arrangement found = search->trial;
    found.n_columns = most.column - least.column + 1;
    found.n_rows = most.row - least.row + 1;
    const double width_mm = search->width_mm / found.n_columns,
                 height_mm = search->height_mm / found.n_rows;
    const double result_mm = plan->ending != ENDS_ON_AXIS      ? MAX(width_mm, height_mm)
                             : heading_is_across(last.heading) ? height_mm
                                                               : width_mm;
    const double score = log(MIN(width_mm, height_mm)) +
                         tuning.panel_area * log(width_mm * height_mm) +
                         (plan->count > 2 ? tuning.result_length * log(result_mm) : 0) -
                         tuning.awkwardness * awkwardness(search);
    if (score <= search->best_score)
        return;
    for (size_t i = 0; i < plan->count; i++) {
        found.cells[i].column -= least.column;
        found.cells[i].row -= least.row;
    }
    search->best = found;
    search->best_score = score;
}

/* The nodes from `end` on have placed those that lead to them. */
static void place_before(ArrangementSearch *search, size_t end)
{
    if (end == 0) {
        consider(search);
        return;
    }
    const PlanNode *own = &search->plan->nodes[end - 1];
    GridCell *cells = search->trial.cells;
    const GridCell cell = cells[end - 1];
    if (own->node->kind == GRID_AXIS) {
        place_before(search, end - 1);
        return;
    }
    for (GridHeading turn = 1; turn < HEADINGS; turn += 2) {
        const GridCell from_side = moved(cell, (cell.heading + turn) % HEADINGS, -1);
        /* Of the two lines that meet at a join, one heads the way that the join's own line does. */
        for (size_t side = 0; side < (own->node->kind == GRID_JOIN ? 2 : 1); side++) {
            cells[own->from[side]] = from_side;
            if (own->node->kind == GRID_JOIN)
                cells[own->from[!side]] = moved(cell, cell.heading, -1);
            place_before(search, end - 1);
        }
    }
}

bool arrangement_find(const GridPlan *plan, double width_mm, double height_mm,
                      Arrangement *arrangement)
{
    ArrangementSearch search = {plan, width_mm, height_mm, .best_score = -INFINITY};
    for (GridHeading heading = 0; heading < HEADINGS; heading++) {
        search.trial.cells[plan->count - 1] = (GridCell){0, 0, heading};
        place_before(&search, plan->count);
    }
    *arrangement = search.best;
    return isfinite(search.best_score);
}
