#include "layout/attempt.h"

#include "chart/labels/bound_scales.h"
#include "chart/output/finish_and_paint.h"
#include "chart/text/caption.h"
#include "layout/common/scale_constraints.h"
#include "layout/paint_sheet.h"
#include "model/bound_results.h"

#define LEAST_FRAME_MM 20.0
/* What a title and a caption usually take of a sheet's height, and the most that is planned for. */
#define USUAL_WORDS_MM 32.0
#define MOST_WORDS_SHARE 0.4
/* A plan is not squeezed into less than this share of its height. */
#define LEAST_KEPT_SHARE 0.8
enum { MOST_ROUNDS = 4 };

static bool check_further_results(const Chart *chart, GError **error)
{
    const Model *model = chart->request.model;
    for (size_t i = 1; i < model->n_results; i++)
        if (!chart_find(chart, ROLE_RESULT, i))
            return FAIL(error, ERROR_UNTRUE, "it has no scale for '%s'",
                        model->results[i].variable.name);
    return true;
}

/* A shallow copy, without the bounds that the construction cannot place. It places none unless they
 * are functions of a sum, nor on a side that a second unit takes. */
static Model placed_model(const Construction *construction, const Model *model)
{
    const bool has_place = model_is_additive(model) && (!construction->style->two_sided ||
                                                        !model->results[0].variable.aside_unit);
    const size_t n_bounds = model_count_bounds(model);
    Model placed = *model;
    placed.n_results -= n_bounds - MIN(n_bounds, has_place ? construction->most_bounds : 0);
    return placed;
}

Preference attempt_preference(const Construction *construction, const Model *model)
{
    const Model placed = placed_model(construction, model);
    return construction->preference(&placed);
}

static bool place(Attempt *attempt, Chart *chart, GError **error)
{
    const Model *model = chart->request.model;
    if (!attempt->placed)
        return attempt->construction->place(chart, &attempt->cache, error);
    chart->placed = g_atomic_rc_box_acquire(attempt->placed);
    bound_scales_reserve(chart);
    chart->request.model = chart->placed;
    const bool done = attempt->construction->place(chart, &attempt->cache, error);
    chart->request.model = model;
    return done && bound_scales_add(chart, error);
}

bool attempt_reads_poorly(const Attempt *attempt, const Chart *chart)
{
    const double most = attempt->construction->poor_slip_share;
    return most > 0 && chart->accuracy.slip_share > most;
}

static Chart *blank_chart(const Attempt *attempt, const ChartRequest *request, Box frame)
{
    Chart *chart =
        chart_new(request, attempt->kind, attempt->construction->style, attempt->page.paper, frame);
    chart->construction = attempt->construction;
    return chart;
}

static Chart *build(Attempt *attempt, const ChartRequest *request, Box frame, double planned_mm,
                    GError **error)
{
    const Construction *construction = attempt->construction;
    /* The try that came nearest gives the reason, or any that wanted only a larger page. */
    g_autoptr(GError) reason = NULL;
    double least_mm = INFINITY;
    g_autoptr(Chart) poor = NULL; /* the best so far that is true */
    for (size_t tries = 1;; tries++) {
        g_autoptr(Chart) chart = blank_chart(attempt, request, frame);
        chart->planned_mm = planned_mm;
        g_autoptr(GError) failure = NULL;
        GError **fatal = poor ? NULL : error;
        if (!place(attempt, chart, fatal) || !check_further_results(chart, fatal) ||
            !pins_check(chart, fatal))
            return g_steal_pointer(&poor);
        if (chart_finish(chart, &failure)) {
            if (!poor || chart->accuracy.slip_share < poor->accuracy.slip_share) {
                g_clear_pointer(&poor, chart_free);
                poor = g_steal_pointer(&chart);
            }
            if (!attempt_reads_poorly(attempt, poor) || request->most_tries > 0 ||
                !construction->try_another ||
                !construction->try_another(attempt->cache, chart ? chart : poor))
                return g_steal_pointer(&poor);
            continue;
        }
        const double miss_mm = failure->code == ERROR_UNTRUE ? chart->accuracy.miss_mm : -1;
        const bool last = failure->code == ERROR_INPUT || tries == request->most_tries ||
                          !construction->try_another ||
                          !construction->try_another(attempt->cache, chart);
        if (!reason || (miss_mm != 0 && miss_mm < least_mm)) {
            g_clear_error(&reason);
            reason = g_steal_pointer(&failure);
            least_mm = miss_mm;
        }
        if (last && poor)
            return g_steal_pointer(&poor);
        if (last) {
            g_propagate_error(error, g_steal_pointer(&reason));
            return NULL;
        }
    }
}

/* Only where the usual plan finds no room, or is far too tall, is one made for the true frame. */
static Chart *build_as_planned(Attempt *attempt, const ChartRequest *request, Box sheet, Box frame,
                               GError **error)
{
    const double height_mm = box_height(frame);
    const double planned_mm =
        box_height(sheet) - MIN(USUAL_WORDS_MM, MOST_WORDS_SHARE * box_height(sheet));
    if (height_mm < LEAST_KEPT_SHARE * planned_mm)
        return build(attempt, request, frame, height_mm, error);
    g_autoptr(GError) failure = NULL;
    Chart *chart = build(attempt, request, frame, planned_mm, &failure);
    if (!chart && failure->code == ERROR_NO_ROOM && fabs(height_mm / planned_mm - 1) > 0.1)
        return build(attempt, request, frame, height_mm, error);
    if (!chart)
        g_propagate_error(error, g_steal_pointer(&failure));
    return chart;
}

static Caption *likely_caption(const Attempt *attempt, const ChartRequest *request, Box sheet)
{
    g_autoptr(Chart) blank = blank_chart(attempt, request, sheet);
    blank->accuracy.error = 0.005 * range_span(request->model->results[0].variable.range);
    blank->accuracy.worst_error = 1.3 * blank->accuracy.error;
    return caption_new(blank, sheet);
}

/* The chart is laid out blank, with room under it for one worked case, or for more if there are.
 * The caption states the reading error, which depends on the room that the caption leaves. So the
 * first round goes by a likely caption, and is repeated in the rare case that the true one is
 * taller. */
static Chart *try_page(Attempt *attempt, const ChartRequest *request, GError **error)
{
    const Box sheet = sheet_box(attempt->page.paper);
    const double slack_mm = sheet_slack_mm(attempt->page.paper);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    ChartRequest blank = *request;
    blank.cases = none;
    g_autoptr(Caption) caption = likely_caption(attempt, &blank, sheet);
    double foot_mm = caption->foot_mm + caption->spare_mm;
    if (request->cases->len > 1) {
        g_autoptr(Caption) worked = likely_caption(attempt, request, sheet);
        foot_mm = worked->foot_mm > foot_mm + slack_mm ? worked->foot_mm : foot_mm;
    }
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const Box frame = {sheet.left, sheet.top + caption->head_mm, sheet.right,
                           sheet.bottom - foot_mm};
        if (box_height(frame) < LEAST_FRAME_MM)
            break;
        g_autoptr(Chart) master = build_as_planned(attempt, &blank, sheet, frame, error);
        if (!master)
            return NULL;
        g_autoptr(Caption) found = caption_new(master, sheet);
        double lack_mm = master->frame.bottom + found->foot_mm + found->spare_mm - sheet.bottom;
        Chart *chart =
            lack_mm > slack_mm ? NULL : sheet_new_worked(master, request->cases, &lack_mm);
        if (chart)
            return chart;
        foot_mm = sheet.bottom - master->frame.bottom + lack_mm;
    }
    return FAIL_NULL(error, ERROR_NO_ROOM, "its caption leaves no room for its scales");
}

/* Gives whether all of them were too small. */
static bool try_pages(Attempt *attempt, const GArray *pages, const ChartRequest *request)
{
    for (size_t i = 0; i < pages->len; i++) {
        g_autoptr(GError) failure = NULL;
        attempt->page = g_array_index(pages, PageChoice, i);
        attempt->chart = try_page(attempt, request, &failure);
        if (attempt->chart)
            return false;
        const bool final = failure->code != ERROR_NO_ROOM;
        if (!attempt->failure || final) {
            g_clear_error(&attempt->failure);
            attempt->failure = g_steal_pointer(&failure);
        }
        if (final)
            return false;
    }
    return true;
}

static Orientation orientation_of(Attempt *attempt, const ChartRequest *request)
{
    const Construction *construction = attempt->construction;
    const Model *model = attempt->placed ? attempt->placed : request->model;
    const bool portrait = construction->suits_portrait
                              ? construction->suits_portrait(model, &attempt->cache)
                              : model->n_inputs <= construction->most_portrait_inputs;
    return portrait ? ORIENTATION_PORTRAIT : ORIENTATION_LANDSCAPE;
}

Attempt *attempt_new(const Construction *construction, const char *kind,
                     const ChartRequest *request)
{
    Attempt *attempt = g_new0(Attempt, 1);
    attempt->construction = construction;
    attempt->kind = kind;
    const Model placed = placed_model(construction, request->model);
    if (placed.n_results < request->model->n_results)
        attempt->placed = (g_atomic_rc_box_dup)(sizeof placed, &placed);
    g_autoptr(GArray) asked =
        pages_asked(request->look, orientation_of(attempt, request), &attempt->failure);
    attempt->cramped = asked && try_pages(attempt, asked, request);
    return attempt;
}

bool attempt_enlarge(Attempt *attempt, const ChartRequest *request)
{
    const Orientation suits = orientation_of(attempt, request);
    g_autoptr(GArray) asked = pages_asked(request->look, suits, NULL);
    g_autoptr(GArray) larger =
        pages_larger(request->look, suits, &g_array_index(asked, PageChoice, 0));
    g_autoptr(Chart) before = attempt->chart;
    const PageChoice page = attempt->page;
    attempt->cramped = false;
    ChartRequest offered = *request;
    offered.page_is_offered = true;
    try_pages(attempt, larger, &offered);
    attempt->enlarged = attempt->chart != NULL;
    if (!attempt->chart) {
        attempt->chart = g_steal_pointer(&before);
        attempt->page = page;
    }
    return attempt->enlarged;
}

void attempt_free(Attempt *attempt)
{
    g_clear_pointer(&attempt->chart, chart_free);
    if (attempt->cache && attempt->construction->free_cache)
        attempt->construction->free_cache(attempt->cache);
    g_clear_error(&attempt->failure);
    g_clear_pointer(&attempt->placed, g_atomic_rc_box_release);
    g_free(attempt);
}
