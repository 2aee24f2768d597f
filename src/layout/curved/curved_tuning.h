/* The weights and budgets of the curve fit. Lengths are in heights of the frame, unless in mm. */
#pragma once

#include <stddef.h>

static const struct {
    double length, level_worth, upright, bend, even, ripple, turn, apart, inputs_apart, label_room,
        levels_room, shortness, least_length, retreat, least_advance, departure, least_departure,
        frame, stiff_frame, stiff_frame_below;
    double length_floor, turn_floor, straight_floor, cores_per_room, near_cutoff, least_crossing,
        most_leverage, own_crossing, end_share;
    double aim_mm, plain_beyond, near_enough, refit_beyond, most_reading_share, hopeless_miss;
    size_t projections, coarse_pieces, coarse_side, rounds, pool_side, most_added, check_side,
        most_work;
    double guess_falloff, least_depth, far_off, same_cost, most_strain, least_gain, worst_reweight,
        added_share, stall;
    double hold, bow, most_pin, least_rise, falling_result, holds_worth, held_aim, held_miss,
        most_held_miss, most_straightened;
    size_t held_refinements;
    struct {
        double tolerance;
        unsigned steps;
    } holdings[3];
    unsigned round_steps, poor_steps;
    double first_damping, damping_rise, damping_fall, most_damping;
    double usual_share, most_idle_share, most_run_on, turn_cosine;
    double label_depth_mm, label_room_mm, level_aspect, other_side;
    struct {
        double tolerance;
        unsigned steps;
        size_t starts;
    } screenings[4];
    struct {
        double tolerance;
        size_t pieces, side;
    } refinements[5];
} tuning = {
    /* Weights of residuals, beside 1 for the RMS error from slips. Each is squared with what it
       multiplies. The best charts cost about 2.5 in all. */
    .length = 1.2,             /* 1 / an input's length: long inputs */
    .level_worth = 0.3,        /* what a level run counts for in that, squared: labels are level */
    .upright = 0.35,           /* sideways run: upright scales */
    .bend = 0.08,              /* second derivative across the page: straight scales */
    .even = 0.04,              /* the same up the page: even graduation */
    .ripple = 0.003,           /* third derivative: no wiggles */
    .turn = 1.3,               /* RMS radians turned, not squared: quite straight if it can be */
    .apart = 2.6,              /* nearness of two scales, from 0 to 1: room for labels */
    .inputs_apart = 5.2,       /* the same of the inputs: close marks hardly fix a line */
    .label_room = 0.25,        /* scales further apart than this are not near */
    .levels_room = 1.5,        /* the same for two levels, times their number */
    .shortness = 8.0,          /* length under the next */
    .least_length = 0.62,      /* a fair scale even for an input that hardly matters */
    .retreat = 15.0,           /* the result's advance under the next: no loop between levels */
    .least_advance = 0.4,      /* for each unit of its parameter */
    .departure = 60.0,         /* slope under the next: no line meets the result twice */
    .least_departure = 0.12,   /* of a line from the result scale, up to each of its ends */
    .frame = 5.0,              /* overhang: scales inside the frame */
    .stiff_frame = 15.0,       /* the same, late in the fit: level ends */
    .stiff_frame_below = 2e-4, /* the tolerance at which that starts */

    /* How those quantities are measured. A floor is added to a square, to keep a cost finite. */
    .length_floor = 0.02,   /* on an input's speed along its parameter, in its length */
    .turn_floor = 0.1,      /* on a scale's speed, in its rate of turning */
    .straight_floor = 1e-4, /* on the RMS of that rate */
    .cores_per_room = 5.0,  /* nearness levels off within the room over this */
    .near_cutoff = 1.2,     /* times the room squared: marks further apart are skipped */
    .least_crossing = 0.04, /* of a line and the result's tangent: below it, leverage is linear */
    .most_leverage = 60.0,  /* in the estimate: a scale that a line only touches curves away */
    .own_crossing = 0.125,  /* of the result scale: a lone crossing this near is the reading */
    .end_share = 0.02,      /* of its parameter: a reading this near an end needs no departure */

    /* What is good enough. */
    .aim_mm = 0.04,      /* at this miss the fit stops, and the rest goes on shape */
    .plain_beyond = 0.5, /* times MOST_MISS_MM: a plain graduation of the result is tried too */
    .near_enough = 2.0,  /* in aims: no other guess is refined */
    .refit_beyond = 1.5, /* in aims: a fit for a smaller page is made afresh */
    .most_reading_share = 0.02, /* of the result scale: a larger reading error is refused */
    .hopeless_miss = 4e-3,      /* RMS, of the result scale: a worse guess is not refined */

    /* The search. Tolerances are of the RMS miss, as a share of the result scale. */
    .projections = 160,     /* of each guess, to find the order of the scales */
    .least_depth = 0.02,    /* a projection with less sends a scale nearly to infinity */
    .guess_falloff = 200.0, /* per squared parameter: how locally a guess fits its third scale */
    .coarse_pieces = 6,     /* of each spline, while guesses are screened */
    .coarse_side = 12,      /* of their grid of cases */
    .same_cost = 1.003,     /* guesses within this factor have found the same chart */
    .most_strain = 4.0,     /* miss over tolerance: asking for more wrecks the shape */
    .rounds = 3,            /* of each refinement, between which cases are reweighted */
    .round_steps = 15,      /* of Levenberg-Marquardt */
    .worst_reweight = 2.5,  /* the factor on the worst case's weight */
    .pool_side = 40,        /* of the grid in which weak places are sought */
    .added_share = 0.7,     /* of the worst miss: such cases join the fit */
    .most_added = 40,       /* in each round */
    .stall = 0.85,          /* two refinements that leave this much of the miss are the last */
    .check_side = 31,       /* of the grid for the final estimate */
    .most_work = 10000,     /* cases times rounds: after that, only the best guess is refined, */
    .far_off = 25.0,        /* if the miss is still so many aims */

    /* Levenberg-Marquardt. The damping is added to the diagonal of JᵀJ. */
    .first_damping = 30.0,
    .damping_rise = 6.0, /* the factor after a step that fails */
    .damping_fall = 3.0, /* the divisor after one that gains */
    .most_damping = 1e12,
    .least_gain = 1e-3, /* share of the cost: a step that gains less is poor */
    .poor_steps = 3,    /* in a row, which end a fit */

    /* Holds and pins. */
    .hold = 10.0,              /* times the weight of a miss */
    .bow = 20.0,               /* the RMS sag of an upright scale that cannot be quite straight */
    .most_pin = 100.0,         /* the weight of a pin stops here */
    .least_rise = 0.3,         /* from end to end of a scale whose direction is pinned */
    .falling_result = 0.6,     /* a result that pins on the inputs turn upside down */
    .most_straightened = 10.0, /* in aims: a chart that misses by more is left as it is */
    .holds_worth = 1.5,        /* the most that holds may multiply the cost by */
    .held_aim = 1.5,           /* in aims: the miss at which a held fit stops, */
    .held_miss = 1.15,         /* or so many times that of the free chart */
    .most_held_miss = 2.4,     /* in aims: one that stops short of that is still kept */
    .held_refinements = 2,
    .holdings = {{3e-3, 6}, {6e-4, 8}, {1.3e-4, 10}}, /* as the screenings below */

    /* The scales' parameters and ends. */
    .usual_share = 0.45,    /* of the usual graduation: room for values of little effect */
    .most_idle_share = 0.3, /* how far an input may run on past its last result */
    .most_run_on = 0.08,    /* how far the result may run on past the inputs' reach */
    .turn_cosine = -0.9,    /* a scale that turns more sharply doubles back */

    /* The side for a scale's labels. */
    .label_depth_mm = 7.0, /* from the scale to where their crowding is measured */
    .label_room_mm = 8.0,  /* another scale this far from there crowds a quarter as much */
    .level_aspect = 2.0,   /* width over height: a flatter scale is labelled above or below */
    .other_side = 0.9, /* of the crowding at the right or above: the other side must have less */

    /* Each screening asks for more truth, of fewer guesses. */
    .screenings = {{1e-2, 5, 9}, {2e-3, 10, 9}, {6e-4, 15, 6}, {2e-4, 25, 3}},
    /* Here the tolerances are in aims. */
    .refinements = {{1, 12, 20}, {0.6, 12, 20}, {0.4, 20, 28}, {0.2, 20, 28}, {0.1, 32, 37}},
};
