/* A formula as a tree of functions of two quantities, each of which one panel can show. */
#pragma once

#include "layout/common/trial_cases.h"

#include <math.h>

enum {
    MOST_PANELS = 8,
    MOST_GRID_NODES = 2 * MOST_PANELS + 1,
    /* A panel's function takes the inputs, the result, and the two quantities that reach it. */
    PANEL_ARGS = MOST_VARIABLES + 2,
};

typedef enum {
    GRID_AXIS,      /* an input's scale, where a line starts */
    GRID_CURVES,    /* a line from from[0] turns at the curve for an input */
    GRID_ONE_CURVE, /* the same, at the only curve */
    GRID_JOIN,      /* lines from from[0] and from[1] meet, among curves of equal value */
} GridNodeKind;

typedef struct GridNode GridNode;
struct GridNode {
    GridNodeKind kind;
    size_t input; /* of an axis, or of a family of curves */
    const GridNode *from[2];
    Function *function; /* of PANEL_ARGS */
    /* Of an axis that is graduated in a function of its input: that function; else NULL. */
    Function *measure;
    size_t args[2];    /* which of those the panel's two quantities are */
    size_t result_arg; /* where `function` is the residual of an implicit result; else 0 */
    Expr *part;        /* what it works out, if it is a part of a typed equation; else NULL */
    size_t result;     /* the further result that it gives, on a scale of its own; else 0 */
    size_t proxy;      /* then the input whose argument carries that result to the next panel */
    size_t n_panels;   /* in its whole tree */
    size_t n_kinked;   /* the panels in its whole tree that are `kinked` */
    /* Of a join that takes the greater or the lesser of its two quantities. They are graduated
     * alike, so that the corners of its curves lie on the diagonal. */
    bool is_extremum;
    bool is_solved;   /* its function searches for the result */
    bool breaks_pin;  /* some input in its tree is not where the author's `axis` puts it */
    bool has_corners; /* of a join: its contours have */
    bool kinked;      /* its curves have kinks, at places that differ from one to the next */
};

/* Whether its quantity is an input itself. */
static inline bool grid_node_is_input(const GridNode *node)
{
    return node->kind == GRID_AXIS && !node->measure;
}

/* The panel's quantity; or, if it is implicit, its residual at `result`. */
static inline double grid_node_at(const GridNode *node, double a, double b, double result)
{
    double args[PANEL_ARGS] = {0};
    args[node->result_arg] = node->result_arg ? result : 0;
    args[node->args[0]] = a;
    args[node->args[1]] = b;
    return function_at(node->function, args);
}

/* What a node that is not implicit gives for a case. */
double grid_node_value(const GridNode *node, const double *values);

/* The same two as FunctionScripts, whose data is a node that is not implicit. */
void grid_node_at_script(const void *data, Script *script);
void grid_node_script(const void *data, Script *script);

typedef struct {
    GPtrArray *roots; /* GridNode: each gives the result */
    GPtrArray *nodes; /* owns them all */
} PanelTrees;

/* The trees with the fewest panels, or nearly. There may be none. */
PanelTrees panel_trees_find(const FormCases *cases);
void panel_trees_clear(PanelTrees *trees);
