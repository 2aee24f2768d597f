/* Three curved scales fitted to a Relation, so that a straightedge through the two inputs meets the
 * result. Nothing here knows of models, text or pages.
 *
 * relation_samples.c picks each scale's parameter and samples the relation; initial_guess.c makes
 * first guesses; curve_objective.c, shape_penalties.c and curve_constraints.c say what a good chart
 * is, and levenberg_marquardt.c moves towards one; curve_search.c runs those; and curve_error.c
 * measures the outcome on cases that the fit never saw. */
#pragma once

#include "layout/curved/relation.h"
#include "page/geometry.h"

typedef struct CurvedFit CurvedFit;

/* The best curves that can be found for a box about `size_mm` high. They may be far from true: see
 * curved_accuracy. NULL if the inputs give no spread of results within the result's range. It
 * keeps references to the relation's functions. */
CurvedFit *curved_fit(const Relation *relation, double size_mm);
void curved_fit_free(CurvedFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CurvedFit, curved_fit_free)

/* False if a fit made afresh for this larger size would be truer. */
bool curved_fit_serves(const CurvedFit *fit, double size_mm);

/* In all that follows, the scales are stretched to touch each side of `box`. The first input
 * stands left of the second, and the result rises up the page, unless pins say otherwise. */

typedef struct {
    double miss_mm;              /* the worst of a grid of cases, with a steady hand */
    double slip_mm;              /* the RMS error along it from slips of the hand */
    double result_mm;            /* its length */
    double gains[CURVED_SCALES]; /* the most that a reading moves as a mark slides by 1 */
} CurvedAccuracy;

/* From the leftmost point of the scales to the rightmost. Only pinned ones can pass the box. */
Range curved_width(const CurvedFit *fit, Box box);

CurvedAccuracy curved_accuracy(const CurvedFit *fit, Box box);

/* The chart reads well, and is true to within its reading error. */
bool curved_accuracy_suffices(CurvedAccuracy accuracy);

typedef struct {
    Range range;     /* less any long stretch that no case can use */
    Function *x, *y; /* the place of a value */
    GArray *turns;   /* double: the values at which the scale doubles back */
    Point outward;   /* towards the side with more room for labels */
} CurvedScale;

CurvedScale curved_scale(const CurvedFit *fit, size_t scale, Box box);
void curved_scale_clear(CurvedScale *scale);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CurvedScale, curved_scale_clear)
