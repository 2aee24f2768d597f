/* The weights and budgets of the search for a plan of parallel scales. */
#pragma once

#include "numeric/function.h"

static const struct {
    double lapse, long_result_mm, short_result, buried_result, outrunner, crossing, falling_result,
        wrong_direction;
    Range long_result;
    double short_input, short_input_factor, least_result_mm, small_input, small_result, steep_step,
        steepest, close_pivot, no_air, easy_air_mm, crowded_title, bend_miss, most_bend_miss_mm;
    double least_air_mm, input_air_mm, overhang_fault, unmet_fault, least_unmet, slight_unmet_mm,
        slight_fault_mm, most_fault_mm, first_fault_cost, last_fault_cost, short_fault_cost;
    double pace_mm, start_margin_mm, start_margin_share, last_paces, start_firmness,
        start_fault_cost, variation_temperature, hopeless_start, hopeless_given;
    size_t variations_per_step, variation_runs, variations_per_flip;
    double first_temperature, last_temperature, most_worsening, near_miss_mm, retry_fault_factor,
        least_kept_height;
    int stages;
    struct {
        size_t plans, moves_per_input;
    } rounds[3];
    size_t most_runs;
    struct {
        double sideways, mass, height, labels, result_labels;
    } moves;
    struct {
        double balanced, one, with_earlier;
    } sideways;
    struct {
        double with_earlier, balanced;
    } mass;
    double sideways_step, height_step, joint_mass_divisor;
} tuning = {
    /* Costs, as shares of the reading error: 0.05 is worth an error 5% larger. */
    .lapse = 0.288, /* ln(4/3): a step back, or a short or buried result, must save a quarter */
    .long_result_mm = 94.0,     /* a shorter result is a lapse, */
    .long_result = {0.6, 0.75}, /* if that lies within these shares of the height */
    .short_result = 0.6,        /* besides the lapse, at no length */
    .buried_result = 0.2,       /* the same, for a whole width behind the last line but one */
    .outrunner = 0.02,          /* and for each line but one beyond the result */
    .crossing = 0.008,          /* each line that a step passes over, and does not use */
    .falling_result = 0.2,      /* a result that rises down the page */
    .wrong_direction = 5.0,     /* a line that runs against its pin */
    .short_input = 0.5,         /* for each factor of e under an input's wanted length */
    .short_input_factor = 1.5,  /* on that factor, once an input is short at all */
    .least_result_mm = 25.0,    /* a shorter result costs as a short input does */
    .small_input = 0.004,       /* at no length, against full length: fills the page */
    .small_result = 0.25,       /* the same for the result */
    .steep_step = 0.004,        /* for each unit of tan²θ, however small the step's masses */
    .steepest = 50.0,           /* about here that rate falls, by this same factor */
    .close_pivot = 1.0, /* for each factor of e under the least air, from a pivot to its source */
    .no_air = 0.012,    /* a line that touches its neighbour's labels */
    .easy_air_mm = 6.0, /* at which that cost ends */
    .crowded_title = 0.004,    /* for each mm that titles overlap */
    .bend_miss = 0.4,          /* for each factor of e by which interpolation passes the next */
    .most_bend_miss_mm = 0.05, /* along the result */

    /* Faults: mm by which lines overlap or leave the area. */
    .least_air_mm = 1.1,       /* from a neighbour's labels; less is a fault */
    .input_air_mm = 2.0,       /* for each input: a page without this much is not searched */
    .overhang_fault = 0.3,     /* for each mm of a pivot beyond the height */
    .unmet_fault = 0.25,       /* for each mm from a pinned place: it gives way to an overlap */
    .least_unmet = 0.01,       /* its least cost for each mm, which lets pins choose the starts */
    .slight_unmet_mm = 0.4,    /* with more, the search is tried afresh */
    .slight_fault_mm = 0.15,   /* forgiven */
    .most_fault_mm = 0.45,     /* forgiven as a last resort */
    .first_fault_cost = 0.003, /* for each mm: at first pivots may pass through labels */
    .last_fault_cost = 0.8,    /* and in the end they may not */
    .short_fault_cost = 0.05,  /* after a short run: a longer one clears a small fault */

    /* Starting plans. */
    .pace_mm = 8.0,                /* from one input to the next, besides their labels */
    .start_margin_mm = 10.0,       /* at each side, */
    .start_margin_share = 0.125,   /* or this share of the width if that is less */
    .last_paces = 3.0,             /* the most that the last input is moved out */
    .start_firmness = 0.6,         /* refining may yet clear a lapse */
    .start_fault_cost = 0.002,     /* or an overlap */
    .variations_per_step = 60,     /* in each run */
    .variation_runs = 4,           /* from the plain start, if the order is free */
    .variations_per_flip = 16,     /* one in so many also turns the plan upside down */
    .variation_temperature = 0.08, /* at first */
    .hopeless_start = 0.6,         /* beyond the cheapest */
    .hopeless_given = 0.3,         /* the same for the given order, which is then not searched */

    /* The annealing. Temperatures are costs. */
    .first_temperature = 0.012,
    .last_temperature = 0.0001,
    .most_worsening = 12.0,                /* in temperatures: a worse move is refused outright */
    .stages = 40,                          /* of cooling */
    .rounds = {{10, 6}, {3, 15}, {1, 70}}, /* the moves are for each stage */
    .most_runs = 8,             /* on a tight page, where lines may jam in a wrong order */
    .retry_fault_factor = 1.5,  /* on the first cost of faults, for each of those runs */
    .near_miss_mm = 6.0,        /* a larger fault gets only one more run */
    .least_kept_height = 0.965, /* if the titles leave less, the plan is made again */

    /* Its moves, by cumulative probability. The rest swap two inputs. */
    .moves =
        {.sideways = 0.48, .mass = 0.77, .height = 0.87, .labels = 0.94, .result_labels = 0.96},
    /* An input moves balanced by the next, alone, with the earlier, or else with the later. */
    .sideways = {.balanced = 0.25, .one = 0.7, .with_earlier = 0.85},
    /* A mass changes with all the earlier, or balanced by the next, or else alone. */
    .mass = {.with_earlier = 0.25, .balanced = 0.45},
    .sideways_step = 1.5,      /* the largest, in widths over the number of inputs */
    .height_step = 0.25,       /* the largest, as a share of the height */
    .joint_mass_divisor = 3.0, /* masses that change together take steps so many times smaller */
};
