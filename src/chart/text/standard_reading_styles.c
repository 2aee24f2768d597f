#include "chart/text/standard_reading_styles.h"

#include "base/translated_phrases.h"
#include "chart/reading/reader.h"
#include "page/markup.h"

static char *scale_markup(const Chart *chart, const Scale *scale)
{
    if (scale->role == ROLE_RESULT)
        return markup_result_name(chart->request.model, scale->index);
    return scale->variable ? markup_name(scale->variable) : g_markup_escape_text(scale->name, -1);
}

static void add_step(GString *steps, size_t number, const char *a, const char *b, const char *to)
{
    g_autofree char *numeral = g_strdup_printf("<b>%zu</b>", number);
    phrase_join(
        steps, "join.clauses",
        phrase_markup("key.step", "number", numeral, "first", a, "second", b, "result", to, NULL));
}

static void explain_steps(GString *key, const Chart *chart)
{
    g_autoptr(GString) steps = g_string_new(NULL);
    const Model *model = chart->request.model;
    for (size_t i = 0; i < chart->steps->len; i++) {
        const Step *step = chart_step(chart, i);
        g_autofree char *a = scale_markup(chart, step->from[0]),
                        *b = scale_markup(chart, step->from[1]);
        g_autofree char *to = scale_markup(chart, step->to);
        add_step(steps, i + 1, a, b, to);
    }
    /* Before there are steps, a key of the same length. */
    for (size_t i = 0; i < model->n_inputs && chart->steps->len == 0; i++) {
        g_autofree char *name = markup_name(&model->inputs[i]);
        add_step(steps, i, "R1", name, "R2");
    }
    phrase_say(key, "key.steps", "steps", steps->str, NULL);
}

/* Up or down, right or left: where the step's own scale or panel lies from its start. */
static const char *direction_of(const Step *step, size_t which)
{
    const Scale *ends[] = {step->from[which], step->to};
    Point at[2];
    for (size_t i = 0; i < 2; i++)
        at[i] = ends[i]->curves
                    ? box_centre(ends[i]->panel)
                    : point_between(scale_path_point(ends[i], 0),
                                    scale_path_point(ends[i], ends[i]->path->len - 1), 0.5);
    if (step->ways[which] == WAY_ACROSS)
        return phrase_word(at[1].x < at[0].x ? "grid.left" : "grid.right");
    return phrase_word(at[1].y < at[0].y ? "grid.up" : "grid.down");
}

/* A line's clause says where it starts only if that is a scale. */
static char *line_clause(const Chart *chart, const Step *step, size_t which)
{
    const Scale *from = step->from[which];
    g_autofree char *start = scale_markup(chart, from), *end = scale_markup(chart, step->to);
    g_autofree char *way = g_markup_escape_text(direction_of(step, which), -1);
    g_autofree char *go =
        from->variable && !from->curves
            ? phrase_markup("grid.from_scale", "name", start, "direction", way, NULL)
        : step->kind == STEP_CROSSING ? phrase_markup(from->curves     ? "grid.from_curve"
                                                      : from->straight ? "grid.from_diagonal"
                                                                       : "grid.from_only_curve",
                                                      "name", start, "direction", way, NULL)
                                      : g_strdup(way);
    if (step->kind == STEP_CROSSING)
        return g_steal_pointer(&go);
    return phrase_markup(step->kind == STEP_CURVE       ? "grid.to_curve"
                         : step->to->role == ROLE_PIVOT ? "grid.to_only_curve"
                                                        : "grid.to_scale",
                         "go", go, "name", end, NULL);
}

static char *grid_clause(const Chart *chart, const Step *step)
{
    g_autofree char *end = scale_markup(chart, step->to);
    if (step->kind == STEP_GUIDE)
        return phrase_markup(step->to->role == ROLE_RESULT ? "grid.along_to_result"
                                                           : "grid.along_guides",
                             "name", end, NULL);
    if (step->kind != STEP_CROSSING)
        return line_clause(chart, step, 0);
    g_autofree char *a = line_clause(chart, step, 0), *b = line_clause(chart, step, 1);
    return phrase_markup(step->to->role == ROLE_RESULT ? "grid.meet_at_result" : "grid.meet",
                         "first", a, "second", b, "name", end, NULL);
}

static void explain_grid(GString *key, const Chart *chart)
{
    const Model *model = chart->request.model;
    g_autoptr(GString) steps = g_string_new(NULL);
    for (size_t i = 0; i < chart->steps->len; i++)
        phrase_join(steps, "join.clauses", grid_clause(chart, chart_step(chart, i)));
    /* Before there are steps, a key as long as one that enters some inputs twice. */
    for (size_t i = 0; i < 2 * model->n_inputs + 2 && chart->steps->len == 0; i++)
        phrase_join(
            steps, "join.clauses",
            phrase_markup("grid.to_curve", "go", phrase_word("grid.right"), "name", "x", NULL));
    phrase_say(key, "grid.steps", "steps", steps->str, NULL);
    bool between = chart->steps->len == 0;
    for (size_t i = 0; i < chart->scales->len; i++)
        between |= chart_scale(chart, i)->curves && !scale_has_levels(chart_scale(chart, i));
    if (between)
        phrase_say(key, "grid.between", NULL);
    const Scale *result = chart_find(chart, ROLE_RESULT, 0);
    if (result && result->curves && (model->results->passes_min || model->results->passes_max)) {
        g_autofree char *name = scale_markup(chart, result);
        phrase_say(key, "grid.outside", "name", name, NULL);
    }
    if (chart->accuracy.nears_jump)
        phrase_say(key, "grid.jump", "near",
                   number_typeset_fixed(NEAR_JUMP_MM, 1, chart->request.theme->decimal).text, NULL);
    if (chart->hatched)
        phrase_say(key, "grid.hatched", NULL);
}

static void explain_straightedge(GString *key, const Chart *chart)
{
    const Model *model = chart->request.model;
    if (model->n_inputs != 2 || chart->steps->len > 1) {
        explain_steps(key, chart);
        return;
    }
    g_autofree char *first = markup_name(&model->inputs[0]),
                    *second = markup_name(&model->inputs[1]);
    g_autofree char *result = markup_result_name(model, 0);
    phrase_say(key, "key.one_line", "first", first, "second", second, "result", result, NULL);
}

static void explain_back_to_back(GString *key, const Chart *chart)
{
    const Model *model = chart->request.model;
    g_autofree char *input = markup_name(model->inputs), *result = markup_result_name(model, 0);
    phrase_say(key, "key.back_to_back", "name", input, "result", result, NULL);
}

static void explain_points(GString *key, const Chart *chart G_GNUC_UNUSED)
{
    phrase_say(key, "key.points", NULL);
}

/* An answer with its name may have to stand past labels, a second unit and bands. */
const ReadingStyle straightedge_style = {
    .explain = explain_straightedge, .two_sided = true, .names_repeats = true, .answer_mm = 22};
const ReadingStyle back_to_back_style = {.explain = explain_back_to_back, .answer_mm = 11};
const ReadingStyle grid_style = {
    .explain = explain_grid, .clause = grid_clause, .among_lines = true, .answer_mm = 11};
const ReadingStyle points_style = {
    .explain = explain_points, .adds_points = true, .among_lines = true, .answer_mm = 11};
