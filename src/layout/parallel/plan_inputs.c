#include "layout/parallel/plan_inputs.h"

#include "chart/labels/bands.h"
#include "chart/labels/end_notes.h"
#include "chart/labels/tick_labels.h"
#include "chart/reading/typical_cases.h"
#include "layout/common/scale_constraints.h"
#include "layout/common/title_bands.h"
#include "model/sum_ranges.h"

/* The last digits of a fit vary by processor, and must not steer the search. */
enum { SEARCH_DIGITS = 5 };
/* A term is planned for as if it were at least this share of the sum; its scale is then shorter. */
#define LEAST_SHARE 1e-5

static double rounded(double value)
{
    return number_round(value, SEARCH_DIGITS);
}

/* The worst error of interpolating over 1 mm of a scale, times the length of that scale: for a
 * smooth curve, the one falls as the other grows. */
static double bend_mm2(const Function *curve, Range range, double span)
{
    enum { PROBES = 32 };
    double worst = 0;
    for (int i = 0; i < PROBES; i++) {
        const Range piece = {function_probe(range, (double)i / PROBES),
                             function_probe(range, (i + 1.0) / PROBES)};
        const double a = function_of(curve, piece.min), b = function_of(curve, piece.max);
        const double sag = fabs(function_of(curve, range_at(piece, 0.5)) - (a + b) / 2) / span;
        /* By a turn, or where the slope has no bound, a longer scale gains less than that. */
        worst = MAX(worst, sag / pow(MAX(fabs(b - a) / span, 0.04), 2));
    }
    return MIN(worst, 3);
}

double chain_wanted_mm(const Chart *chart, const Variable *variable)
{
    return MAX(WANTED_INPUT_MM,
               variable_is_discrete(variable) ? 0.8 * labels_stack_mm(chart, variable) : 0);
}

Clearance chain_input_clearance(const Chart *chart, const Variable *variable, size_t titles)
{
    return (Clearance){pins_front_mm(chart, variable), bands_back_depth_mm(chart, variable, false),
                       upright_title_width_mm(chart, variable, titles)};
}

LinePins chain_pins(const Chart *chart, const Variable *variable, bool rises)
{
    return (LinePins){pins_x(chart, variable) - chart->frame.left - CHAIN_SIDE_MM,
                      rises ? pins_sense(variable) : -pins_sense(variable), variable->pins.labels};
}

static ChainInput input_of(const Chart *chart, const Term *term, const ChainTerm *chain_term,
                           double span)
{
    const Variable *variable = &chart->request.model->inputs[term->input];
    ChainInput input = {
        .span = rounded(span),
        .middle = rounded(chain_term->middle),
        .wanted_mm = chain_wanted_mm(chart, variable),
        .clearance = chain_input_clearance(chart, variable, chart->request.model->n_terms + 1),
        .pins = chain_pins(chart, variable,
                           function_of(chain_term->curve, variable->range.max) >
                               function_of(chain_term->curve, variable->range.min))};
    if (variable_is_discrete(variable))
        return input;
    if (model_term_turns(chart->request.model, term) > 0)
        input.clearance.back_mm = MAX(input.clearance.back_mm, input.clearance.front_mm + 1);
    const double bend = bend_mm2(chain_term->curve, variable->range, span);
    input.bend_mm2 = bend > 1e-4 ? rounded(bend) : 0;
    return input;
}

/* Each case counts by the square of the link's slope, since the error is in the result's units. */
static void weigh_typical_cases(Chain *chain, const ChainTerm *terms, const Chart *chart)
{
    const Model *model = chart->request.model;
    double total = 0;
    for (size_t i = 0; i < typical_cases_count(chart->request.typical, model); i++) {
        const double *values = typical_case(chart->request.typical, model, i);
        const double weight = pow(result_slope(&model->results[0], values[model->n_inputs]), 2);
        if (!isfinite(weight))
            continue;
        double scores[MOST_PARALLEL_INPUTS];
        total += weight;
        for (size_t a = 0; a < chain->count; a++) {
            scores[a] = function_at(model->terms[a].score, values) - terms[a].middle;
            chain->mean[a] += weight * scores[a];
            for (size_t b = 0; b <= a; b++)
                chain->covariance[a][b] += weight * scores[a] * scores[b];
        }
    }
    for (size_t a = 0; a < chain->count && total > 0; a++) {
        chain->mean[a] = rounded(chain->mean[a] / total);
        for (size_t b = 0; b <= a; b++)
            chain->covariance[a][b] = chain->covariance[b][a] =
                rounded(chain->covariance[a][b] / total - chain->mean[a] * chain->mean[b]);
    }
}

double chain_second_result_mm(const Chart *chart)
{
    const Model *model = chart->request.model;
    return model_count_linked(model) > 1 ? labels_depth_mm(chart, &model->results[1].variable) + 1
                                         : 0;
}

double chain_classes_offset_mm(const Chart *chart)
{
    return chain_second_result_mm(chart) +
           bands_back_depth_mm(chart, &chart->request.model->results[0].variable, false);
}

Clearance chain_result_clearance(const Chart *chart, size_t titles)
{
    const Model *model = chart->request.model;
    Clearance clearance = {
        pins_front_mm(chart, &model->results[0].variable) + 0.6,
        chain_classes_offset_mm(chart) + (model->n_classes ? bands_depth_mm(chart) : 0), 0};
    for (size_t i = 0; i < model_count_linked(model); i++) {
        clearance.heading_mm += upright_title_width_mm(chart, &model->results[i].variable, titles);
        if (model->results[i].passes_min || model->results[i].passes_max)
            clearance.back_mm += end_notes_depth_mm(chart);
    }
    /* Two results have fixed sides, which their titles name. */
    if (model_count_linked(model) > 1)
        clearance.front_mm = clearance.back_mm =
            MAX(clearance.front_mm + end_notes_depth_mm(chart), clearance.back_mm);
    return clearance;
}

/* Half of a name such as R12, which may stand at either end. */
static Clearance pivot_name_clearance(const Chart *chart)
{
    const double name_mm = 0.3 * labels_em_mm(chart);
    return (Clearance){name_mm, name_mm, 0};
}

Clearance chain_pivot_clearance(const Chart *chart, double span)
{
    Clearance clearance = pivot_name_clearance(chart);
    if (chart->request.look->graduated_pivots)
        clearance.front_mm = 1.5 + labels_numeral_depth_mm(chart, (Range){-span, 0});
    return clearance;
}

static bool has_twin_inputs(const Model *model, const ChainTerm *terms)
{
    if (model->n_terms != 2 || pins_find(model, PINS_PLACES))
        return false;
    const Variable *a = &model->inputs[model->terms[0].input],
                   *b = &model->inputs[model->terms[1].input];
    bool alike = a->range.min == b->range.min && a->range.max == b->range.max &&
                 !variable_is_discrete(a) && !variable_is_discrete(b);
    const double span = range_span(model_term_range(model, model->terms));
    for (int i = 0; alike && i <= 4; i++) {
        const double value = range_at(a->range, i / 4.0);
        alike = fabs(function_of(terms[0].curve, value) - terms[0].middle -
                     function_of(terms[1].curve, value) + terms[1].middle) < 1e-6 * span;
    }
    return alike;
}

void chain_init(Chain *chain, ChainTerm *terms, const Chart *chart)
{
    const Model *model = chart->request.model;
    *chain = (Chain){.count = model->n_terms,
                     .result = chain_result_clearance(chart, model->n_terms + 1),
                     .note_mm = end_notes_depth_mm(chart),
                     .width_mm = box_width(chart->frame) - 2 * CHAIN_SIDE_MM,
                     .keep_order = chart->request.look->order == ORDER_GIVEN};
    const bool rises = result_rises(&model->results[0]);
    chain->result_pins = chain_pins(chart, &model->results[0].variable, rises);
    chain->result_sense = chain->result_pins.sense ? chain->result_pins.sense : rises ? 1 : -1;
    const Range reach = model_sum_range(model);
    double middle = model->constant;
    for (size_t i = 0; i < model->n_terms; i++) {
        const Term *term = &model->terms[i];
        const Range scores = model_term_range(model, term);
        terms[i] = (ChainTerm){model_term_curve(model, term, NULL), range_at(scores, 0.5)};
        chain->inputs[i] = input_of(chart, term, &terms[i],
                                    MAX(range_span(scores), LEAST_SHARE * range_span(reach)));
        middle += terms[i].middle;
    }
    chain->mirrored = has_twin_inputs(model, terms);
    const Range sums = results_sums(model);
    chain->sums = (Range){rounded(sums.min - middle), rounded(sums.max - middle)};
    chain->pivot = pivot_name_clearance(chart);
    if (chart->request.look->graduated_pivots) {
        g_autoptr(Block) digit = label_block(chart, "0", (TextStyle){0});
        chain->digit_mm = digit->metrics.width_mm;
        chain->pivot.front_mm = MAJOR_TICK_MM + LABEL_GAP_MM;
    }
    weigh_typical_cases(chain, terms, chart);
}
