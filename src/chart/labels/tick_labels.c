#include "chart/labels/tick_labels.h"

#include "base/translated_phrases.h"
#include "page/markup.h"

#define LEVEL_WRAP_MM 26.0
#define CAP_HEIGHT_EM 0.73
#define DESCENT_EM 0.21

double labels_em_mm(const Chart *chart)
{
    return chart->request.theme->label_pt * MM_PER_PT;
}

Block *label_block(const Chart *chart, const char *plain, TextStyle style)
{
    g_autofree char *markup = g_markup_escape_text(plain, -1);
    return chart_text(chart, markup, style);
}

Block *label_of_level(const Chart *chart, const Variable *variable, size_t level, TextStyle style)
{
    g_autofree char *text = variable_level_text(variable, level, chart->request.theme->decimal);
    g_autofree char *markup = variable->levels_are_marks ? markup_note(&(SpecText){.text = text})
                                                         : g_markup_escape_text(text, -1);
    style.wrap_mm = LEVEL_WRAP_MM * chart->request.theme->label_pt / 7;
    return chart_text(chart, markup, style);
}

size_t label_of_end(const Scale *scale, bool last)
{
    size_t tick = last ? scale->ticks->len - 1 : 0;
    while (tick > 0 && scale_tick_is_shared(scale, tick - 1))
        tick--;
    return tick;
}

/* The end of a flat stretch or of a piece is a limit, so it takes no "≈" and no padding. */
static Numeral limit_text(const Chart *chart, const Scale *scale, size_t tick)
{
    Graduation mark = scale_tick(scale, tick)->mark;
    mark.value = number_round_places(mark.value, mark.decimals);
    mark.decimals = number_decimals(mark.value);
    return graduation_label(&mark, scale->exponent, chart->request.theme->decimal);
}

static char *numeral_text(const Chart *chart, const Scale *scale, size_t tick)
{
    size_t last = tick;
    while (scale_tick_is_shared(scale, last))
        last++;
    const Tick *own = scale_tick(scale, tick);
    const Numeral numeral =
        graduation_label(&own->mark, scale->exponent, chart->request.theme->decimal);
    if (last == tick && !own->past_limit && !own->held)
        return g_strdup(numeral.text);
    const Numeral from = limit_text(chart, scale, tick), to = limit_text(chart, scale, last);
    if (own->held)
        return phrase_text("scale.held", "value", from.text, NULL);
    const char *over = own->past_limit > 0 ? ">" : "",
               *under = scale_tick(scale, last)->past_limit < 0 ? "<" : "";
    if (last == tick)
        return g_strconcat(over, under, from.text, NULL);
    if (tick == 0)
        return g_strconcat(*under ? under : "≤", to.text, NULL);
    if (last + 1 == scale->ticks->len)
        return g_strconcat(*over ? over : "≥", from.text, NULL);
    return g_strconcat(over, from.text, "…", under, to.text, NULL);
}

Block *label_of_numeral(const Chart *chart, const Scale *scale, size_t tick)
{
    g_autofree char *text = numeral_text(chart, scale, tick);
    return label_block(chart, text, (TextStyle){0});
}

double labels_leader_mm(size_t count)
{
    return count <= 2 ? MAJOR_TICK_MM : count <= 6 ? 3.5 : 6;
}

double labels_depth_mm(const Chart *chart, const Variable *variable)
{
    double widest = 0;
    for (size_t i = 0; i < variable->n_levels; i++) {
        g_autoptr(Block) block = label_of_level(chart, variable, i, (TextStyle){0});
        widest = MAX(widest, box_width(block->metrics.ink));
    }
    if (variable_is_discrete(variable))
        return labels_leader_mm(variable->n_levels) + LABEL_GAP_MM + widest;
    g_autoptr(Function) measure = chart_measure(chart, variable);
    return labels_trial_depth_mm(chart, variable, variable->range, measure);
}

static double numeral_width_mm(const Chart *chart, const char *numeral)
{
    g_autoptr(Block) block = label_block(chart, numeral, (TextStyle){0});
    return block->metrics.width_mm;
}

/* Ranks numerals by width without setting them. */
static int rough_width(const char *numeral)
{
    int width = 0;
    for (const char *at = numeral; *at; at = g_utf8_next_char(at)) {
        const gunichar sign = g_utf8_get_char(at);
        width += g_unichar_isdigit(sign)                         ? 4
                 : g_unichar_type(sign) == G_UNICODE_MATH_SYMBOL ? 5
                                                                 : 2;
    }
    return width;
}

double labels_trial_depth_mm(const Chart *chart, const Variable *variable, Range range,
                             Function *measure)
{
    g_autoptr(Scale) trial = scale_new(NULL, ROLE_INPUT, variable, range);
    const Range reach = measure ? function_range(measure, range) : range;
    const double per_unit = range_span(reach) > 0 ? chart->planned_mm / range_span(reach) : 0;
    scale_run_along(trial, (Point){0, -per_unit * reach.min}, (Point){0, per_unit}, measure,
                    (Point){1, 0});
    /* Only the labelled ticks matter here. */
    trial->tolerance_mm = INFINITY;
    scale_graduate(trial, chart->request.theme);
    g_autofree char *widest = g_strdup("");
    for (size_t i = 0; i < trial->ticks->len; i++) {
        if (scale_tick(trial, i)->mark.rank != TICK_MAJOR)
            continue;
        char *label = numeral_text(chart, trial, i);
        const bool wider = rough_width(label) > rough_width(widest);
        g_free(wider ? widest : label);
        widest = wider ? label : widest;
    }
    return MAJOR_TICK_MM + LABEL_GAP_MM + numeral_width_mm(chart, widest);
}

double labels_end_width_mm(const Chart *chart, Range range, int exponent)
{
    /* An end is padded with zeros to agree with its neighbours. */
    const int padded = number_decimals(number_step_below(range_span(range) / 8));
    const double ends[] = {range.min, range.max};
    double widest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const double end = ends[i];
        const Graduation mark = {
            .value = end,
            .decimals = MAX(graduation_decimals(end, range_span(range)), padded),
            .with_power = abs(number_exponent(end) - exponent) > 6 && end != 0};
        widest =
            MAX(widest,
                numeral_width_mm(
                    chart, graduation_label(&mark, exponent, chart->request.theme->decimal).text));
    }
    return widest;
}

double label_room_along_mm(const Chart *chart, const Block *block, bool row)
{
    if (row)
        return box_width(block->metrics.ink) +
               (block->metrics.height_mm > 1.5 * block->metrics.width_mm ? 1.2 : 2);
    return block->metrics.height_mm + 0.2 * labels_em_mm(chart);
}

double labels_numeral_depth_mm(const Chart *chart, Range range)
{
    return labels_trial_depth_mm(chart, NULL, range, NULL);
}

double labels_stack_mm(const Chart *chart, const Variable *variable)
{
    double total = 0;
    for (size_t i = 0; i < variable->n_levels; i++) {
        g_autoptr(Block) block = label_of_level(chart, variable, i, (TextStyle){0});
        total += label_room_along_mm(chart, block, false);
    }
    return total;
}

double labels_row_mm(const Chart *chart)
{
    return MAJOR_TICK_MM + LABEL_GAP_MM + (CAP_HEIGHT_EM + 0.1) * labels_em_mm(chart);
}

Point label_origin(const Chart *chart, const Block *block, Point end, Point outward, bool words)
{
    const TextMetrics *metrics = &block->metrics;
    const double em = labels_em_mm(chart);
    Point origin = block_origin_beyond(block, point_moved(end, outward, LABEL_GAP_MM), outward);
    if (metrics->n_lines > 1 || metrics->baseline_mm > 2 * em || metrics->height_mm > 2 * em)
        return origin;
    if (outward.y < -0.999)
        origin.y = MIN(origin.y + 0.25, end.y - LABEL_GAP_MM - (words ? DESCENT_EM * em - 0.2 : 0) -
                                            metrics->baseline_mm);
    else if (outward.y > 0.999)
        origin.y =
            MAX(origin.y - 0.25, end.y + LABEL_GAP_MM + CAP_HEIGHT_EM * em - metrics->baseline_mm);
    else if (fabs(outward.x) > 0.999)
        origin.y = end.y + CAP_HEIGHT_EM * em / 2 - metrics->baseline_mm;
    return origin;
}
