/* The weights and budgets of the search for a grid chart. */
#pragma once

#include "numeric/function.h"

#include <stddef.h>

/* Budgets that size arrays: the plans that may be drawn, and the cases on which each is costed. */
enum { MOST_PLANS = 5, PLAN_CASES = 72 };

static const struct {
    double crookedness, crooked_curve, unevenness, panel, result_curves, guide_curves,
        levels_on_axis, count_on_axis, step_on_axis, odd_scale, odd_track, short_log,
        short_log_bend, idle_axis, kinks, kinked_contours, lost_scale, crossing, solved, again,
        late_start, idle_gain, least_return, hopeless_share, panels_mm[8], stall_margin;
    double panel_area, result_length, awkwardness, scale_left, scale_right, scale_above,
        first_scale, leftward, upward;
    double proportion_miss_mm, closest_curves_mm, aimed_miss_mm, contour_miss_mm, corner_pitch,
        hopeless_miss_mm, hopeless_first_miss_mm, close_spacing, stall, flush_spacing,
        least_spacing;
    Range family_miss_mm, closer;
    size_t crowded_curves, cases, fewest_cases, part_trees, trees, result_choices, sweeps,
        parted_operands, split_branches, rewritten_branches, holds, split_work, halving_work,
        rewriting_work, drawing_work, panel_work, curve_work;
} tuning = {
    /* What a plan costs. A cost of 1 is worth a factor of e in the reading error. */
    .crookedness = 5,       /* times the variance of the curves' slopes, on a scale of 0 to 1 */
    .crooked_curve = 1,     /* the same for a curve by itself, or the two legs of a min or max */
    .unevenness = 0.15,     /* times the variance of the logarithm of the gaps between contours */
    .panel = 0.12,          /* each is one more turn to get wrong */
    .result_curves = 0.6,   /* they are harder to read than a scale */
    .guide_curves = 0.3,    /* and so are these */
    .levels_on_axis = 1.5,  /* the curves between two levels mean nothing */
    .count_on_axis = 0.3,   /* nor between two whole numbers */
    .step_on_axis = 0.3,    /* for each gap that an axis needs */
    .odd_scale = 0.6,       /* a graduation that is neither even nor logarithmic */
    .odd_track = 0.15,      /* the same where it has no labels */
    .short_log = 0.4,       /* a lone panel has a short logarithmic scale */
    .short_log_bend = 3,    /* which is one with less than this logarithm of max/min */
    .idle_axis = 1.5,       /* times how level a first family is: its curves carry all the effect */
    .idle_gain = 0.5,       /* the mean slope under which it starts to count as level */
    .kinks = 0.8,           /* in an input's curves: they take many */
    .kinked_contours = 0.4, /* the same in contours */
    .lost_scale = 9,        /* a second unit, bands or marks, which curves cannot carry */
    .crossing = 2.5,        /* the curves of a family cross each other */
    .least_return = 0.02, /* share of the span of their steps: a smaller step back is no crossing */
    .solved = 1,          /* an implicit result has an axis, though its own curves are customary */
    .again = 0.35,        /* for each time that an input is entered after its first */
    .late_start = 0.02,   /* for each input that the author lists before the one on an axis */
    .hopeless_share = 0.7, /* of a lost scale: a plan so far behind the best is dropped */
    .panels_mm = {160, 115, 85, 85, 72, 72, 58, 58}, /* the side assumed for 1, 2, ... panels */
    .stall_margin = 0.03, /* of a range that is searched for within limits, at each end */

    /* What an arrangement of panels scores, beside 1 for each factor of e in their shorter side. */
    .panel_area = 0.1,     /* each factor of e in a panel's area */
    .result_length = 0.15, /* the same in the result's length, if there are several panels */
    .awkwardness = 0.005,  /* taken off for each of the points below: it settles near ties */
    .scale_left = 0.5,     /* a scale at the left of its panel, not under it */
    .scale_right = 1,
    .scale_above = 3,
    .first_scale = 1.5, /* the factor on those for the first scale */
    .leftward = 3,      /* the last panel lies left of the first */
    .upward = 0.5,      /* or above it */

    /* A plan that misses by little is drawn again with more curves. */
    .proportion_miss_mm = 0.45,    /* what going in proportion may add, over all the families */
    .family_miss_mm = {0.02, 0.3}, /* the limits of one family's part of that */
    .contour_miss_mm = 0.15,       /* the miss between contours, at the first try */
    .corner_pitch = 0.6,           /* of the usual pitch, for contours with corners */
    .closest_curves_mm = 1.5,      /* where curves are furthest apart, at the first try */
    .aimed_miss_mm = 0.4,
    .closer = {0.5, 0.75}, /* the limits of the factor on the spacing, from one try to the next */
    .hopeless_first_miss_mm = 5, /* with more, a plan gets no second try */
    .hopeless_miss_mm = 2.5,     /* the same after later tries */
    .flush_spacing = 0.55,       /* of the first try's spacing: under it, all panels get margins */
    .close_spacing = 0.3,        /* under this, a try is the last */
    .stall = 0.9,                /* if it leaves this share of the miss */
    .least_spacing = 0.15,       /* and none is made under this */
    .crowded_curves = 55,        /* in one family: such a plan comes last */

    /* Budgets. A product has as many trees as permutations, so only a few are kept. */
    .cases = 96,
    .fewest_cases = 8, /* that have a result */
    .part_trees = 6,
    .trees = 36,
    .result_choices = 3,      /* trees for each result on the way */
    .sweeps = 2,              /* over a plan's axes, to choose their graduations */
    .parted_operands = 6,     /* a longer sum or product is not tried in every two parts */
    .split_branches = 24,     /* of an expression, tried as a part */
    .rewritten_branches = 16, /* the same as a new variable */
    .holds = 3,               /* cases at which an input is held, to take it out */
    .split_work = 60000,    /* nodes of the expressions that have been split, times their inputs */
    .halving_work = 4,      /* the factor on that for a split in two */
    .rewriting_work = 16,   /* and for a rewrite */
    .drawing_work = 110000, /* points on the curves of all the tries */
    .panel_work = 2000,     /* what a step counts for, in points */
    .curve_work = 30,       /* and a curve */
};
