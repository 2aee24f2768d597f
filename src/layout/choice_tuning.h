/* How the charts of two constructions are weighed against each other. */
#pragma once

static const struct {
    double good_miss_mm;
    double fair_miss_mm, fair_slip_share, fair_worst_share, most_corner;
    double rival_gain, fair_rival_gain;
} tuning = {
    /* The score is 1 here, or where an input has its Construction's `good_input_share`. */
    .good_miss_mm = 0.16, /* along the result's scale */

    /* The difficulty is 1 at each of these; beyond, another kind may read better. */
    .fair_miss_mm = 0.26,
    .fair_slip_share = 0.014, /* RMS, of the length of the result's scale */
    .fair_worst_share = 0.2,  /* of the result's range, as where two scales meet */
    .most_corner = 1.5, /* the last counts for no more, so one bad corner excuses no hard rival */

    /* How many times less a rival's figure must be. */
    .rival_gain = 1.15,         /* its score, or its difficulty if it is of another kind */
    .fair_rival_gain = 1 / 0.6, /* its reading error, if it is of another kind and both are fair */
};
