#include "chart/chart.h"

#include "base/arrays.h"

Chart *chart_new(const ChartRequest *request, const char *kind, const ReadingStyle *style,
                 Paper paper, Box frame)
{
    Chart *chart = g_rc_box_new(Chart);
    *chart = (Chart){.request = *request,
                     .kind = kind,
                     .style = style,
                     .area = frame,
                     .frame = frame,
                     .planned_mm = box_height(frame),
                     .scales = g_ptr_array_new_with_free_func((GDestroyNotify)scale_free),
                     .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
                     .occupancy = occupancy_new(frame),
                     .guides = g_array_new(FALSE, FALSE, sizeof(Guide)),
                     .rules = g_array_new(FALSE, FALSE, sizeof(Guide)),
                     .isopleths = g_ptr_array_new(),
                     .page = page_new(paper.width_mm, paper.height_mm)};
    g_ptr_array_ref(request->cases);
    if (request->typical)
        g_array_ref(request->typical);
    return chart;
}

Chart *chart_copy(Chart *master, GPtrArray *cases)
{
    Chart *chart = g_rc_box_dup(sizeof *master, master);
    chart->master = g_rc_box_acquire(master);
    chart->request.cases = g_ptr_array_ref(cases);
    chart->occupancy = occupancy_copy(master->occupancy);
    chart->isopleths = g_ptr_array_new();
    chart->page = page_new(master->page->width_mm, master->page->height_mm);
    /* The occupancy's texts know their groups by number. */
    for (guint i = 0; i < master->page->groups->len; i++) {
        const PageGroup *group = &g_array_index(master->page->groups, PageGroup, i);
        page_group(chart->page, group->kind, group->name);
    }
    page_paste(chart->page, master->page, (Point){0, 0});
    return chart;
}

static void chart_clear(void *data)
{
    Chart *chart = data;
    g_ptr_array_unref(chart->request.cases);
    occupancy_free(chart->occupancy);
    g_ptr_array_unref(chart->isopleths);
    page_free(chart->page);
    if (chart->master) {
        chart_free(chart->master);
        return;
    }
    g_clear_pointer(&chart->request.typical, g_array_unref);
    g_ptr_array_unref(chart->scales);
    g_array_unref(chart->steps);
    g_array_unref(chart->guides);
    g_array_unref(chart->rules);
    g_clear_pointer(&chart->placed, g_atomic_rc_box_release);
}

void chart_free(Chart *chart)
{
    g_rc_box_release_full(chart, chart_clear);
}

/* A variable keeps its name for its own first scale. Any other scale that wants it is numbered. */
static char *free_name(const Chart *chart, const char *wanted, bool its_own)
{
    char *name = g_strdup(wanted);
    for (int copy = 2;
         FIND_NAMED(chart->scales, Scale, name) ||
         ((!its_own || copy > 2) && model_find_variable(chart->request.model, name) != SIZE_MAX);
         copy++) {
        g_free(name);
        name = g_strdup_printf("%s (%d)", wanted, copy);
    }
    return name;
}

void chart_rename_scale(const Chart *chart, Scale *scale, const char *name)
{
    char *old = scale->name;
    scale->name = free_name(chart, name, false);
    g_free(old);
}

static Scale *add_scale(Chart *chart, const char *name, ScaleRole role, const Variable *variable,
                        Range range)
{
    Scale *scale = scale_new(free_name(chart, name, variable != NULL), role, variable, range);
    scale->number = chart->scales->len;
    scale->least_step = variable && variable->integer && !variable->rounding.function ? 1 : 0;
    g_ptr_array_add(chart->scales, scale);
    return scale;
}

Scale *chart_add_scale(Chart *chart, const char *name, ScaleRole role, Range range)
{
    return add_scale(chart, name, role, NULL, range);
}

Scale *chart_add_input(Chart *chart, size_t input)
{
    const Variable *variable = &chart->request.model->inputs[input];
    Scale *scale = add_scale(chart, variable->name, ROLE_INPUT, variable, variable->range);
    scale->index = input;
    return scale;
}

Scale *chart_add_result(Chart *chart, size_t result)
{
    const Result *it = &chart->request.model->results[result];
    Scale *scale =
        add_scale(chart, it->variable.name, ROLE_RESULT, &it->variable, it->variable.range);
    scale->index = result;
    scale->cut_at_min = it->passes_min && !variable_holds_end(&it->variable, false);
    scale->cut_at_max = it->passes_max && !variable_holds_end(&it->variable, true);
    return scale;
}

void chart_add_step(Chart *chart, StepKind kind, const Scale *a, const Scale *b, const Scale *to)
{
    const Step step = {kind, {a, b}, to, {WAY_UPRIGHT}};
    g_array_append_val(chart->steps, step);
}

size_t chart_count_lines(const Chart *chart)
{
    size_t count = 0;
    for (size_t i = 0; i < chart->steps->len; i++)
        count += chart_step(chart, i)->kind == STEP_STRAIGHTEDGE;
    return count;
}

void chart_add_guide(Chart *chart, Point from, Point to)
{
    const Guide guide = {from, to};
    g_array_append_val(chart->guides, guide);
}

void chart_add_rule(Chart *chart, Point from, Point to)
{
    const Guide rule = {from, to};
    g_array_append_val(chart->rules, rule);
}

int chart_side_of(const Chart *chart, const Variable *variable)
{
    const Model *model = chart->request.model;
    for (size_t i = 0; i < 2 && chart_shares_last_line(chart); i++)
        if (variable == &model->results[i].variable)
            return i ? 1 : -1;
    for (size_t i = 0; i < model->n_inputs && model->parts && chart->style->two_sided; i++) {
        const Variable *input = &model->inputs[i];
        const size_t result = model_result_of_input(model, input);
        if (result && (variable == input || variable == &model->results[result].variable))
            return (variable == input) == (input->pins.labels == LABELS_RIGHT) ? 1 : -1;
    }
    return 0;
}

Scale *chart_find(const Chart *chart, ScaleRole role, size_t index)
{
    for (size_t i = 0; i < chart->scales->len; i++)
        if (chart_scale(chart, i)->role == role && chart_scale(chart, i)->index == index)
            return chart_scale(chart, i);
    return NULL;
}

Function *chart_measure(const Chart *chart, const Variable *variable)
{
    const Model *model = chart->request.model;
    if (!model_is_additive(model))
        return NULL;
    for (size_t i = 0; i < model->n_terms; i++)
        if (&model->inputs[model->terms[i].input] == variable && model->terms[i].n_partners == 0)
            return model_term_curve(model, &model->terms[i], NULL);
    for (size_t i = 0; i < model->n_results; i++)
        if (&model->results[i].variable == variable)
            return function_ref(model->results[i].to_sum ? model->results[i].to_sum
                                                         : model->results[i].to_partial_sum);
    return NULL;
}

bool chart_shows_spread(const Chart *chart, const Variable *variable)
{
    const Model *model = chart->request.model;
    return chart->request.look->spread && model->column_length > 0 && variable &&
           variable >= model->inputs && variable < model->inputs + model->n_inputs;
}

void chart_begin_group(const Chart *chart, PageGroupKind kind, const char *name)
{
    chart->page->group = page_group(chart->page, kind, name);
    occupancy_set_group(chart->occupancy, chart->page->group);
}

void chart_begin_scale(const Chart *chart, const Scale *scale)
{
    chart_begin_group(chart, GROUP_SCALE, scale->name);
}

void chart_begin_case(const Chart *chart, size_t index)
{
    chart_begin_group(chart, GROUP_CASE, number_exact((double)index + 1).text);
}

Block *chart_text(const Chart *chart, const char *markup, TextStyle style)
{
    if (style.size_pt == 0)
        style.size_pt = chart->request.theme->label_pt;
    return block_new(chart->request.theme->typesetter, markup, style);
}

Pen chart_case_pen(const Chart *chart, size_t index)
{
    const bool shifted = chart->style->among_lines && chart->request.theme->n_series == 1;
    return theme_series_pen(chart->request.theme, shifted ? (index + 1) % DASH_COUNT : index);
}
