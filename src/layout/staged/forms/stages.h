/* The steps of a staged chart, before it has a place on the page. */
#pragma once

#include "layout/staged/forms/operation_tree.h"

enum { MOST_NODES = 2 * MOST_STAGES + 1, STAGE_TO = 2, STAGE_SLOTS = 3 };

/* An equation as two Quantities that are equal. Between them they have one scale of the result. */
typedef struct {
    Quantity *left, *right;
    double miss;     /* the worst, as a share of the result's scale */
    double crowding; /* as stages_crowding gives it */
} StagedForm;

/* A scale: of a variable, or a pivot. */
typedef struct {
    bool is_pivot;
    size_t variable;
    size_t stage, slot; /* where it is used; for the result, where it is read */
    Range range;
    bool cut_at_min, cut_at_max, falls; /* as in Scale */
} StageNode;

/* Each stage has its own plane. A pivot is in two stages, with a curve in each. */
typedef struct {
    size_t nodes[STAGE_SLOTS];
    HomogeneousCurve curves[STAGE_SLOTS];
} Stage;

/* It borrows its functions from a StagedForm, and may be copied. */
typedef struct {
    const Model *model;
    StageNode nodes[MOST_NODES];
    Stage stages[MOST_STAGES]; /* in order of use */
    size_t n_nodes, n_stages;
    bool fitted; /* they only approximate the equation */
} Stages;

/* The ways of ordering sums and products are numbered from 0. Some may come out alike. */
enum { STAGE_ORDERS = 8, STAGE_ORDER_GIVEN = STAGE_ORDERS };

/* The pivots have no ranges yet. `form` has from 3 to MOST_STAGES + 2 scales. */
void stages_init(Stages *stages, const StagedForm *form, const FormCases *cases, size_t order);

bool stages_alike(const Stages *a, const Stages *b);

static inline const Stage *stages_last(const Stages *stages)
{
    return &stages->stages[stages->n_stages - 1];
}

static inline size_t stages_result(const Stages *stages)
{
    return stages_last(stages)->nodes[STAGE_TO];
}

static inline const HomogeneousCurve *stages_curve(const Stages *stages, size_t node)
{
    return &stages->stages[stages->nodes[node].stage].curves[stages->nodes[node].slot];
}

/* The value at the fraction `t` along a node. */
double stages_probe(const Stages *stages, size_t node, double t);

/* Fills in the value of each node for a case, and gives the last straightedge. */
Triple stages_trace(const Stages *stages, const double *values, double *of_nodes);

/* The worst miss of the cases, as a share of the result's scale. It is infinite if a scale has a
 * gap, or a straightedge meets the result's scale where it should not. */
double stages_miss(const Stages *stages, const FormCases *cases);

/* How many times shorter the tightest stretch of a straight result's scale is than its share, when
 * a projection has made the two halves equal. It is 0 for a curve. */
double stages_crowding(const Stages *stages);

/* Gives each pivot the values that can still lead to a result, as far as the cases show. If
 * `closely`, it searches beyond them too. */
void stages_set_ranges(Stages *stages, const FormCases *cases, bool closely);
