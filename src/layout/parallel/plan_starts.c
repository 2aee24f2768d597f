/* Constructed plans. For an order of the inputs and a kind of each step, the least masses follow
 * directly, and the lines are set out at an even pace. A short annealing over the orders and kinds
 * finds the best few. */
#include "layout/parallel/parallel_tuning.h"
#include "layout/parallel/plan.h"
#include "numeric/rng.h"

#include <math.h>
#include <string.h>

/* Where a step's mark falls, from the mark before it and the new input. */
typedef enum {
    PIVOT_BETWEEN, /* their masses add */
    PIVOT_BEYOND,  /* past the input, which runs the other way and is the heavier */
    PIVOT_AWAY,    /* on the far side of the mark before: the input's mass is taken off */
    PIVOT_PLACES
} PivotPlace;

typedef struct {
    Plan plan;
    PivotPlace kinds[MOST_PARALLEL_INPUTS]; /* of the step that takes in each input */
    bool upside_down;
    double cost;
} StartingPlan;

/* Shortens the inputs as little as lets each pivot fit the height. */
static void set_lengths(StartingPlan *start, const Chain *chain, const Sequence *sequence)
{
    const size_t count = chain->count;
    double mass[MOST_PARALLEL_INPUTS], span[MOST_PARALLEL_INPUTS]; /* for a height of 1 */
    bool upward = (chain->result_sense > 0) != start->upside_down;
    for (size_t k = 0; k < count; k++) {
        span[k] = chain->inputs[start->plan.order[k]].span;
        mass[k] = k ? range_span(sequence->steps[k - 1].window) : span[k];
        if (k > 0 && start->kinds[k] == PIVOT_BETWEEN)
            mass[k] = MAX(mass[k], mass[k - 1] + span[k]);
        else if (k > 0 && start->kinds[k] == PIVOT_BEYOND)
            mass[k] = MAX(mass[k], span[k] - mass[k - 1]);
        upward ^= start->kinds[k] == PIVOT_BEYOND;
    }
    for (size_t k = count; k-- > 1;)
        if (start->kinds[k] == PIVOT_AWAY)
            mass[k - 1] = MAX(mass[k - 1], mass[k] + span[k]);
    for (size_t k = 0; k < count; k++) {
        const double before = k ? mass[k - 1] : 0;
        upward ^= start->kinds[k] == PIVOT_BEYOND;
        mass[k] = upward ? mass[k] : -mass[k];
        start->plan.lines[k] = (InputLine){0, chain->height_mm / 2,
                                           chain->height_mm * span[k] / (mass[k] - before), true};
    }
}

/* Sets each input a pace to the right of the lines before it, then fits them all to the width. */
static void set_places(StartingPlan *start, const Chain *chain)
{
    const size_t count = chain->count;
    InputLine *lines = start->plan.lines;
    double pivot_x = 0, mass = plan_mass(&start->plan, chain, 0);
    Range xs = {0, 0};
    for (size_t k = 1; k < count; k++) {
        const Clearance clearance = chain->inputs[start->plan.order[k]].clearance;
        const double pace = tuning.pace_mm + clearance.front_mm + clearance.back_mm,
                     before = lines[k - 1].x;
        const double own = plan_mass(&start->plan, chain, k), share = own / (mass + own);
        lines[k].x = MAX(before, pivot_x) + pace;
        /* An input that pushes the mark away stands on its left if it can, so as to lead on. */
        if (start->kinds[k] == PIVOT_AWAY && pivot_x > before)
            lines[k].x = (before + pivot_x) / 2;
        /* The result is drawn out past the last input but one. */
        if (start->kinds[k] == PIVOT_BETWEEN && k + 1 == count)
            lines[k].x = CLAMP(pivot_x + (before + pace / 2 - pivot_x) / share, lines[k].x,
                               lines[k].x + tuning.last_paces * pace);
        pivot_x += share * (lines[k].x - pivot_x);
        mass += own;
        xs = range_including(range_including(xs, pivot_x), lines[k].x);
    }
    const double margin = MIN(tuning.start_margin_mm, tuning.start_margin_share * chain->width_mm);
    start->plan.result_labels_left = pivot_x < xs.max;
    lines[count - 1].labels_left = lines[count - 1].x < xs.max;
    for (size_t k = 0; k < count; k++)
        lines[k].x =
            margin + (chain->width_mm - 2 * margin) * (lines[k].x - xs.min) / range_span(xs);
}

static void construct(StartingPlan *start, const Chain *chain, guint8 *by_x)
{
    Sequence sequence;
    sequence_init(&sequence, chain, &start->plan);
    set_lengths(start, chain, &sequence);
    set_places(start, chain);
    start->cost = score_total(plan_score(&start->plan, chain, &sequence, by_x),
                              tuning.start_firmness, tuning.start_fault_cost);
}

/* Every pivot's mass enters the variance, so small effects go first. */
static bool goes_after(const Chain *chain, size_t a, size_t b)
{
    const ChainInput *first = &chain->inputs[a], *second = &chain->inputs[b];
    return first->stage != second->stage ? first->stage > second->stage
                                         : !chain->keep_order && first->span > second->span;
}

static StartingPlan plain_start(const Chain *chain)
{
    StartingPlan start = {0};
    size_t *order = start.plan.order;
    for (size_t k = 0; k < chain->count; k++) {
        size_t j = k;
        for (; j > 0 && goes_after(chain, order[j - 1], k); j--)
            order[j] = order[j - 1];
        order[j] = k;
    }
    return start;
}

/* Swaps two inputs, or changes the kind of a step, or both. */
static void vary(StartingPlan *start, const Chain *chain, Rng *random)
{
    const size_t count = chain->count, k = 1 + rng_below(random, count - 1);
    const size_t what = chain->keep_order ? 0 : rng_below(random, 3);
    if (what < 2)
        start->kinds[k] = (PivotPlace)rng_below(random, PIVOT_PLACES);
    if (what > 0) {
        const size_t other = rng_below(random, count), kept = start->plan.order[k];
        if (plan_may_swap(&start->plan, chain, k, other)) {
            start->plan.order[k] = start->plan.order[other];
            start->plan.order[other] = kept;
        }
    }
    start->upside_down ^= rng_below(random, tuning.variations_per_flip) == 0;
}

/* Plans with the same steps and the same last input differ little once they are refined. */
static bool alike(const StartingPlan *a, const StartingPlan *b, size_t count)
{
    return memcmp(a->kinds, b->kinds, sizeof a->kinds) == 0 &&
           a->plan.order[count - 1] == b->plan.order[count - 1];
}

/* Keeps the cheapest in order, no two of them alike. Gives their number. */
static size_t keep(StartingPlan *kept, size_t n_kept, const StartingPlan *start, size_t count)
{
    size_t i = 0;
    while (i < n_kept && !alike(&kept[i], start, count))
        i++;
    if (i == n_kept && n_kept < MOST_STARTS)
        n_kept++;
    else if (!(start->cost < kept[i = MIN(i, n_kept - 1)].cost))
        return n_kept;
    for (; i > 0 && kept[i - 1].cost > start->cost; i--)
        kept[i] = kept[i - 1];
    kept[i] = *start;
    return n_kept;
}

Starts plan_starts(const Chain *chain)
{
    g_autoptr(Rng) random = rng_new(1, 1);
    guint8 by_x[MOST_LINES];
    for (size_t i = 0; i < MOST_LINES; i++)
        by_x[i] = (guint8)i;
    StartingPlan plain = plain_start(chain), kept[MOST_STARTS];
    construct(&plain, chain, by_x);
    StartingPlan start = kept[0] = plain;
    size_t n_kept = 1;
    const size_t per_run = tuning.variations_per_step * (chain->count - 1);
    for (size_t i = 0; i < per_run * (chain->keep_order ? 1 : tuning.variation_runs); i++) {
        start = i % per_run ? start : plain;
        StartingPlan other = start;
        vary(&other, chain, random);
        construct(&other, chain, by_x);
        const double temperature =
            tuning.variation_temperature * (1 - (double)(i % per_run) / (double)per_run);
        if (other.cost < start.cost - temperature * log1p(-rng_fraction(random)))
            start = other;
        n_kept = keep(kept, n_kept, &other, chain->count);
    }
    Starts starts = {{plain.plan}, 1, kept[0].cost};
    for (size_t i = 0; i < n_kept && starts.count < MOST_STARTS; i++)
        if (kept[i].cost != plain.cost && kept[i].cost < kept[0].cost + tuning.hopeless_start)
            starts.plans[starts.count++] = kept[i].plan;
    return starts;
}
