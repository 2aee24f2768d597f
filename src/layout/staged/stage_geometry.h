/* Stages made ready for a page, and how a few numbers place them on it.
 *
 * Once the line that a stage marks has its place, the stage can still be projected in three ways.
 * They are fixed by one central case: the x of its marks on the two other scales, and the slope of
 * its straightedge. Lengths, slants and curves all follow. The last stage also sends one point,
 * where two of its scales meet, to infinity straight up; so those two are upright, and so is every
 * earlier scale that passes through that point. */
#pragma once

#include "layout/common/scale_constraints.h"
#include "layout/parallel/plan.h"
#include "layout/staged/forms/stages.h"
#include "page/geometry.h"

enum { MOST_OUTLINE = 9, OBJECTIVE_CASES = 24, OBJECTIVE_CORNERS = 6, POLE_CHOICES = 3 };

/* What the page asks of a variable's scale. */
typedef struct {
    Clearance clearance;
    double wanted_mm;
    LinePins pins; /* their sense is 1 for a scale that is to rise up the page */
} Need;

typedef struct {
    Need variables[MOST_VARIABLES];
    Clearance pivot;
    double note_mm; /* the width of the note on an end that is cut short */
    double width_mm, height_mm;
} Needs;

/* A node, in coordinates that put its stage's central marks at (1, 0, 0), (0, 1, 0) and (1, 1, 0),
 * and the pole at (0, 0, 1). */
typedef struct {
    HomogeneousCurve curve;
    Triple outline[MOST_OUTLINE];
    size_t n_outline;
    Triple marks[OBJECTIVE_CASES]; /* of typical cases, after OBJECTIVE_CORNERS extreme ones */
    bool straight;
    guint32 touches; /* a bit for each node that it must meet, as a factor does at zero */
    Need need;
} NodeShape;

typedef struct {
    Stages stages;
    NodeShape shapes[MOST_NODES];
    Triple nudged[OBJECTIVE_CASES]; /* the results, each RESULT_NUDGE further along their usual
                                       graduation */
    double central[MOST_NODES];
    Needs needs;
    double most_gain; /* of a slip in the first case, on its way to the result */
    bool checked;     /* the ranges of its pivots have been searched for closely */
} StageGeometry;

/* `stages` must have their ranges. Fails if this choice of pole is no use, or is the first again.
 */
bool stage_geometry_init(StageGeometry *geometry, const Stages *stages, const FormCases *cases,
                         size_t pole, const Needs *needs);

/* Makes this one of its cases, which is followed by its result. */
void stage_geometry_set_case(StageGeometry *geometry, size_t index, const double *values);

/* After a change to the ranges of its pivots. */
void stage_geometry_refresh(StageGeometry *geometry);

/* The numbers of a Placement: these two, then an x for each node, then a slope for each stage. */
enum { NUMBER_HEIGHT, NUMBER_SIZE, NUMBER_X, MOST_NUMBERS = NUMBER_X + MOST_NODES + MOST_STAGES };

/* Slopes, and the logarithm of the size, are kept in these units, to be comparable with mm. */
#define NUMBER_UNIT 0.01

typedef struct {
    const StageGeometry *geometry;
    double numbers[MOST_NUMBERS];
    guint8 by_x[MOST_NODES]; /* the order that the nodes are to keep, from the left */
    guint32 labels_left;     /* a bit for each node */
    double cost, fault_mm;
    bool checked; /* it has been refined for the true ranges, and checked */
} Placement;

static inline size_t placement_count(const StageGeometry *geometry)
{
    return NUMBER_X + geometry->stages.n_nodes + geometry->stages.n_stages;
}

static inline bool placement_labels_left(const Placement *placement, size_t node)
{
    return labels_go_left(placement->geometry->shapes[node].need.pins.labels,
                          placement->labels_left >> node & 1);
}

/* The node that says which way up the chart is: the result, unless only inputs have a direction. */
size_t stage_geometry_leader(const StageGeometry *geometry);

/* For each node, the map from its NodeShape to the page; central marks have a weight of 1. */
void placement_project(const StageGeometry *geometry, const double *numbers,
                       Projection *projections);

static inline Point triple_point(Triple point)
{
    const double per = 1 / point.w;
    return (Point){point.x * per, point.y * per};
}
