/* The weights and budgets of the search for a placement. Those of the search for forms are in
 * forms/forms_tuning.h. */
#pragma once

#include "numeric/function.h"

#include <stddef.h>
#include <stdint.h>

static const struct {
    double small_error, fault, least_air_mm, side_air_mm, softening_mm, no_air, easy_air_mm,
        crowded_title, out_of_order, input_back_mm, shortness, smallness, result_smallness,
        full_length, unevenness, slant, pivot_slant, steepness, excess_gain;
    double most_residual, most_crowding_mm, input_back_rate, shortness_mm, wanted_margin,
        most_magnified_mm, half_floor, slant_floor, touch_share, touching_gap, far_gap_mm,
        usual_share, usual_floor, corner_lengths;
    double crossing, lapse, lapse_onset_mm, lapse_mm, most_lapse_mm, falling_result,
        wrong_direction, unmet_place, miss, reserve;
    double good_miss_mm, good_slip_share, most_slip_share, most_fault_mm, eased_miss_mm,
        hopeless_form_miss, hopeless_drawn_miss, least_height_mm, least_kept_height;
    size_t cases, fewest_cases, checks, most_forms, guesses, starts, kept, shuffles, most_checked,
        brief_divisor, most_full_nodes, most_full_forms, most_portrait_nodes, most_work;
    int first_steps, later_steps, shuffle_steps, final_steps, most_easings;
    double promising_cost, least_gain, first_step_bound, narrower_page, flip_labels,
        flip_right_labels;
    double least_input_gap, least_pivot_gap, pivot_overlap, pivot_between, touching_pivot_between,
        between_start, between_span;
    Range guess_width;
    uint64_t seed;
} tuning = {
    /* Weights of residuals. Each is squared with what it multiplies, and a cost of 1 is worth a
       factor of e in the reading error. */
    .small_error = 0.002,    /* of the result's scale: much less is worth little more */
    .fault = 0.25,           /* mm of overlap with labels, or beyond the frame */
    .least_air_mm = 2.0,     /* from a neighbour's labels; less is a fault */
    .side_air_mm = 1.8,      /* the same from the frame */
    .softening_mm = 6.0,     /* a larger fault counts as its root, and so drowns nothing */
    .no_air = 0.22,          /* a scale that touches its neighbour's labels */
    .easy_air_mm = 9.0,      /* at which that cost ends */
    .crowded_title = 0.012,  /* mm that titles overlap */
    .out_of_order = 0.015,   /* mm against the order of use, from left to right */
    .input_back_mm = 30.0,   /* what an input left of an earlier one counts as */
    .shortness = 7.0,        /* factors of e under a scale's wanted length */
    .smallness = 0.13,       /* factors of e under the full length: fills the page */
    .result_smallness = 0.7, /* the same for the result */
    .full_length = 0.85,     /* of the height */
    .unevenness = 0.15,      /* factors of e between a scale's halves: even graduation */
    .slant = 0.12,           /* about a scale's width over its height: upright scales */
    .pivot_slant = 0.4,      /* the same for a pivot */
    .steepness = 0.11,       /* RMS cotangent of a step's crossing: sharp marks */
    .unmet_place = 0.3,      /* mm from a pinned place */
    .excess_gain = 5.0,      /* factors of e by which a known bad case is overmagnified */

    /* How those are measured. A floor is a share of the scale's length, added to a divisor. */
    .most_residual = 1e3,     /* also stands for NaN */
    .most_crowding_mm = 60.0, /* of titles: more costs no more */
    .input_back_rate = 0.25,  /* mm against the order for each mm that an input lies further left */
    .shortness_mm = 12.0,     /* a factor of e in shortness is softened as a fault of this size */
    .wanted_margin = 1.1,     /* on an input's wanted length */
    .most_magnified_mm = 4000.0, /* its limit, times the input's share of the result's range */
    .slant_floor = 0.3,          /* on the height, in the slant */
    .half_floor = 0.01,          /* on each half, in the unevenness */
    .touch_share = 0.03,         /* of their furthest distance: scales that come so near touch */
    .touching_gap = 0.6,         /* of the distance between two such scales: counts as their gap */
    .far_gap_mm = 40.0,          /* beyond this, a gap is taken between bounding boxes */
    .usual_share = 0.5,    /* of the error: taken in the usual graduation, not along the scale */
    .usual_floor = 0.005,  /* on the result's length in that graduation */
    .corner_lengths = 2.0, /* that length at a corner case, in true lengths: corners count less */

    /* Costs that are not squared. */
    .crossing = 0.035,      /* each scale that a step passes over, and does not use */
    .lapse = 0.288,         /* ln(4/3): a step back, or a short or buried result */
    .lapse_onset_mm = 1.0,  /* at which it costs half of that */
    .lapse_mm = 0.003,      /* and for each mm besides */
    .most_lapse_mm = 100.0, /* up to this */
    .falling_result = 0.2,  /* a result that pins on the inputs turn upside down */
    .wrong_direction = 5.0, /* a scale that runs against its pin */
    .miss = 0.9,            /* each factor of e beyond a good miss */
    .reserve = 100.0,       /* an unchecked placement: it goes behind all the checked ones */

    /* What will do. */
    .good_miss_mm = 0.14,       /* with more, another form is tried */
    .good_slip_share = 0.015,   /* the same for slips, as a share of the result's range */
    .most_slip_share = 0.12,    /* with more, a chart is no use */
    .most_fault_mm = 1.5,       /* the air around each scale forgives this much */
    .eased_miss_mm = 0.3,       /* the aim for a case that was magnified too much */
    .hopeless_form_miss = 8.0,  /* times UNSEEN_MISS: such a form is placed only if no other was */
    .hopeless_drawn_miss = 3.0, /* times MOST_MISS_MM: an inexact form gets no more placements */
    .least_height_mm = 30.0,    /* of the frame */
    .least_kept_height = 0.7,   /* of the planned height, once the titles are set */

    /* The search. Steps are of Levenberg-Marquardt. */
    .cases = 240,               /* on which forms are found and placed */
    .fewest_cases = 8,          /* of them, that have a result */
    .checks = 1000,             /* for the pivots' ranges and the estimate */
    .most_forms = 3,            /* that are placed */
    .seed = 0xf1de83e19937733d, /* any would do, but another moves every chart */
    .guesses = 1800,            /* random orders of the scales across the page */
    .starts = 60,               /* the best of them, which get the first steps */
    .first_step_bound = 0.05,   /* of the norm of a placement's numbers */
    .least_gain = 1e-4,         /* share of the cost: a step that gains less is the last */
    .first_steps = 5,
    .kept = 6, /* twice as many get the later steps */
    .later_steps = 12,
    .shuffles = 50,           /* swaps of neighbours, or of a scale's labelled side */
    .flip_labels = 0.45,      /* the probability of the latter */
    .flip_right_labels = 0.1, /* the part of that which takes the right scale of a pair */
    .shuffle_steps = 6,       /* after each shuffle */
    .promising_cost = 0.3,    /* a shuffle this near the best gets as many again */
    .final_steps = 40,        /* once the pivots have their true ranges */
    .most_checked = 2,        /* placements that are graduated and read, if one will do */
    .most_easings = 3,        /* searches that limit how much one case is magnified */
    .brief_divisor = 3,       /* a brief search has so many times fewer guesses and shuffles */
    .most_full_nodes = 17,    /* with more scales, every search is brief */
    .most_full_forms = 2,     /* the same for forms */
    .most_portrait_nodes = 7, /* with more, a narrower page than a crowded one is skipped */
    .narrower_page = 0.9,     /* which has less than this share of its width */
    .most_work = 26000,       /* on a page, and before another; a brief search of n scales is n³ */

    /* Guesses. Each gap has a random part from 0 to 1 besides, before all are fitted to the width.
     */
    .least_input_gap = 0.6,        /* from one input to the next */
    .least_pivot_gap = 0.4,        /* from its sources to a pivot beyond them */
    .pivot_overlap = 0.3,          /* the next input's gap starts this far before a pivot */
    .pivot_between = 0.6,          /* the probability that a pivot lies between its sources */
    .touching_pivot_between = 0.3, /* the same where one of them touches another scale */
    .between_start = 0.2,          /* of the way from its left source to its right, */
    .between_span = 0.7,           /* and up to this much more */
    .guess_width = {0.06, 0.94},   /* the shares of the width between which the scales lie */
};
