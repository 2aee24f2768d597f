/* The weights and budgets of the search for forms. */
#pragma once

#include <stddef.h>

enum { MOST_TRANSFORMS = 6 }; /* of an equation, taken from its operands; it sizes an array */

static const struct {
    double fitted_step, second_result, miss, crowding, easy_crowding, near_ideal;
    size_t checks, most_work, most_fits, holds, scanned_cases;
    double most_repeats, wider_hold, stall_share, least_cut_share, cut_margin;
    double stiffness, first_step_bound, least_gain, least_reweight, promising_error;
    int first_evaluations, reweighings, later_evaluations;
    double tolerances[5];
} tuning = {
    /* Costs, in scales. */
    .fitted_step = 0.4,     /* worth having if it saves a scale */
    .second_result = 100.0, /* a second scale of the result is no use */
    .miss = 1.8,            /* each factor of e by which a miss passes UNSEEN_MISS */
    .crowding = 3.5,        /* each factor of e by which crowding passes the next */
    .easy_crowding = 2.0,   /* of the result's scale, as stages_crowding gives it */
    .near_ideal = 0.9, /* a fitted form this near to one scale for each variable ends the search */

    /* Budgets. */
    .checks = 400,       /* cases on which each form is checked */
    .most_work = 50000,  /* nodes of the expressions that are tried on the cases */
    .most_fits = 10,     /* of pairs, in all */
    .most_repeats = 3,   /* the highest whole power that is tried as a repeated factor */
    .holds = 6,          /* values at which a variable is held, to separate it */
    .scanned_cases = 48, /* for each of them */
    .wider_hold = 1.5,   /* a later value must give so many times the range to be preferred */

    /* A pivot's range, in shares of it. */
    .stall_share = 0.04,     /* a search can stall so far short of an extreme, at a requirement */
    .least_cut_share = 0.06, /* a shorter piece is not worth cutting off, and a note to explain */
    .cut_margin = 0.01,      /* kept beyond the useful part */

    /* The fit of a pair. */
    .stiffness = 5e-5,       /* a pull towards a plain sum: smooth curves that keep apart */
    .first_evaluations = 80, /* of least squares */
    .first_step_bound = 0.5, /* of the norm of the coefficients */
    .least_gain = 1e-3,      /* share of the cost: a step that gains less is the last */
    .reweighings = 3,        /* towards the least worst error */
    .later_evaluations = 4,  /* after each */
    .least_reweight = 0.1, /* the factor on an exact case's squared weight; the worst gets 1 more */
    .promising_error = 0.005, /* of the span: a worse fit is not checked closely */
    /* Of its span. Each round of the search fits more closely than the last, but for the first,
       which fits none. */
    .tolerances = {0, 4e-3, 8e-4, 2e-4, 4e-5},
};
