/* A panel on the page, and the quantities that run along its sides. */
#pragma once

#include "chart/chart.h"
#include "layout/grid/plan/grid_plan.h"

/* Where a quantity lies in a row or a column of panels. */
typedef struct {
    GridAxis axis;
    Function *value; /* at a place from 0 to 1, where guide curves set that; else NULL */
    Range mm;        /* of the places 0 and 1, in that order */
    bool is_x;
    AxisSteps steps; /* each opens a gap, which its two sides share, so that no slip crosses it */
    const Variable *held; /* the result, if values go no further than its floor and cap; or NULL */
} Track;

/* The places as far as which a track is followed beyond its ends. */
#define TRACK_PLACES ((Range){-0.25, 1.25})

double track_value(const Track *track, double place);
double track_mm(const Track *track, double value);

/* The same two as FunctionScripts, whose data is the Track. */
void track_value_script(const void *data, Script *script);
void track_mm_script(const void *data, Script *script);

/* Whether a coordinate lies in one of its gaps. */
bool track_has_gap_at(const Track *track, double mm);

/* The point at `own_mm` on a track, and `other_mm` in the other direction. */
static inline Point track_point(const Track *track, double own_mm, double other_mm)
{
    return track->is_x ? (Point){own_mm, other_mm} : (Point){other_mm, own_mm};
}

/* What a box takes up along a track. */
static inline Range track_extent(const Track *track, Box box)
{
    return track->is_x ? (Range){box.left, box.right} : (Range){box.top, box.bottom};
}

typedef struct {
    const PlanNode *plan;
    Box box;
    const Track *from[2]; /* the second only of a join */
    const Track *to;
    const Variable *source; /* the input on the first track, if that is its own; else NULL */
    double tolerance_mm;    /* of going in proportion between two curves */
    double closest_mm;      /* that curves come for its sake, where they are furthest apart */
    bool is_last;
    const Model *model;
    const GPtrArray *conditions; /* Function: a curve stops where one is broken; may be NULL */
} Panel;

/* Whether lines enter it only at the levels of an input. */
static inline bool panel_has_levels(const Panel *panel)
{
    return panel->source && variable_is_discrete(panel->source);
}
