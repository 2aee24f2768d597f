#include "layout/parallel/plan.h"

#include "base/number.h"
#include "layout/common/scale_constraints.h"
#include "layout/parallel/parallel_tuning.h"
#include "numeric/arithmetic.h"

#include <math.h>

/* The likely width, in digits, of the labels of an even scale. */
static double label_digits(Range range)
{
    const int first = number_exponent(fmax(fabs(range.min), fabs(range.max)));
    const int last = number_exponent(range_span(range) / 100);
    const double sign = range.min < 0 ? 1.3 : 0;
    const bool with_power = first > 6 || last < -5;
    if (with_power)
        return sign + first - last + 6;
    return sign + MAX(first, 0) + 1 + (last < 0 ? 0.5 - last : 0) + (first > 3 ? first / 6.0 : 0);
}

/* `half` and `rest` are half the spans of the terms within the step's sum, and of those to come. */
static void set_window(ChainStep *step, const Chain *chain, double half, double rest, double middle)
{
    const Range useful = {chain->sums.min - rest, chain->sums.max + rest};
    const double slack = 1e-3 * half;
    step->cut_below = rest > 0 && useful.min > -half + slack;
    step->cut_above = rest > 0 && useful.max < half - slack;
    step->window = rest > 0 ? (Range){step->cut_below ? useful.min : -half,
                                      step->cut_above ? useful.max : half}
                            : useful;
    if (chain->digit_mm > 0 && rest > 0)
        step->label_mm = chain->digit_mm * label_digits((Range){middle + step->window.min,
                                                                middle + step->window.max});
}

void sequence_init(Sequence *sequence, const Chain *chain, const Plan *plan)
{
    double half = 0, middle = 0, mean = 0, variance = 0;
    for (size_t k = 0; k < chain->count; k++) {
        const size_t own = plan->order[k];
        ChainStep step = {.mean = {mean, chain->mean[own]},
                          .variance = {variance, chain->covariance[own][own]}};
        double rest = 0;
        for (size_t j = 0; j < k; j++)
            step.covariance += chain->covariance[own][plan->order[j]];
        for (size_t j = k + 1; j < chain->count; j++)
            rest += chain->inputs[plan->order[j]].span / 2;
        half += chain->inputs[own].span / 2;
        middle += chain->inputs[own].middle;
        mean += step.mean[1];
        variance += 2 * step.covariance + step.variance[1];
        if (k == 0)
            continue;
        for (const ChainStop *stop = chain->stops; stop < chain->stops + chain->n_stops; stop++)
            step.stop = stop->n_inputs == k + 1 ? stop : step.stop;
        if (step.stop)
            step.window = step.stop->window;
        else
            set_window(&step, chain, half, rest, middle);
        sequence->steps[k - 1] = step;
    }
}

void plan_lines(const Plan *plan, const Chain *chain, ParallelLine lines[MOST_LINES])
{
    for (size_t k = 0; k < chain->count; k++) {
        const InputLine *line = &plan->lines[k];
        lines[k] = (ParallelLine){line->x, line->y, plan_mass(plan, chain, k)};
    }
    for (size_t i = 0; i + 1 < chain->count; i++) {
        const ParallelLine a = lines[line_before_step(chain->count, i)], b = lines[i + 1];
        const double mass = a.mass + b.mass, t = b.mass / mass;
        lines[chain->count + i] =
            (ParallelLine){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), mass};
    }
}

static Range line_extent(ParallelLine line, Range window)
{
    return range_between(line.y + window.min / line.mass, line.y + window.max / line.mass);
}

Range plan_extent(const Plan *plan, const Chain *chain, const Sequence *sequence)
{
    ParallelLine lines[MOST_LINES];
    plan_lines(plan, chain, lines);
    Range extent = RANGE_EMPTY;
    for (size_t i = 0; i < 2 * chain->count - 1; i++) {
        const double half = i < chain->count ? chain->inputs[plan->order[i]].span / 2 : 0;
        const Range own =
            line_extent(lines[i], i < chain->count ? (Range){-half, half}
                                                   : sequence->steps[i - chain->count].window);
        extent = range_union(extent, own);
    }
    return extent;
}

/* A line as its neighbours see it. */
typedef struct {
    double x, left_mm, right_mm, heading_mm;
} LineRoom;

static LineRoom column_of(double x, Clearance clearance, bool labels_left)
{
    return labels_left ? (LineRoom){x, clearance.front_mm, clearance.back_mm, clearance.heading_mm}
                       : (LineRoom){x, clearance.back_mm, clearance.front_mm, clearance.heading_mm};
}

static void score_columns(Score *score, const LineRoom *columns, size_t count, double width_mm,
                          guint8 *by_x)
{
    for (size_t i = 1; i < count; i++) {
        const guint8 moved = by_x[i];
        size_t j = i;
        for (; j > 0 && columns[by_x[j - 1]].x > columns[moved].x; j--)
            by_x[j] = by_x[j - 1];
        by_x[j] = moved;
    }
    double edge = -tuning.least_air_mm, heading_edge = 0, crowding = 0, tightness = 0;
    for (size_t i = 0; i < count; i++) {
        const LineRoom *column = &columns[by_x[i]];
        const double air = column->x - column->left_mm - edge;
        score->fault_mm += excess(tuning.least_air_mm - air);
        tightness += i > 0 ? square(excess(1 - excess(air) / tuning.easy_air_mm)) : 0;
        edge = column->x + column->right_mm;
        if (column->heading_mm > 0) {
            crowding += excess(heading_edge - (column->x - column->heading_mm / 2));
            heading_edge = column->x + column->heading_mm / 2;
        }
    }
    score->fault_mm += excess(edge - width_mm);
    score->cost += tuning.no_air * tightness +
                   tuning.crowded_title * (crowding + excess(heading_edge - width_mm));
}

/* Gives the variance that the step adds, for a slip of 1 mm. */
static double score_step(Score *score, const Chain *chain, const ChainStep *step,
                         ParallelLine first, ParallelLine second, ParallelLine pivot)
{
    const double a = 1 / first.mass, b = 1 / second.mass;
    const double mean_rise = second.y + b * step->mean[1] - first.y - a * step->mean[0];
    const double rise_variance =
        a * a * step->variance[0] - 2 * a * b * step->covariance + b * b * step->variance[1];
    const double tan2 = (square(mean_rise) + rise_variance) / (square(second.x - first.x) + 1e-6);
    score->cost += tuning.steep_step * MIN(tan2, tuning.steepest + tan2 / tuning.steepest);
    /* Masses far apart put a pivot on its neighbour, and only a shorter input parts them. */
    const double apart_mm = MIN(fabs(pivot.x - first.x), fabs(pivot.x - second.x));
    if (apart_mm < tuning.least_air_mm)
        score->cost += tuning.close_pivot * log(tuning.least_air_mm / apart_mm);
    const Range extent = line_extent(pivot, step->window);
    score->fault_mm +=
        tuning.overhang_fault * (excess(-extent.min) + excess(extent.max - chain->height_mm));
    return (1 + tan2) * (square(first.mass) + square(second.mass) + square(pivot.mass));
}

static void score_pins(Score *score, LinePins pins, ParallelLine line)
{
    score->unmet_mm += isnan(pins.x) ? 0 : fabs(line.x - pins.x);
    score->cost += pins.sense * line.mass < 0 ? tuning.wrong_direction : 0;
}

/* Each step should lead on to the right, over few lines but its own, to a result at the edge or
 * near it. A lapse also costs by its size, which leads the search out of it. */
static void score_flow(Score *score, const Chain *chain, const ParallelLine *lines,
                       const guint8 *by_x)
{
    const size_t count = chain->count, last = 2 * count - 2;
    int places[MOST_LINES], crossings = 0, backs = 0;
    for (size_t i = 0; i <= last; i++)
        places[by_x[i]] = (int)i;
    for (size_t i = 0; i + 1 < count; i++) {
        const int a = places[line_before_step(count, i)], b = places[i + 1], c = places[count + i];
        crossings += MAX(MAX(a, b), c) - MIN(MIN(a, b), c) - 2;
        backs += c < a;
    }
    const double buried_mm = lines[by_x[last - 1]].x - lines[last].x;
    const double outrunners = excess((double)(last - (size_t)places[last]) - 1);
    score->lapses += backs + (outrunners > 0);
    score->cost += tuning.crossing * crossings + tuning.outrunner * outrunners +
                   tuning.buried_result * excess(buried_mm) / chain->width_mm;
}

double plan_long_result_mm(double height_mm)
{
    return CLAMP(tuning.long_result_mm, tuning.long_result.min * height_mm,
                 tuning.long_result.max * height_mm);
}

static void score_result(Score *score, const Chain *chain, ParallelLine line, double length_mm)
{
    const double height_mm = chain->height_mm, long_mm = plan_long_result_mm(height_mm);
    score->lapses += length_mm < long_mm;
    score->cost += tuning.small_result * square(excess(1 - length_mm / height_mm)) +
                   tuning.short_result * excess(1 - length_mm / long_mm) +
                   (chain->result_sense * line.mass < 0 ? tuning.falling_result : 0);
    score_pins(score, chain->result_pins, line);
}

double score_total(Score score, double firmness, double fault_cost)
{
    return score.cost + firmness * tuning.lapse * score.lapses + fault_cost * score.fault_mm +
           MAX(fault_cost * tuning.unmet_fault, tuning.least_unmet) * score.unmet_mm;
}

Score plan_score(const Plan *plan, const Chain *chain, const Sequence *sequence, guint8 *by_x)
{
    const size_t count = chain->count, last = 2 * count - 2;
    g_assert(count >= 2);
    ParallelLine lines[MOST_LINES];
    LineRoom columns[MOST_LINES];
    plan_lines(plan, chain, lines);
    Score score = {0};
    double variance = 0, shortness = 1, bend = 0;
    for (size_t k = 0; k < count; k++) {
        const ChainInput *input = &chain->inputs[plan->order[k]];
        const double length = fabs(plan->lines[k].length_mm);
        /* Once an input is too short at all, it is worth a fixed price besides. */
        if (length < input->wanted_mm)
            shortness *= tuning.short_input_factor * input->wanted_mm / length;
        score.cost += tuning.small_input * square(1 - length / chain->height_mm);
        score.fault_mm += k > 0 ? excess(lines[k - 1].x - lines[k].x) : 0;
        bend += input->bend_mm2 > 0 ? fabs(lines[k].mass) * input->bend_mm2 / length : 0;
        columns[k] = column_of(lines[k].x, input->clearance,
                               labels_go_left(input->pins.labels, plan->lines[k].labels_left));
        score_pins(&score, input->pins, lines[k]);
    }
    for (size_t i = count; i <= last; i++) {
        const ChainStep *step = &sequence->steps[i - count];
        variance += score_step(&score, chain, step, lines[line_before_step(count, i - count)],
                               lines[i - count + 1], lines[i]);
        Clearance clearance = i == last    ? chain->result
                              : step->stop ? step->stop->clearance
                                           : chain->pivot;
        if (step->stop)
            score_pins(&score, step->stop->pins, lines[i]);
        clearance.front_mm += step->label_mm;
        if (step->cut_below || step->cut_above)
            clearance.back_mm = MAX(clearance.back_mm, chain->note_mm);
        columns[i] = column_of(
            lines[i].x, clearance,
            i < last ? !step->stop || labels_go_left(step->stop->pins.labels, true)
                     : labels_go_left(chain->result_pins.labels, plan->result_labels_left));
    }
    const double result_mass = fabs(lines[last].mass),
                 result_mm = range_span(chain->sums) / result_mass;
    if (result_mm < tuning.least_result_mm)
        shortness *= tuning.least_result_mm / result_mm;
    score.error = log(variance) / 2;
    score.cost += score.error + (shortness > 1 ? tuning.short_input * log(shortness) : 0);
    score_result(&score, chain, lines[last], result_mm);
    if (bend > tuning.most_bend_miss_mm * result_mass)
        score.cost += tuning.bend_miss * log(bend / (tuning.most_bend_miss_mm * result_mass));
    score_columns(&score, columns, last + 1, chain->width_mm, by_x);
    score_flow(&score, chain, lines, by_x);
    return score;
}
