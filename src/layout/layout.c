/* Decides what is tried next. The constructions that suit a model are tried in order of preference,
 * each on page after page, until one gives a true chart. If that is poor, the others of its kind
 * may better it. */
#include "layout/layout.h"

#include "chart/reading/typical_cases.h"
#include "chart/text/sentences.h"
#include "choices.h"
#include "layout/attempt.h"
#include "layout/choice_tuning.h"

/* They are listed in meson.build. */
#define DECLARE(construction, kind) extern const Construction construction;
#define CANDIDATE(construction, kind) {&(construction), kind},
CONSTRUCTIONS(DECLARE)

typedef struct {
    const Construction *construction;
    const char *kind;
} Candidate;

static const Candidate candidates[] = {CONSTRUCTIONS(CANDIDATE){0}};

typedef struct {
    const ChartRequest *request;
    GPtrArray *attempts; /* in the order that they were made */
    GString *verdicts;   /* a line for each pair of charts that were weighed */
} Selection;

/* Up to 1 for a good chart. */
static double score(const Attempt *attempt)
{
    const Chart *chart = attempt->chart;
    const double good_mm = attempt->construction->good_input_share *
                           fmax(box_width(chart->frame), box_height(chart->frame));
    double worst = chart->accuracy.miss_mm / tuning.good_miss_mm;
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role == ROLE_INPUT && !scale_has_levels(scale))
            worst = fmax(worst, pow(good_mm / scale_length_mm(scale), 2));
    }
    return worst;
}

/* Up to 1 for a chart that need not give way to another kind. */
static double difficulty(const Attempt *attempt)
{
    const Accuracy *accuracy = &attempt->chart->accuracy;
    const double span = range_span(attempt->chart->request.model->results[0].variable.range);
    const double corner =
        MIN(accuracy->worst_error / (tuning.fair_worst_share * span), tuning.most_corner);
    return MAX(MAX(attempt->construction->is_general ? 0 : accuracy->miss_mm / tuning.fair_miss_mm,
                   corner),
               accuracy->slip_share / tuning.fair_slip_share);
}

/* A poor alignment chart of many scales, which only approximate their equation. */
static bool is_rough(const Attempt *attempt)
{
    return attempt->chart->fitted && !attempt->construction->is_general &&
           attempt->chart->steps->len > 1 && score(attempt) > 1;
}

static bool is_worth_trying(const Candidate *rival, Preference preference, const Attempt *best)
{
    if (preference == PREFERENCE_LAST)
        return false;
    if (g_str_equal(rival->kind, best->kind))
        return best->cramped || score(best) > 1;
    return (rival->construction->is_general || best->construction->is_general) &&
           (best->cramped || difficulty(best) > 1 || is_rough(best));
}

static double reading_error(const Attempt *attempt)
{
    return attempt->chart->accuracy.error;
}

/* A figure of a chart, and how many times less a rival's must be. */
typedef struct {
    const char *name;
    double (*of)(const Attempt *attempt);
    double gain;
} Criterion;

static Criterion criterion_between(const Attempt *rival, const Attempt *best)
{
    if (g_str_equal(rival->kind, best->kind))
        return (Criterion){"score", score, tuning.rival_gain};
    if (MAX(difficulty(rival), difficulty(best)) <= 1)
        return (Criterion){"reading error", reading_error, tuning.fair_rival_gain};
    return (Criterion){"difficulty", difficulty, tuning.rival_gain};
}

static bool is_better(const Attempt *rival, const Attempt *best, GString *verdicts)
{
    if (!rival->chart || !best || best->cramped)
        return rival->chart || (!best && rival->cramped);
    const Criterion by = criterion_between(rival, best);
    const double own = by.of(rival), needed = by.of(best) / by.gain;
    g_string_append_printf(verdicts, "  To replace %s, %s needs a %s under %s: it has %s.\n",
                           best->construction->name, rival->construction->name, by.name,
                           number_plain(needed, 3).text, number_plain(own, 3).text);
    return own < needed;
}

/* Larger pages are slow to try, so they wait until no rival is left for the page that was asked. */
static Attempt *first_enlarged(const Selection *selection)
{
    for (size_t i = 0; i < selection->attempts->len; i++) {
        Attempt *attempt = selection->attempts->pdata[i];
        if (attempt->cramped && attempt_enlarge(attempt, selection->request))
            return attempt;
    }
    return NULL;
}

static bool is_asked_for(const Selection *selection, const Candidate *candidate)
{
    const char *asked = selection->request->look->kind;
    return !asked || g_str_equal(asked, candidate->kind);
}

/* The best attempt among the constructions of the kind that was asked for, or else among the
 * others; or NULL. */
static Attempt *select_among(Selection *selection, bool as_asked)
{
    Attempt *best = NULL;
    for (Preference preference = PREFERENCE_CUSTOM; preference > PREFERENCE_NEVER; preference--)
        for (const Candidate *each = candidates; each->construction; each++) {
            if (is_asked_for(selection, each) != as_asked ||
                attempt_preference(each->construction, selection->request->model) != preference)
                continue;
            if (best && best->cramped && preference == PREFERENCE_LAST)
                best = first_enlarged(selection);
            if (best && !is_worth_trying(each, preference, best))
                continue;
            Attempt *attempt = attempt_new(each->construction, each->kind, selection->request);
            g_ptr_array_add(selection->attempts, attempt);
            best = is_better(attempt, best, selection->verdicts) ? attempt : best;
        }
    return best && best->cramped ? first_enlarged(selection) : best;
}

/* Gives the reason of the construction that was preferred or, if that could not be true, of the one
 * that nearly always can. `other` has a chart of another kind, or is NULL. */
static Attempt *refuse(const Selection *selection, const Attempt *other, GError **error)
{
    const GError *failure = ((const Attempt *)selection->attempts->pdata[0])->failure;
    for (size_t i = 1; i < selection->attempts->len && failure->code == ERROR_UNTRUE; i++) {
        const Attempt *attempt = selection->attempts->pdata[i];
        if (attempt->construction->is_general && !attempt->chart &&
            attempt->failure->code == ERROR_UNTRUE)
            failure = attempt->failure;
    }
    const char *page = selection->request->look->page;
    g_autoptr(GString) text = g_string_new(NULL);
    if (failure->code == ERROR_NO_ROOM)
        g_string_printf(
            text, "the chart does not fit on %s, nor on any page up to a0: ", page ? page : "a4");
    g_string_append(text, failure->message);
    if (other)
        g_string_append_printf(text, "; use kind=\"%s\"", other->kind);
    if (other && other->enlarged && page)
        g_string_append_printf(text, " and page=\"%s\"", other->page.name);
    return FAIL_NULL(error, (ErrorCode)failure->code, "%s", text->str);
}

static Attempt *choose(Selection *selection, Notes *notes, GError **error)
{
    Attempt *best = select_among(selection, true);
    if (!best && selection->attempts->len == 0 && (best = select_among(selection, false)))
        notes_add(notes, "kind=\"%s\" does not suit this model; so it is drawn with kind=\"%s\"",
                  selection->request->look->kind, best->kind);
    if (!best) {
        const Attempt *first = selection->attempts->pdata[0];
        best = select_among(selection, false);
        /* A kind that the model has, but that would be false, gives way to one that is true. */
        if (!best || first->failure->code != ERROR_UNTRUE)
            return refuse(selection, best, error);
        notes_add(notes, "with kind=\"%s\", %s; so it is drawn with kind=\"%s\"", first->kind,
                  first->failure->message, best->kind);
    }
    if (best->enlarged && selection->request->look->page)
        return FAIL_NULL(error, ERROR_NO_ROOM,
                         "the chart does not fit on this page: %s; the smallest page that "
                         "would do is %s (--page %s)",
                         best->failure->message, best->page.name, best->page.name);
    if (best->enlarged)
        notes_add(notes, "the chart does not fit on a4, so it is drawn on %s", best->page.name);
    else if (!selection->request->look->page && attempt_reads_poorly(best, best->chart) &&
             attempt_enlarge(best, selection->request))
        notes_add(notes, "the chart would read poorly on a4, so it is drawn on %s",
                  best->page.name);
    return best;
}

static void add_notes(const Attempt *attempt, Notes *notes)
{
    const Chart *chart = attempt->chart;
    const Variable *result = &chart->request.model->results[0].variable;
    g_autoptr(GPtrArray) slight = sentences_slight_inputs(chart);
    for (size_t i = 0; i < slight->len; i++)
        notes_add(notes,
                  "the whole effect of '%s' is below the chart's reading error of %s%s%s; "
                  "leaving it out, at a typical value, would save a step",
                  ((const Variable *)slight->pdata[i])->name,
                  number_plain(chart->accuracy.error, 2).text, result->unit ? " " : "",
                  result->unit ? result->unit : "");
    if (chart->equation_left_out)
        notes_add(
            notes,
            "the equation is too long to print under this chart; `nomo report` gives it in full");
}

static void explain_attempt(GString *text, const Attempt *attempt)
{
    const Chart *chart = attempt->chart;
    if (!chart) {
        g_string_append_printf(text, "failed: %s", attempt->failure->message);
        return;
    }
    g_string_append_printf(text, "on %s, reading error %s, miss %s mm, score %s, difficulty %s",
                           attempt->page.name, number_plain(chart->accuracy.error, 2).text,
                           number_plain(number_round_places(chart->accuracy.miss_mm, 3), 2).text,
                           number_plain(number_round_places(score(attempt), 2), 3).text,
                           number_plain(number_round_places(difficulty(attempt), 2), 3).text);
}

static const char *reason_for(const Selection *selection, const Attempt *best)
{
    if (selection->verdicts->len > 0)
        return "it is the best of those that were weighed";
    if (selection->attempts->len == 1)
        return selection->request->look->kind ? "it is the first choice of that kind, and true"
                                              : "it is the first choice for this model, and true";
    return best->enlarged ? "it is the first to give a true chart on a larger page"
                          : "it is the only one tried that gave a true chart on this page";
}

static void explain(GString *text, const Selection *selection, const Attempt *best)
{
    const Model *model = selection->request->model;
    g_string_append_printf(text,
                           "Constructions for '%s' (a score or difficulty of up to 1 is good):\n",
                           model->results[0].variable.name);
    for (size_t i = 0; i < selection->attempts->len; i++) {
        const Attempt *attempt = selection->attempts->pdata[i];
        g_string_append_printf(text, "  %zu. %s: ", i + 1, attempt->construction->name);
        explain_attempt(text, attempt);
        g_string_append_c(text, '\n');
    }
    for (const Candidate *each = candidates; each->construction; each++) {
        bool tried = false;
        for (size_t i = 0; i < selection->attempts->len; i++)
            tried |= ((const Attempt *)selection->attempts->pdata[i])->construction ==
                     each->construction;
        if (!tried)
            g_string_append_printf(text, "  -  %s: %s\n", each->construction->name,
                                   attempt_preference(each->construction, model) == PREFERENCE_NEVER
                                       ? "does not suit this model"
                                   : is_asked_for(selection, each)
                                       ? "not needed"
                                       : "not of the kind that was asked for");
    }
    g_string_append(text, selection->verdicts->str);
    if (best)
        g_string_append_printf(text, "Drawn with %s: %s.\n", best->construction->name,
                               reason_for(selection, best));
}

Chart *layout_chart(ChartRequest request, const char *path, Notes *notes, GString *explanation,
                    GError **error)
{
    const Model *model = request.model;
    if (model->obstacle)
        return FAIL_NULL(error, ERROR_INPUT, "%s", model->obstacle);
    g_autoptr(GArray) typical = model_is_additive(model) ? typical_cases_new(model, NULL) : NULL;
    if (typical && typical->len == 0)
        return FAIL_NULL(
            error, ERROR_INPUT,
            "%s: the inputs give almost no values of '%s' within its range; widen that range", path,
            model->results[0].variable.name);
    request.typical = typical;
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    g_autoptr(GString) verdicts = g_string_new(NULL);
    Selection selection = {&request, attempts, verdicts};
    Attempt *best = choose(&selection, notes, error);
    if (explanation)
        explain(explanation, &selection, best);
    if (!best) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    add_notes(best, notes);
    return g_steal_pointer(&best->chart);
}

bool layout_is_quickly_found(ChartRequest request)
{
    const Model *model = request.model;
    g_autoptr(GArray) typical = model_is_additive(model) ? typical_cases_new(model, NULL) : NULL;
    request.typical = typical;
    request.most_tries = 2;
    bool found = false;
    for (const Candidate *each = candidates; each->construction && !found; each++) {
        if (!each->construction->is_quick || model->obstacle || (typical && typical->len == 0) ||
            attempt_preference(each->construction, model) == PREFERENCE_NEVER)
            continue;
        Attempt *attempt = attempt_new(each->construction, each->kind, &request);
        found = attempt->chart != NULL;
        attempt_free(attempt);
    }
    return found;
}

static bool add_chart_of_part(ChartRequest request, const Model *part, const char *path,
                              Notes *notes, GString *explanation, GPtrArray *charts, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    for (size_t i = 0; i < request.cases->len; i++) {
        Case *worked = case_for_part(request.cases->pdata[i], request.model, part, path, error);
        if (!worked)
            return false;
        g_ptr_array_add(cases, worked);
    }
    const ChartRequest whole = request;
    request.model = part;
    request.cases = cases;
    return layout_charts(request, path, notes, explanation, charts,
                         part->stepwise ? NULL : error) ||
           (part->stepwise &&
            add_chart_of_part(whole, part->stepwise, path, notes, explanation, charts, error));
}

bool layout_charts(ChartRequest request, const char *path, Notes *notes, GString *explanation,
                   GPtrArray *charts, GError **error)
{
    const GPtrArray *parts = request.model->parts;
    Chart *chart = layout_chart(request, path, notes, explanation, parts ? NULL : error);
    if (chart)
        g_ptr_array_add(charts, chart);
    if (chart || !parts)
        return chart != NULL;
    for (size_t i = 0; i < parts->len; i++)
        if (!add_chart_of_part(request, parts->pdata[i], path, notes, explanation, charts, error))
            return false;
    notes_add(notes, "no one chart carries all %u results, so each has a page of its own",
              parts->len);
    return true;
}
