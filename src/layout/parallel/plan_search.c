/* Simulated annealing from the constructed plans, with a fixed seed and a fixed number of moves.
 * Overlaps are cheap at first, so that pivots can pass through the labels of inputs. */
#include "layout/parallel/parallel_tuning.h"
#include "layout/parallel/plan.h"
#include "numeric/rng.h"
#include "numeric/sort.h"

#include <math.h>

typedef struct {
    const Chain *chain;
    Rng *random;
    double firmness, first_fault_cost; /* as score_total takes them */
    Plan best;
    Score best_score;
    double best_cost;
} Annealer;

typedef struct {
    Plan plan;
    double cost;
} Runner;

/* Between -1 and 1, and usually much smaller: coarse and fine moves are both wanted throughout. */
static double draw_step(const Annealer *annealer)
{
    const double u = 2 * rng_coarse_fraction(annealer->random) - 1;
    return u * u * u;
}

static void keep_within_height(InputLine *line, double height_mm)
{
    line->length_mm = CLAMP(line->length_mm, -height_mm, height_mm);
    const double half = fabs(line->length_mm) / 2;
    line->y = CLAMP(line->y, half, height_mm - half);
}

static void set_mass(Plan *plan, const Chain *chain, size_t k, double mass)
{
    plan->lines[k].length_mm = chain->inputs[plan->order[k]].span / mass;
    keep_within_height(&plan->lines[k], chain->height_mm);
}

static void move_sideways(const Annealer *annealer, Plan *plan, size_t k, double step)
{
    const Chain *chain = annealer->chain;
    const size_t count = chain->count;
    const double kind = rng_coarse_fraction(annealer->random),
                 mm = step * tuning.sideways_step * chain->width_mm / (double)count;
    if (kind < tuning.sideways.one) {
        plan->lines[k].x += mm;
        /* The next input makes up for it, so that later pivots stay where they are. */
        if (kind < tuning.sideways.balanced && k + 1 < count)
            plan->lines[k + 1].x -= mm * plan_mass(plan, chain, k) / plan_mass(plan, chain, k + 1);
        return;
    }
    const bool before = kind < tuning.sideways.with_earlier;
    for (size_t j = before ? 0 : k; j < (before ? k + 1 : count); j++)
        plan->lines[j].x += mm / 2;
}

static void move_mass(const Annealer *annealer, Plan *plan, size_t k, double step)
{
    const Chain *chain = annealer->chain;
    const double kind = rng_coarse_fraction(annealer->random), before = plan_mass(plan, chain, k);
    if (kind < tuning.mass.with_earlier) {
        /* The first few inputs grow together, which leaves their own pivots in place. */
        for (size_t j = 0; j <= k; j++)
            set_mass(plan, chain, j,
                     plan_mass(plan, chain, j) / (1 + step / tuning.joint_mass_divisor));
        return;
    }
    set_mass(plan, chain, k, before * (step > 0 ? 1 + step : 1 / (1 - step)));
    /* The next input makes up for it, so that later pivots keep their lengths. */
    if (kind < tuning.mass.balanced && k + 1 < chain->count)
        set_mass(plan, chain, k + 1,
                 plan_mass(plan, chain, k + 1) + before - plan_mass(plan, chain, k));
}

/* Gives whether the order has changed. */
static bool move(const Annealer *annealer, Plan *plan)
{
    const Chain *chain = annealer->chain;
    const size_t count = chain->count,
                 k = (size_t)(rng_coarse_fraction(annealer->random) * (double)count);
    InputLine *line = &plan->lines[k];
    const double kind = rng_coarse_fraction(annealer->random), step = draw_step(annealer);
    if (kind < tuning.moves.sideways) {
        move_sideways(annealer, plan, k, step);
    } else if (kind < tuning.moves.mass) {
        move_mass(annealer, plan, k, step);
    } else if (kind < tuning.moves.height) {
        line->y += step * chain->height_mm * tuning.height_step;
        keep_within_height(line, chain->height_mm);
    } else if (kind < tuning.moves.labels) {
        /* Half the time the line moves too, so that it and its labels keep their room. */
        const Clearance clearance = chain->inputs[plan->order[k]].clearance;
        if (step > 0)
            line->x += (line->labels_left ? -1 : 1) * (clearance.front_mm - clearance.back_mm);
        line->labels_left = !line->labels_left;
    } else if (kind < tuning.moves.result_labels || chain->keep_order) {
        plan->result_labels_left = !plan->result_labels_left;
    } else {
        /* Two inputs change lines, which keep their masses if the height allows. */
        const size_t j = rng_below(annealer->random, count), kept = plan->order[k];
        if (!plan_may_swap(plan, chain, k, j))
            return false;
        const double masses[] = {plan_mass(plan, chain, k), plan_mass(plan, chain, j)};
        plan->order[k] = plan->order[j];
        plan->order[j] = kept;
        set_mass(plan, chain, k, masses[0]);
        set_mass(plan, chain, j, masses[1]);
        return true;
    }
    return false;
}

static void mirror(const Chain *chain, Plan *plan)
{
    plan->order[0] = 0;
    plan->order[1] = 1;
    plan->lines[1] = plan->lines[0];
    plan->lines[1].x = chain->width_mm - plan->lines[0].x;
    plan->lines[1].labels_left = !plan->lines[0].labels_left;
}

/* Leaves the plan as it ends, and gives its score. */
static Score anneal(Annealer *annealer, Plan *plan, size_t moves_per_input)
{
    const Chain *chain = annealer->chain;
    if (chain->mirrored)
        mirror(chain, plan);
    Sequence sequence, reordered;
    sequence_init(&sequence, chain, plan);
    guint8 by_x[MOST_LINES];
    for (size_t i = 0; i < G_N_ELEMENTS(by_x); i++)
        by_x[i] = (guint8)i;
    Score score = plan_score(plan, chain, &sequence, by_x);
    for (int stage = 0; stage < tuning.stages; stage++) {
        const double progress = stage / (tuning.stages - 1.0);
        const double temperature =
            tuning.first_temperature *
            pow(tuning.last_temperature / tuning.first_temperature, progress);
        const double fault_cost =
            annealer->first_fault_cost * pow(tuning.last_fault_cost / annealer->first_fault_cost,
                                             (progress + progress * progress) / 2);
        for (size_t i = 0; i < moves_per_input * chain->count; i++) {
            Plan other = *plan;
            const bool swapped = move(annealer, &other);
            if (chain->mirrored)
                mirror(chain, &other);
            if (swapped)
                sequence_init(&reordered, chain, &other);
            const Score its = plan_score(&other, chain, swapped ? &reordered : &sequence, by_x);
            const double worse = score_total(its, annealer->firmness, fault_cost) -
                                 score_total(score, annealer->firmness, fault_cost);
            if (!(worse <= 0 ||
                  (worse < tuning.most_worsening * temperature &&
                   rng_coarse_fraction(annealer->random) < exp(-worse / temperature))))
                continue;
            *plan = other;
            score = its;
            if (swapped)
                sequence = reordered;
            const double cost = score_total(score, 1, tuning.last_fault_cost);
            if (score.fault_mm <= tuning.most_fault_mm && cost < annealer->best_cost) {
                annealer->best = other;
                annealer->best_score = score;
                annealer->best_cost = cost;
            }
        }
    }
    return score;
}

static double least_width_mm(const Chain *chain)
{
    double width = chain->result.front_mm + chain->result.back_mm +
                   (double)(chain->count - 2) * (chain->pivot.front_mm + chain->pivot.back_mm);
    for (size_t i = 0; i < chain->count; i++)
        width += chain->inputs[i].clearance.front_mm + chain->inputs[i].clearance.back_mm +
                 tuning.input_air_mm;
    return width;
}

/* Each round gives more moves to fewer of the starts. */
static Annealer search(const Chain *chain, const Starts *starts)
{
    const size_t rounds = G_N_ELEMENTS(tuning.rounds);
    g_autoptr(Rng) random = rng_new(1, 0);
    Annealer annealer = {.chain = chain,
                         .random = random,
                         .firmness = 1,
                         .first_fault_cost = tuning.first_fault_cost,
                         .best_cost = INFINITY};
    Runner runners[MOST_STARTS];
    size_t count = starts->count;
    for (size_t i = 0; i < count; i++)
        runners[i].plan = starts->plans[i];
    double least_fault_mm = INFINITY;
    for (size_t round = 0; round < rounds; round++) {
        count = MIN(count, tuning.rounds[round].plans);
        for (Runner *runner = runners; runner < runners + count; runner++) {
            const Score score =
                anneal(&annealer, &runner->plan, tuning.rounds[round].moves_per_input);
            runner->cost = score_total(score, 1, tuning.short_fault_cost);
            least_fault_mm = MIN(least_fault_mm, score.fault_mm);
        }
        SORT_BY(Runner, cost, runners, count);
    }
    /* On a tight page the lines may jam in a wrong order, so a near miss is tried afresh.
     * Lapses are then free, and each try minds overlaps sooner. */
    annealer.firmness = 0;
    for (size_t tries = 0;
         tries < (least_fault_mm < tuning.near_miss_mm ? tuning.most_runs : 1) &&
         (isinf(annealer.best_cost) || annealer.best_score.fault_mm > tuning.slight_fault_mm ||
          annealer.best_score.unmet_mm > tuning.slight_unmet_mm);
         tries++) {
        Plan trial = starts->plans[tries % 2 ? MIN(tries / 2 + 1, starts->count - 1) : 0];
        annealer.first_fault_cost *= tuning.retry_fault_factor;
        const Score score = anneal(&annealer, &trial, tuning.rounds[rounds - 1].moves_per_input);
        least_fault_mm = MIN(least_fault_mm, score.fault_mm);
    }
    annealer.random = NULL;
    return annealer;
}

static bool given_wins(const Annealer *given, const Annealer *any)
{
    return given->best_cost < any->best_cost ||
           (given->best_score.error < any->best_score.error &&
            given->best_score.lapses <= any->best_score.lapses &&
            given->best_cost < any->best_cost + tuning.lapse);
}

/* The given order is searched too, just as order="given" would search it, so that it cannot beat
 * the best. */
bool plan_search(const Chain *chain, Plan *plan)
{
    if (least_width_mm(chain) > chain->width_mm)
        return false;
    const Starts starts = plan_starts(chain);
    Annealer best = search(chain, &starts);
    if (!chain->keep_order) {
        Chain in_order = *chain;
        in_order.keep_order = true;
        const Starts own = plan_starts(&in_order);
        if (isinf(best.best_cost) || own.least_cost < starts.least_cost + tuning.hopeless_given) {
            const Annealer given = search(&in_order, &own);
            best = given_wins(&given, &best) ? given : best;
        }
    }
    if (isinf(best.best_cost) && chain->mirrored) {
        Chain unmirrored = *chain;
        unmirrored.mirrored = false;
        return plan_search(&unmirrored, plan);
    }
    *plan = best.best;
    return isfinite(best.best_cost);
}
