#include "layout/staged/stage_geometry.h"

#include "layout/staged/staged_tuning.h"

#include <string.h>

enum { CENTRAL_CANDIDATES = 96, PROBES = 32 };

static double norm(Triple a)
{
    return sqrt(triple_dot(a, a));
}

/* How the weight of a stage's third mark divides between the other two. Near a factor of zero, two
 * of the marks run together. */
static double balance_of(const Stage *stage, const double *of_nodes)
{
    Triple marks[STAGE_SLOTS];
    for (size_t slot = 0; slot < STAGE_SLOTS; slot++)
        marks[slot] = homogeneous_at(&stage->curves[slot], of_nodes[stage->nodes[slot]]);
    return log(norm(triple_cross(marks[STAGE_TO], marks[1])) /
               norm(triple_cross(marks[STAGE_TO], marks[0])));
}

typedef struct {
    double of_nodes[MOST_NODES];
    double traits[MOST_NODES + MOST_STAGES];
} CentralCandidate;

/* The case that is nearest to the median in every value and every balance. */
static bool choose_central(StageGeometry *geometry, const FormCases *cases)
{
    const Stages *stages = &geometry->stages;
    const size_t n_traits = stages->n_nodes + stages->n_stages;
    g_autofree CentralCandidate *candidates = g_new(CentralCandidate, CENTRAL_CANDIDATES);
    size_t count = 0;
    for (size_t i = 0; i < cases->count && count < CENTRAL_CANDIDATES; i++) {
        CentralCandidate *it = &candidates[count];
        stages_trace(stages, cases->items[i].values, it->of_nodes);
        double all = 0;
        for (size_t k = 0; k < n_traits; k++)
            all += it->traits[k] =
                k < stages->n_nodes
                    ? it->of_nodes[k]
                    : balance_of(&stages->stages[k - stages->n_nodes], it->of_nodes);
        count += isfinite(all) != 0;
    }
    double oddness[CENTRAL_CANDIDATES] = {0};
    for (size_t k = 0; k < n_traits; k++)
        for (size_t i = 0; i < count; i++) {
            int rank = 0;
            for (size_t j = 0; j < count; j++)
                rank += (candidates[j].traits[k] < candidates[i].traits[k]) -
                        (candidates[j].traits[k] > candidates[i].traits[k]);
            oddness[i] += (k < stages->n_nodes ? 1.0 : 2.0) * rank * rank;
        }
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = oddness[i] < oddness[best] ? i : best;
    if (count > 0)
        memcpy(geometry->central, candidates[best].of_nodes, sizeof geometry->central);
    return count > 0;
}

static Triple point_along(const Stages *stages, const Stage *stage, size_t slot, double t)
{
    return homogeneous_at(&stage->curves[slot], stages_probe(stages, stage->nodes[slot], t));
}

/* The line of a straight scale; for a curve, its chord. */
static Triple chord_of(const Stages *stages, const Stage *stage, size_t slot)
{
    const HomogeneousCurve *curve = &stage->curves[slot];
    return curve->measures[1] ? triple_cross(point_along(stages, stage, slot, 0),
                                             point_along(stages, stage, slot, 1))
                              : triple_cross(curve->origin, curve->along[0]);
}

static Triple pole_of(const Stages *stages, size_t choice)
{
    static const size_t pairs[POLE_CHOICES][2] = {{0, STAGE_TO}, {0, 1}, {1, STAGE_TO}};
    return triple_cross(chord_of(stages, stages_last(stages), pairs[choice][0]),
                        chord_of(stages, stages_last(stages), pairs[choice][1]));
}

/* Gives the shapes of a stage their curves, and the map from its plane to their coordinates. */
static Projection set_basis(StageGeometry *geometry, const Stage *stage, Triple pole)
{
    Triple marks[STAGE_SLOTS];
    for (size_t slot = 0; slot < STAGE_SLOTS; slot++)
        marks[slot] = homogeneous_at(&stage->curves[slot], geometry->central[stage->nodes[slot]]);
    const Projection plain = projection_inverse(&(Projection){{marks[0], marks[1], pole}});
    const Triple shares = projection_apply(&plain, marks[STAGE_TO]);
    const Projection basis = projection_inverse(
        &(Projection){{triple_times(marks[0], shares.x), triple_times(marks[1], shares.y), pole}});
    const double factors[] = {shares.x, shares.y, 1};
    for (size_t slot = 0; slot < (stage == stages_last(&geometry->stages) ? STAGE_SLOTS : STAGE_TO);
         slot++) {
        Projection own = basis;
        for (size_t i = 0; i < 3; i++)
            own.axes[i] = triple_times(own.axes[i], factors[slot]);
        geometry->shapes[stage->nodes[slot]].curve =
            homogeneous_projected(&stage->curves[slot], &own);
    }
    return basis;
}

static void probe_node(const Stages *stages, size_t node, const HomogeneousCurve *curve,
                       Triple *points)
{
    for (size_t i = 0; i <= PROBES; i++)
        points[i] = homogeneous_at(curve, stages_probe(stages, node, (double)i / PROBES));
}

/* A straight scale that runs one way needs only its ends and its middle. */
static void set_outline(NodeShape *shape, const Stages *stages, size_t node)
{
    Triple points[PROBES + 1];
    probe_node(stages, node, &shape->curve, points);
    const Triple chord = triple_cross(points[0], points[PROBES]);
    bool one_way = true;
    shape->straight = true;
    for (size_t i = 1; i <= PROBES; i++) {
        shape->straight &=
            fabs(triple_dot(chord, points[i])) <= 1e-7 * norm(chord) * norm(points[i]);
        one_way &= triple_dot(triple_cross(points[i - 1], points[i]), chord) >= 0;
    }
    const size_t pieces = stages->nodes[node].is_pivot ? 1
                          : shape->straight && one_way ? 2
                                                       : MOST_OUTLINE - 1;
    shape->n_outline = pieces + 1;
    for (size_t i = 0; i <= pieces; i++)
        shape->outline[i] = points[i * PROBES / pieces];
}

static void find_touches(StageGeometry *geometry, const Stage *stage)
{
    const Stages *stages = &geometry->stages;
    for (size_t slot = 0; slot < STAGE_SLOTS; slot++) {
        const size_t node = stage->nodes[slot];
        Triple points[PROBES + 1];
        probe_node(stages, node, &stage->curves[slot], points);
        const Triple lines[] = {chord_of(stages, stage, (slot + 1) % STAGE_SLOTS),
                                chord_of(stages, stage, (slot + 2) % STAGE_SLOTS)};
        const Triple central = homogeneous_at(&stage->curves[slot], geometry->central[node]);
        for (size_t i = 0; i <= PROBES; i++) {
            double sides[2];
            for (size_t k = 0; k < 2; k++)
                sides[k] = triple_dot(lines[k], points[i]) / triple_dot(lines[k], central);
            for (size_t k = 0; k < 2; k++) {
                const size_t other = stage->nodes[(slot + 1 + k) % STAGE_SLOTS];
                if (sides[k] > tuning.touch_share * fabs(sides[1 - k]))
                    continue;
                geometry->shapes[node].touches |= 1U << other;
                geometry->shapes[other].touches |= 1U << node;
            }
        }
    }
}

/* The cases with the least and the greatest result; then those that lie furthest in other
 * directions, each of which is towards some corner. */
static const FormCase *extreme_case(const FormCases *cases, size_t number)
{
    const Model *model = cases->model;
    const FormCase *furthest = NULL;
    double most = -INFINITY;
    for (const FormCase *sample = cases->items; sample < cases->items + cases->count; sample++) {
        double along = number < 2 ? sample->values[model->n_inputs] : 0;
        for (size_t i = 0; i < model->n_inputs && number >= 2; i++)
            along += (i >> (number / 2 - 1) & 1 ? -1 : 1) * sample->values[i] /
                     range_span(model->inputs[i].range);
        along = number % 2 ? along : -along;
        if (!sample->beyond && (!furthest || along > most)) {
            furthest = sample;
            most = along;
        }
    }
    return furthest;
}

void stage_geometry_set_case(StageGeometry *geometry, size_t index, const double *values)
{
    const Stages *stages = &geometry->stages;
    const size_t result = stages_result(stages);
    const ScaleParameter parameter = result_parameter(stages->model);
    double of_nodes[MOST_NODES];
    stages_trace(stages, values, of_nodes);
    for (size_t i = 0; i < stages->n_nodes; i++)
        geometry->shapes[i].marks[index] = homogeneous_at(&geometry->shapes[i].curve, of_nodes[i]);
    geometry->nudged[index] = homogeneous_at(&geometry->shapes[result].curve,
                                             result_nudged(&parameter, of_nodes[result]));
}

static void set_marks(StageGeometry *geometry, const FormCases *cases)
{
    for (size_t count = 0, draw = 0; count < OBJECTIVE_CASES; draw++) {
        const FormCase *sample = count < OBJECTIVE_CORNERS ? extreme_case(cases, count)
                                                           : &cases->items[draw % cases->count];
        if (!sample->beyond)
            stage_geometry_set_case(geometry, count++, sample->values);
    }
}

static bool is_first_use(const Stages *stages, const StageNode *node)
{
    for (const StageNode *other = stages->nodes; other < stages->nodes + stages->n_nodes; other++)
        if (!other->is_pivot && other->variable == node->variable && other->stage < node->stage)
            return false;
    return true;
}

size_t stage_geometry_leader(const StageGeometry *geometry)
{
    const size_t result = stages_result(&geometry->stages);
    for (size_t i = 0; i < geometry->stages.n_nodes && !geometry->shapes[result].need.pins.sense;
         i++)
        if (geometry->shapes[i].need.pins.sense)
            return i;
    return result;
}

void stage_geometry_refresh(StageGeometry *geometry)
{
    const Needs *needs = &geometry->needs;
    for (size_t i = 0; i < geometry->stages.n_nodes; i++) {
        const StageNode *node = &geometry->stages.nodes[i];
        NodeShape *shape = &geometry->shapes[i];
        set_outline(shape, &geometry->stages, i);
        shape->need =
            node->is_pivot ? (Need){.clearance = needs->pivot} : needs->variables[node->variable];
        if (node->is_pivot || !is_first_use(&geometry->stages, node))
            shape->need.pins = (LinePins){.x = NAN};
        if (node->cut_at_min || node->cut_at_max)
            shape->need.clearance.back_mm = MAX(shape->need.clearance.back_mm, needs->note_mm);
        /* It may turn back, and then has labels on both sides. */
        if (shape->straight && shape->n_outline == MOST_OUTLINE)
            shape->need.clearance.back_mm =
                MAX(shape->need.clearance.back_mm, shape->need.clearance.front_mm);
    }
}

bool stage_geometry_init(StageGeometry *geometry, const Stages *stages, const FormCases *cases,
                         size_t pole, const Needs *needs)
{
    *geometry = (StageGeometry){.stages = *stages, .needs = *needs, .most_gain = INFINITY};
    if (!choose_central(geometry, cases))
        return false;
    const Stage *last = stages_last(&geometry->stages);
    const Projection basis = set_basis(geometry, last, pole_of(stages, pole));
    const Triple first = projection_apply(&basis, pole_of(stages, 0));
    if (pole > 0 && hypot(first.x, first.y) <= 1e-7 * fabs(first.w))
        return false;
    /* The pole is scaled so that the last stage is about 1 high. */
    double height = 0;
    for (size_t slot = 0; slot < STAGE_SLOTS; slot++)
        for (int end = 0; end < 2; end++) {
            const size_t node = last->nodes[slot];
            height += fabs(
                homogeneous_at(&geometry->shapes[node].curve, stages_probe(stages, node, end)).w);
        }
    set_basis(geometry, last, triple_times(pole_of(stages, pole), height));
    for (const Stage *stage = geometry->stages.stages; stage < last; stage++)
        set_basis(geometry, stage, stage->curves[STAGE_TO].along[0]);
    for (size_t i = 0; i < stages->n_stages; i++)
        find_touches(geometry, &geometry->stages.stages[i]);
    set_marks(geometry, cases);
    stage_geometry_refresh(geometry);
    return isfinite(height) && height > 0;
}

void placement_project(const StageGeometry *geometry, const double *numbers,
                       Projection *projections)
{
    const Stages *stages = &geometry->stages;
    const double *x = numbers + NUMBER_X, *slopes = x + stages->n_nodes;
    double y[MOST_NODES];
    y[stages_result(stages)] = numbers[NUMBER_HEIGHT];
    for (size_t i = stages->n_stages; i-- > 0;) {
        const size_t *nodes = stages->stages[i].nodes, to = nodes[STAGE_TO];
        const bool last = i + 1 == stages->n_stages;
        const double share = (x[nodes[1]] - x[to]) / (x[nodes[1]] - x[nodes[0]]);
        const double shares[] = {share, 1 - share, 1};
        Projection map;
        for (size_t slot = 0; slot < STAGE_TO; slot++) {
            const size_t node = nodes[slot];
            y[node] = y[to] + NUMBER_UNIT * slopes[i] * (x[node] - x[to]);
            map.axes[slot] = triple_times((Triple){x[node], y[node], 1}, shares[slot]);
        }
        map.axes[2] = last
                          ? (Triple){0, exp(NUMBER_UNIT * numbers[NUMBER_SIZE]), 0}
                          : projection_apply(&projections[to], geometry->shapes[to].curve.along[0]);
        for (size_t slot = 0; slot < (last ? STAGE_SLOTS : STAGE_TO); slot++)
            for (size_t k = 0; k < 3; k++)
                projections[nodes[slot]].axes[k] = triple_times(map.axes[k], 1 / shares[slot]);
    }
}
