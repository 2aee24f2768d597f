/* The range of a pivot: all that its inputs can reach, less what cannot lead to a result. */
#include "layout/staged/forms/stages.h"

#include "layout/staged/forms/forms_tuning.h"
#include "model/equation/singularities.h"
#include "model/sample_cases.h"

#include <math.h>
#include <string.h>

enum { PROBES = 24, STATIONS = 200 };

typedef struct {
    const Stages *stages;
    size_t node;
} Reach;

static double reach_body(const void *data, const double *inputs)
{
    const Reach *reach = data;
    double values[MOST_VARIABLES] = {0}, of_nodes[MOST_NODES];
    memcpy(values, inputs, reach->stages->model->n_inputs * sizeof *values);
    stages_trace(reach->stages, values, of_nodes);
    return of_nodes[reach->node];
}

static void mark_sources(const Stages *stages, size_t node, bool *inputs)
{
    if (!stages->nodes[node].is_pivot)
        inputs[stages->nodes[node].variable] = true;
    for (const Stage *stage = stages->stages; stage < stages_last(stages); stage++)
        for (size_t slot = 0; slot < STAGE_TO && stage->nodes[STAGE_TO] == node; slot++)
            mark_sources(stages, stage->nodes[slot], inputs);
}

static Range searched_reach(const Stages *stages, size_t node, Range seen)
{
    const Model *model = stages->model;
    bool moving[MOST_VARIABLES] = {false};
    mark_sources(stages, node, moving);
    g_autoptr(Function) value = function_new(reach_body, &(Reach){stages, node}, NULL);
    const Range whole = range_union(seen, sample_range(model, value, moving, NULL, NULL));
    if (model->n_requirements == 0)
        return whole;
    g_autoptr(Function) valid = singularities_where_valid(model, value);
    const Range reach = range_union(seen, sample_range(model, valid, NULL, NULL, NULL));
    return (Range){MAX(whole.min, range_at(reach, -tuning.stall_share)),
                   MIN(whole.max, range_at(reach, 1 + tuning.stall_share))};
}

static size_t probe_node(const Stages *stages, const Stage *stage, size_t slot, Triple *points)
{
    const size_t node = stage->nodes[slot], last = stages->nodes[node].is_pivot ? 1 : PROBES;
    for (size_t i = 0; i <= last; i++)
        points[i] = homogeneous_at(&stage->curves[slot],
                                   stages_probe(stages, node, (double)i / (double)last));
    return last + 1;
}

/* A mark is useful if the lines that join the other two scales pass on both sides of it. */
static Range useful_range(const Stages *stages, const StageNode *node)
{
    const Stage *stage = &stages->stages[node->stage];
    Triple others[PROBES + 1], targets[PROBES + 1], lines[(PROBES + 1) * (PROBES + 1)];
    const size_t n_others = probe_node(stages, stage, 1 - node->slot, others),
                 count = n_others * probe_node(stages, stage, STAGE_TO, targets);
    for (size_t i = 0; i < count; i++)
        lines[i] = triple_cross(others[i % n_others], targets[i / n_others]);
    Range useful = RANGE_EMPTY;
    for (int station = 0; station <= STATIONS; station++) {
        const double t = (double)station / STATIONS;
        const Triple mark = homogeneous_at(&stage->curves[node->slot], range_at(node->range, t));
        const bool side = triple_dot(lines[0], mark) < 0;
        size_t i = count - 1;
        while (i > 0 && (triple_dot(lines[i], mark) < 0) == side)
            i--;
        useful = i > 0 ? range_including(useful, t) : useful;
    }
    if (useful.min > useful.max)
        return node->range;
    return (Range){
        range_at(node->range,
                 useful.min > tuning.least_cut_share ? useful.min - tuning.cut_margin : 0),
        range_at(node->range,
                 useful.max < 1 - tuning.least_cut_share ? useful.max + tuning.cut_margin : 1)};
}

/* The values of a pivot in the cases whose results are below, within and above their range. */
typedef struct {
    Range below, within, above;
} Seen;

/* 1 or -1 if all the results that lie past an end of `kept` are on that side of their range. */
static int side_past(const Seen *seen, Range kept, bool at_max)
{
    const Range *ranges[] = {&seen->below, &seen->within, &seen->above};
    bool past[3];
    for (size_t i = 0; i < 3; i++)
        past[i] = at_max ? ranges[i]->max > kept.max : ranges[i]->min < kept.min;
    return past[1] ? 0 : past[2] - past[0];
}

/* An end is cut only where its note can say what lies beyond. */
static void cut(const Stages *stages, StageNode *node, const Seen *seen)
{
    const Range useful = useful_range(stages, node);
    const int low = side_past(seen, useful, false), high = side_past(seen, useful, true);
    node->cut_at_max = high != 0;
    node->cut_at_min = low != 0 && low != high;
    node->falls = node->cut_at_max ? high < 0 : low > 0;
    node->range = (Range){node->cut_at_min ? useful.min : node->range.min,
                          node->cut_at_max ? useful.max : node->range.max};
}

void stages_set_ranges(Stages *stages, const FormCases *cases, bool closely)
{
    Seen seen[MOST_NODES];
    for (size_t i = 0; i < MOST_NODES; i++)
        seen[i] = (Seen){RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY};
    for (const FormCase *sample = cases->items; sample < cases->items + cases->count; sample++) {
        double of_nodes[MOST_NODES];
        stages_trace(stages, sample->values, of_nodes);
        for (size_t i = 0; i < stages->n_nodes; i++) {
            Range *range = sample->beyond < 0 ? &seen[i].below
                           : sample->beyond   ? &seen[i].above
                                              : &seen[i].within;
            *range = isfinite(of_nodes[i]) ? range_including(*range, of_nodes[i]) : *range;
        }
    }
    for (size_t i = stages->n_stages - 1; i-- > 0;) {
        const size_t pivot = stages->stages[i].nodes[STAGE_TO];
        const Seen *own = &seen[pivot];
        const Range reach = range_union(own->within, range_union(own->below, own->above));
        stages->nodes[pivot].range = closely ? searched_reach(stages, pivot, reach) : reach;
        if (cases->n_within < cases->count)
            cut(stages, &stages->nodes[pivot], own);
    }
}
