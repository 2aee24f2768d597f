/* A fine mesh of the panel's two quantities is carried to the page, where each point marks a small
 * square as valid or not. Only what no valid point reaches is hatched. */
#include "layout/grid/hatching.h"

#include "layout/grid/plan/expression_splits.h"
#include "numeric/bisection.h"

enum { SQUARES = 96, MESH = 200, SQUARES_PER_LINE = 3, MOST_GAP_SQUARES = 2, HALVINGS = 6 };
enum { HAS_VALID = 1, HAS_BROKEN = 2 };

typedef struct {
    const Panel *panel;
    GPtrArray *conditions; /* Function, of the same arguments as the panel's */
    guint8 squares[SQUARES][SQUARES];
    bool valid[MESH + 1][MESH + 1];
    bool is_band; /* what enters the panel settles it, whichever the curve */
} Hatcher;

/* A requirement as a function of the panel's arguments, or NULL if it needs others. */
static Function *bind_condition(const Model *model, const Panel *panel, const Expr *condition,
                                bool choosing_root)
{
    const GridNode *node = panel->plan->node;
    g_autoptr(Expr) rest = expr_ref(condition);
    Variables known = node->kind == GRID_CURVES ? 1U << node->input : 0;
    for (size_t i = 0; i < 2 && node->from[i]; i++) {
        known |= grid_node_is_input(node->from[i]) ? 1U << node->from[i]->input : 0;
        Expr *next = node->from[i]->part && model->n_results == 1
                         ? split_replaced(rest, node->from[i]->part, i)
                         : expr_ref(rest);
        expr_unref(rest);
        rest = next;
    }
    const bool uses_result = expr_uses(rest, model->results[0].variable.name);
    const bool serves =
        choosing_root ? uses_result : !uses_result || (panel->is_last && !node->result_arg);
    return split_inputs(model, rest) & ~known || !serves ? NULL : split_bind(model, rest);
}

GPtrArray *hatching_conditions(const Model *model, const Panel *panel, bool choosing_root)
{
    GPtrArray *conditions = g_ptr_array_new_with_free_func((GDestroyNotify)function_unref);
    for (size_t i = 0; i < model->n_requirements; i++) {
        Function *holds =
            bind_condition(model, panel, model->requirements[i].written_out, choosing_root);
        if (holds)
            g_ptr_array_add(conditions, holds);
    }
    return conditions;
}

bool hatching_allows(const Panel *panel, const GPtrArray *conditions, Point quantities,
                     double result)
{
    const Model *model = panel->model;
    double args[PANEL_ARGS] = {0};
    args[panel->plan->node->args[0]] = quantities.x;
    args[panel->plan->node->args[1]] = quantities.y;
    args[model->n_inputs] = variable_hold(&model->results[0].variable, result);
    for (size_t i = 0; conditions && i < conditions->len; i++)
        if (function_at(conditions->pdata[i], args) != 1)
            return false;
    return true;
}

/* Whether the case at these shares of the panel's two ranges is valid. `at` gets its place. */
static bool is_valid(const Hatcher *hatcher, Point shares, Point *at)
{
    const Panel *panel = hatcher->panel;
    const GridNode *node = panel->plan->node;
    const Point quantities = {
        track_value(panel->from[0], shares.x),
        panel->from[1] ? track_value(panel->from[1], shares.y)
                       : function_probe(panel->model->inputs[node->input].range, shares.y)};
    const double own = node->result_arg ? NAN : grid_node_at(node, quantities.x, quantities.y, NAN);
    const double mm =
        panel->from[1] ? range_at(panel->from[1]->mm, shares.y)
        : hatcher->is_band
            ? range_at(track_extent(panel->to, box_grown(panel->box, -0.01)), shares.y)
            : track_mm(panel->to, own);
    *at = track_point(panel->from[0], range_at(panel->from[0]->mm, shares.x), mm);
    return hatching_allows(panel, hatcher->conditions, quantities, own);
}

static Point mesh_shares(int i, int j)
{
    return (Point){(double)i / MESH, (double)j / MESH};
}

static void mark_point(Hatcher *hatcher, int i, int j)
{
    const Box box = hatcher->panel->box;
    Point at;
    const bool valid = hatcher->valid[i][j] = is_valid(hatcher, mesh_shares(i, j), &at);
    const double x = SQUARES * (at.x - box.left) / box_width(box),
                 y = SQUARES * (at.y - box.top) / box_height(box);
    if (x >= 0 && x < SQUARES && y >= 0 && y < SQUARES)
        hatcher->squares[(size_t)x][(size_t)y] |= valid ? HAS_VALID : HAS_BROKEN;
}

/* Draws the edge of the valid cases across one cell of the mesh. */
static void add_boundary(Chart *chart, const Hatcher *hatcher, int i, int j)
{
    const int corners[5][2] = {{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}, {i, j}};
    Point ends[4];
    size_t count = 0;
    for (size_t k = 0; k < 4; k++) {
        const int *a = corners[k], *b = corners[k + 1];
        const bool first = hatcher->valid[a[0]][a[1]];
        if (first == hatcher->valid[b[0]][b[1]])
            continue;
        for (Bisection edge = bisection_between(!first, first, HALVINGS); bisection_next(&edge);)
            bisection_keep(&edge, is_valid(hatcher,
                                           point_between(mesh_shares(a[0], a[1]),
                                                         mesh_shares(b[0], b[1]), edge.middle),
                                           &ends[count]));
        const Point at = ends[count];
        count += box_holds(hatcher->panel->box, (Box){at.x, at.y, at.x, at.y});
    }
    if (count == 2)
        chart_add_rule(chart, ends[0], ends[1]);
}

/* Whether the points in a square, or else the nearest on both sides of it, are all broken. */
static bool is_hatched(const Hatcher *hatcher, int x, int y)
{
    const bool upright = hatcher->panel->from[0]->is_x;
    unsigned seen[] = {hatcher->squares[x][y], hatcher->squares[x][y]};
    for (int side = 0; side < 2; side++)
        for (int reach = 1; reach <= MOST_GAP_SQUARES && !seen[side]; reach++) {
            const int at = CLAMP((upright ? y : x) + (side ? reach : -reach), 0, SQUARES - 1);
            seen[side] = hatcher->squares[upright ? x : at][upright ? at : y];
        }
    return seen[0] == HAS_BROKEN && seen[1] == HAS_BROKEN;
}

static Point corner_of(Box box, int x, int y)
{
    return (Point){range_at((Range){box.left, box.right}, (double)x / SQUARES),
                   range_at((Range){box.top, box.bottom}, (double)y / SQUARES)};
}

static void add_lines(Chart *chart, const Hatcher *hatcher, bool mirrored)
{
    const Box box = hatcher->panel->box;
    for (int offset = 1 - SQUARES; offset < SQUARES; offset += SQUARES_PER_LINE)
        for (int x = MAX(0, -offset), start = x; x <= MIN(SQUARES, SQUARES - offset); x++) {
            if (x < SQUARES && x + offset < SQUARES &&
                is_hatched(hatcher, mirrored ? SQUARES - 1 - x : x, x + offset))
                continue;
            if (x > start)
                chart_add_rule(chart,
                               corner_of(box, mirrored ? SQUARES - start : start, start + offset),
                               corner_of(box, mirrored ? SQUARES - x : x, x + offset));
            start = x + 1;
        }
}

void hatching_add(Chart *chart, const Panel *panel)
{
    const Model *model = chart->request.model;
    const GridNode *node = panel->plan->node;
    g_autoptr(GPtrArray) conditions = hatching_conditions(model, panel, false);
    /* Levels have no region between them. */
    for (size_t i = 0; i < 2; i++)
        if (conditions->len == 0 || node->kind == GRID_ONE_CURVE ||
            (node->args[i] < model->n_inputs &&
             variable_is_discrete(&model->inputs[node->args[i]])))
            return;
    g_autofree Hatcher *hatcher = g_new0(Hatcher, 1);
    hatcher->panel = panel, hatcher->conditions = conditions;
    hatcher->is_band = true;
    for (size_t i = 0; i < model->n_requirements; i++)
        hatcher->is_band &=
            !expr_uses(model->requirements[i].written_out, model->inputs[node->input].name) &&
            !expr_uses(model->requirements[i].written_out, model->results[0].variable.name);
    for (int i = 0; i <= MESH; i++)
        for (int j = 0; j <= MESH; j++)
            mark_point(hatcher, i, j);
    const guint before = chart->rules->len;
    /* Lines that ran only one way could be taken for more curves. */
    add_lines(chart, hatcher, false);
    add_lines(chart, hatcher, true);
    chart->hatched |= chart->rules->len > before;
    /* Among an input's curves, valid cases may lie over all the broken ones. */
    if (chart->rules->len == before && !panel->from[1] && !hatcher->is_band)
        return;
    for (int cell = 0; cell < MESH * MESH; cell++)
        add_boundary(chart, hatcher, cell / MESH, cell % MESH);
}
