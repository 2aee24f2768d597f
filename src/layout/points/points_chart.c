/* The points chart of a sum of terms: a points scale, a row for each input, the total, and a row
 * for each result. */
#include "base/arrays.h"
#include "base/translated_phrases.h"
#include "chart/construction_interface.h"
#include "chart/labels/bands.h"
#include "chart/labels/data_spread.h"
#include "chart/labels/end_notes.h"
#include "chart/labels/leader_labels.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/side_headings.h"
#include "chart/labels/tick_labels.h"
#include "chart/reading/accuracy.h"
#include "chart/text/case_values.h"
#include "chart/text/sentences.h"
#include "chart/text/standard_reading_styles.h"
#include "layout/points/folded_row.h"
#include "layout/points/interaction_rows.h"
#include "layout/points/points_tuning.h"
#include "model/points.h"
#include "model/sum_ranges.h"
#include "page/markup.h"

static const Point up = {0, -1}, down = {0, 1};

typedef struct {
    Scale *scale; /* NULL for the band of classes */
    Function *measure;
    double x0, per_unit; /* x = x0 + per_unit × measure */
    Block *heading;
    double above_mm, below_mm;
    double air_mm;    /* wanted behind, to part it from the next row's labels */
    double spare_mm;  /* wanted besides, for a worked case's values */
    double gap_share; /* of the gap before it */
    double y;
    bool hooked;
} ChartRow;

typedef struct {
    Chart *chart;
    Points *points;
    GArray *rows;
    size_t n_input_rows;
    double heading_wrap_mm;
    Range line; /* the x of the points scale */
    Range totals;
} PointsLayout;

static void row_clear(void *data)
{
    ChartRow *row = data;
    function_unref(row->measure);
    g_clear_pointer(&row->heading, block_unref);
}

static void points_layout_clear(PointsLayout *layout)
{
    points_free(layout->points);
    g_array_unref(layout->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PointsLayout, points_layout_clear)

static ChartRow *row_at(const PointsLayout *layout, size_t index)
{
    return &g_array_index(layout->rows, ChartRow, index);
}

static Block *heading_of(const PointsLayout *layout, const char *markup)
{
    const Theme *theme = layout->chart->request.theme;
    TextStyle style = {.size_pt = titles_size_pt(layout->chart),
                       .wrap_mm = layout->heading_wrap_mm};
    Block *block = block_new(theme->typesetter, markup, style);
    if (!block->metrics.word_broken)
        return block;
    block_unref(block);
    style.wrap_mm *= 1.4;
    return block_new(theme->typesetter, markup, style);
}

/* Takes `measure`. */
static void add_row(PointsLayout *layout, Scale *scale, Function *measure, const char *heading,
                    double gap_share)
{
    const ChartRow row = {.scale = scale,
                          .measure = measure,
                          .heading = heading_of(layout, heading),
                          .gap_share = gap_share};
    g_array_append_val(layout->rows, row);
}

static void add_input_row(PointsLayout *layout, const TermRow *source, bool follows_its_like)
{
    Chart *chart = layout->chart;
    const Term *term = source->term;
    Scale *scale = chart_add_input(chart, term->input);
    scale->term = term;
    g_autofree char *title = title_markup(scale->variable);
    g_autoptr(GString) conditions = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(scale->variable->name);
    for (size_t i = 0; i < term->n_partners; i++) {
        const Variable *partner = &chart->request.model->inputs[term->partners[i]];
        const double value = scale->partner_values[i] = source->partner_values[i];
        g_autofree char *numeral = value_markup(chart->request.theme, partner, value);
        phrase_join(conditions, "join.conditions", statement_markup(partner, numeral));
        g_string_append_printf(name, "%s%s=%s", i ? ", " : " | ", partner->name,
                               variable_is_discrete(partner) ? partner->levels[(size_t)value].name
                                                             : number_exact(value).text);
    }
    g_autofree char *heading = term->n_partners ? phrase_markup("scale.row_if", "title", title,
                                                                "conditions", conditions->str, NULL)
                                                : g_strdup(title);
    if (term->n_partners > 0)
        chart_rename_scale(chart, scale, name->str);
    const Points *points = layout->points;
    g_autoptr(Function) curve =
        model_term_curve(chart->request.model, term, source->partner_values);
    add_row(layout, scale,
            function_affine(curve, points->per_sum,
                            -points->lowest[term - chart->request.model->terms] * points->per_sum),
            heading, follows_its_like ? 0.5 : 1);
}

/* Only the totals that give a result, out to round numbers. */
static Range useful_totals(const PointsLayout *layout)
{
    const Range sums = results_sums(layout->chart->request.model);
    const Range totals = {points_total(layout->points, sums.min),
                          points_total(layout->points, sums.max)};
    const double step = number_step_below(range_span(totals) / 20);
    /* A result's range is rounded outward, which must not start the totals below 0. */
    const double low = MAX(totals.min, 0);
    return (Range){number_multiple(floor(low / step + 1e-9), step),
                   number_multiple(ceil(totals.max / step - 1e-9), step)};
}

static void add_rows(PointsLayout *layout, const GArray *term_rows)
{
    Chart *chart = layout->chart;
    const Model *model = chart->request.model;
    const Points *points = layout->points;
    Scale *ruler = chart_add_scale(chart, "points", ROLE_POINTS, (Range){0, 100});
    g_autofree char *points_title = sentences_heading("scale.points");
    add_row(layout, ruler, NULL, points_title, 0);
    const TermRow *rows = &g_array_index(term_rows, TermRow, 0);
    layout->n_input_rows = term_rows->len;
    for (size_t i = 0, first = 0; i < term_rows->len; i++) {
        add_input_row(layout, &rows[i], i > first);
        if (i + 1 < term_rows->len && rows[i + 1].term == rows[i].term)
            continue;
        chart_add_step(chart, STEP_SCORE, row_at(layout, first + 1)->scale,
                       row_at(layout, i + 1)->scale, ruler);
        first = i + 1;
    }
    Scale *total = chart_add_scale(chart, "total", ROLE_TOTAL, layout->totals);
    g_autofree char *total_title = sentences_heading("scale.total");
    add_row(layout, total, NULL, total_title, 1.7);
    for (size_t n = 0; n < model->n_results; n++) {
        const size_t i = model_nth_result(model, n);
        g_autofree char *bold = markup_bold(title_markup(&model->results[i].variable));
        add_row(layout, chart_add_result(chart, i),
                function_affine(model->results[i].to_sum, points->per_sum, points_total(points, 0)),
                bold, 0.8);
    }
    chart_add_step(chart, STEP_TOTAL, NULL, NULL, total);
    chart_add_step(chart, STEP_RULE, total, NULL, chart_find(chart, ROLE_RESULT, 0));
    g_autofree char *likeliest_title = sentences_heading("scale.likeliest");
    if (model->n_classes > 0)
        add_row(layout, NULL, function_affine(NULL, points->per_sum, points_total(points, 0)),
                likeliest_title, 0.8);
}

/* How far the end labels of the rows reach past the ends of their lines. */
static double overhang_mm(const PointsLayout *layout)
{
    double widest = 0;
    for (size_t i = 0; i < layout->rows->len; i++) {
        const Scale *scale = row_at(layout, i)->scale;
        if (!scale || scale_has_levels(scale))
            continue;
        const double label =
            labels_end_width_mm(layout->chart, scale->range, scale->exponent) + LABEL_GAP_MM;
        /* The label of a turn stands beyond its nose. */
        g_autoptr(GArray) turns = scale->role == ROLE_INPUT
                                      ? function_turns(row_at(layout, i)->measure, scale->range)
                                      : NULL;
        widest = MAX(widest, row_at(layout, i)->hooked || (turns && turns->len > 0)
                                 ? label + MAJOR_TICK_MM + 1
                                 : label / 2 + 0.3);
    }
    return widest;
}

/* The same on the left, where a row with two units names them. */
static double units_overhang_mm(const PointsLayout *layout)
{
    double widest = 0;
    for (size_t i = 0; i < layout->rows->len; i++) {
        const Scale *scale = row_at(layout, i)->scale;
        if (scale && scale->variable && scale->variable->aside_unit)
            widest = MAX(widest, side_headings_reach_mm(layout->chart, scale->variable));
    }
    return widest;
}

static void run_row(const PointsLayout *layout, const ChartRow *row, Scale *scale)
{
    const Point outward = scale->role == ROLE_RESULT && !scale->variable->n_bands ? down : up;
    scale_run_along(scale, (Point){row->x0, row->y}, (Point){row->per_unit, 0}, row->measure,
                    outward);
    scale_drop_turns(scale, tuning.least_branch_mm);
    scale->label_bounds.max = layout->chart->frame.right;
}

/* The labels of one branch of a folded row, and any bands beyond them. */
static double branch_front_mm(const Chart *chart, const Scale *row)
{
    return labels_row_mm(chart) +
           (row->variable && row->variable->n_bands ? LABEL_GAP_MM + bands_depth_mm(chart) : 0);
}

static double fold_pitch_mm(const Chart *chart, const Scale *row)
{
    return branch_front_mm(chart, row) + 2.2;
}

/* A title of several lines needs more, or it runs into its neighbours. */
static double title_air_mm(const ChartRow *row)
{
    return row->heading->metrics.n_lines > 1 ? 1.8 : 0.6;
}

static void measure_row(const PointsLayout *layout, ChartRow *row)
{
    const Chart *chart = layout->chart;
    Scale *scale = row->scale;
    const double labels_mm = labels_row_mm(chart);
    Depths depths = {tuning.least_gap_mm, bands_depth_mm(chart)};
    if (scale) {
        run_row(layout, row, scale);
        depths =
            scale_has_levels(scale) ? leader_labels_depths(chart, scale) : (Depths){labels_mm, 0};
        if (scale->turns->len > 0) {
            depths.front_mm = branch_front_mm(chart, scale);
            depths.back_mm = fold_depth_mm(scale, fold_pitch_mm(chart, scale)) + depths.front_mm;
        }
        row->hooked = scale->role == ROLE_INPUT &&
                      row_needs_hook(scale, chart->request.theme, 2 * scale->tolerance_mm + 0.01);
        if (row->hooked)
            depths.back_mm = HOOK_MM + 1.2;
        if (scale->variable)
            depths.back_mm = MAX(depths.back_mm, bands_back_depth_mm(chart, scale->variable, true));
        if (scale->cut_at_min || scale->cut_at_max)
            depths.back_mm += end_notes_depth_mm(chart);
        if (scale->role != ROLE_POINTS)
            row->spare_mm = MAX(labels_mm - 1 - depths.back_mm, 0) +
                            (chart_shows_spread(chart, scale->variable) ? SPREAD_DEPTH_MM : 0);
    }
    const bool flipped = scale && scale->outward.y > 0;
    row->above_mm = flipped ? depths.back_mm : depths.front_mm;
    row->below_mm = flipped ? depths.front_mm : depths.back_mm;
    /* A title is centred on its line where there is room, and else on all of its row. */
    const double more_mm =
        box_height(row->heading->metrics.ink) + title_air_mm(row) - row->above_mm - row->below_mm;
    row->below_mm += MAX(more_mm, 0);
    /* Else the labels of the next row would be nearer to this line than to their own. */
    row->air_mm = flipped ? 0 : MAX(tuning.least_back_mm - row->below_mm, 0);
    row->spare_mm = MAX(row->spare_mm - row->air_mm - (flipped ? 0 : MAX(more_mm, 0)), 0);
}

static bool set_across(PointsLayout *layout)
{
    const Box frame = layout->chart->frame;
    double column_mm = 0;
    for (size_t i = 0; i < layout->rows->len; i++)
        column_mm = MAX(column_mm, row_at(layout, i)->heading->metrics.width_mm);
    const double overhang = overhang_mm(layout), air_mm = CLAMP(box_width(frame) / 80, 1, 4);
    layout->line =
        (Range){frame.left + column_mm + air_mm + fmax(overhang, units_overhang_mm(layout)),
                frame.right - overhang - 0.4};
    if (range_span(layout->line) < tuning.least_width_mm)
        return false;
    const Range sums = results_sums(layout->chart->request.model);
    const Range shown =
        range_including(range_including(layout->totals, points_total(layout->points, sums.min)),
                        points_total(layout->points, sums.max));
    const double per_point = range_span(layout->line) / 100;
    const double per_total =
        MIN(range_span(layout->line) / range_span(shown), tuning.most_total_gain * per_point);
    for (size_t i = 0; i < layout->rows->len; i++) {
        ChartRow *row = row_at(layout, i);
        const bool summed = i > layout->n_input_rows;
        row->per_unit = summed ? per_total : per_point;
        row->x0 = layout->line.min - (summed ? per_total * shown.min : 0);
        if (row->scale) {
            row->scale->label_bounds.min = frame.left + column_mm + 0.3;
            row->scale->tolerance_mm =
                summed ? 0
                       : scale_tolerance_mm(per_total / per_point,
                                            layout->chart->request.model->n_terms);
        }
        measure_row(layout, row);
    }
    return true;
}

static bool has_hooks(const PointsLayout *layout)
{
    for (size_t i = 0; i < layout->rows->len; i++)
        if (row_at(layout, i)->hooked)
            return true;
    return false;
}

/* Shares out the height: first air, then room for a worked case's values, then gaps. */
static bool set_down(const PointsLayout *layout)
{
    Chart *chart = layout->chart;
    double needed_mm = 0, air_mm = 0, spare_mm = 0, shares = 0;
    for (size_t i = 0; i < layout->rows->len; i++) {
        const ChartRow *row = row_at(layout, i);
        needed_mm += row->above_mm + row->below_mm + tuning.least_gap_mm;
        air_mm += row->air_mm;
        spare_mm += row->spare_mm;
        shares += row->gap_share;
    }
    const double free_mm = box_height(chart->frame) - needed_mm;
    if (!(free_mm >= (chart->request.page_is_offered ? air_mm : 0)))
        return false;
    const double aired = air_mm > 0 ? MIN(free_mm / air_mm, 1) : 0,
                 left_mm = free_mm - aired * air_mm;
    const double spared = spare_mm > 0 ? MIN(left_mm / spare_mm, 1) : 0;
    const double gap_mm = MIN((left_mm - spared * spare_mm) / (shares + 0.6),
                              tuning.most_gap_share * box_width(chart->frame));
    double y = chart->frame.top + tuning.least_gap_mm / 2 + 0.2 * gap_mm;
    for (size_t i = 0; i < layout->rows->len; i++) {
        ChartRow *row = row_at(layout, i);
        const bool flipped = row->scale && row->scale->outward.y > 0;
        row->y =
            y + row->gap_share * gap_mm + row->above_mm + (flipped ? spared * row->spare_mm : 0);
        y = row->y + row->below_mm + aired * row->air_mm + (flipped ? 0 : spared * row->spare_mm) +
            tuning.least_gap_mm;
    }
    chart->frame.bottom = chart->area.bottom = MIN(y + 0.4 * gap_mm, chart->frame.bottom);
    return true;
}

/* The heights that belong to a row: halfway to what its neighbours take up. */
static Range lane_of(const PointsLayout *layout, size_t index)
{
    const ChartRow *row = row_at(layout, index);
    const Box frame = layout->chart->frame;
    return (Range){index ? (row[-1].y + row[-1].below_mm + row->y - row->above_mm) / 2 : frame.top,
                   index + 1 < layout->rows->len
                       ? (row->y + row->below_mm + row[1].y - row[1].above_mm) / 2
                       : frame.bottom};
}

static void settle_row(const PointsLayout *layout, size_t index)
{
    const ChartRow *row = row_at(layout, index);
    run_row(layout, row, row->scale);
    if (row->hooked)
        hook_row(row->scale);
    else
        fold_row(row->scale, fold_pitch_mm(layout->chart, row->scale));
    row->scale->lane = lane_of(layout, index);
    row->scale->titled = true;
}

/* Level with its line if it can be. A faint line leads the eye to a row that starts far off. */
static void add_title(const PointsLayout *layout, size_t index)
{
    Chart *chart = layout->chart;
    const ChartRow *row = row_at(layout, index);
    const Range lane = lane_of(layout, index);
    const Box ink = row->heading->metrics.ink;
    const double half = (box_height(ink) + title_air_mm(row)) / 2;
    const double wanted = row->y + (row->scale ? 0 : row->below_mm / 4);
    const double y = MAX(MIN(wanted, lane.max - half), lane.min + half);
    if (row->scale)
        chart_begin_scale(chart, row->scale);
    else
        chart_begin_group(chart, GROUP_AID, "classes");
    occupancy_put(chart->occupancy, row->heading,
                  (Point){chart->frame.left + 0.3, y - box_centre(ink).y},
                  chart->request.theme->ink);
    if (!row->scale || !row->scale->term || row->scale->term->n_partners == 0 ||
        scale_has_levels(row->scale))
        return;
    const double start = function_range(row->scale->x, row->scale->range).min;
    if (start > layout->line.min + tuning.far_start_mm)
        chart_add_guide(chart, (Point){layout->line.min, row->y}, (Point){start - 2, row->y});
}

/* Upright guides from each round value of a scale down to a height. */
static void add_guides(Chart *chart, const ChartRow *row, double bottom)
{
    const Range range = row->scale->range;
    const double step = number_step_below(12.5 / row->per_unit);
    for (int i = (int)ceil(range.min / step); i * step <= range.max; i++) {
        const double x = row->x0 + row->per_unit * i * step;
        chart_add_guide(chart, (Point){x, row->y}, (Point){x, bottom});
    }
}

static bool add_classes(const PointsLayout *layout, const ChartRow *row, GError **error)
{
    Chart *chart = layout->chart;
    const Range sums = {points_sum(layout->points, layout->totals.min),
                        points_sum(layout->points, layout->totals.max)};
    g_autoptr(Scale) line = scale_new(NULL, ROLE_TOTAL, NULL, sums);
    run_row(layout, row, line);
    chart->classes_y_mm = row->y;
    chart_begin_group(chart, GROUP_AID, "classes");
    return bands_add_along(chart, line, chart->request.model->classes,
                           chart->request.model->n_classes, 0, error);
}

static bool place(Chart *chart, void **cache G_GNUC_UNUSED, GError **error)
{
    if (!model_is_additive(chart->request.model))
        return FAIL(error, ERROR_INPUT, "a points chart needs a sum of terms, and %s",
                    chart->request.model->is_product
                        ? "a product is one only while no factor reaches zero"
                        : "this equation is not one");
    if (model_count_linked(chart->request.model) < chart->request.model->n_results)
        return FAIL(error, ERROR_INPUT, "the results of a points chart must share one sum");
    g_auto(PointsLayout) layout = {
        .chart = chart,
        .points = points_new(chart->request.model),
        .rows = ARRAY_OWNING(ChartRow, row_clear),
        .heading_wrap_mm =
            MIN(tuning.title_share * box_width(chart->frame), 6 * chart->request.theme->text_pt)};
    layout.totals = useful_totals(&layout);
    const double mm_per_point = tuning.line_share * box_width(chart->frame) /
                                MAX(range_span(layout.totals), 100 / tuning.most_total_gain);
    g_autoptr(GArray) term_rows =
        rows_choose(chart->request.model, layout.points, mm_per_point, error);
    if (!term_rows)
        return false;
    const bool may_fit = term_rows->len * labels_row_mm(chart) < box_height(chart->frame);
    if (may_fit)
        add_rows(&layout, term_rows);
    /* Hooks are known only once the rows have their lengths, and then need a wider margin. */
    if (!may_fit || !set_across(&layout) || (has_hooks(&layout) && !set_across(&layout)) ||
        !set_down(&layout))
        return FAIL(error, ERROR_NO_ROOM, "its %zu rows and their labels need more room",
                    term_rows->len + chart->request.model->n_results + 2);
    for (size_t i = 0; i < layout.rows->len; i++) {
        if (row_at(&layout, i)->scale)
            settle_row(&layout, i);
        add_title(&layout, i);
    }
    const size_t count = layout.rows->len;
    const ChartRow *last_input = row_at(&layout, layout.n_input_rows),
                   *last = row_at(&layout, count - 1);
    if (chart->request.look->guides) {
        add_guides(chart, row_at(&layout, 0), last_input->y + last_input->below_mm);
        add_guides(chart, last_input + 1, last->y);
    }
    return last->scale || add_classes(&layout, last, error);
}

static Preference preference(const Model *model)
{
    const bool fitted_interaction = model_has_partners(model) && !model->relation;
    return model->suits_points || fitted_interaction ? PREFERENCE_CUSTOM : PREFERENCE_LAST;
}

/* It shortens the chart's frame to the height that it uses. */
const Construction points_construction = {
    .name = "rows of points",
    .style = &points_style,
    .most_bounds = G_MAXSIZE,
    .preference = preference,
    .place = place,
};
