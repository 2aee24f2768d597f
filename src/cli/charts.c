#include "cli/charts.h"

#include "base/translated_phrases.h"
#include "chart/text/case_values.h"
#include "layout/layout.h"
#include "layout/matching_sheets.h"
#include "layout/paint_sheet.h"
#include "layout/sheet_per_value_advice.h"
#include "model/equation/equation_per_sheet.h"
#include "render/image_read.h"

enum { MOST_SCHEDULED = 5000 };

typedef struct {
    Source *source;
    Call *call;
    ChartRequest request; /* with no model or cases */
    GString *explanation;
    const GPtrArray *cases; /* as source_charts takes them */
} Drawing;

static GPtrArray *cases_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
}

static GPtrArray *charts_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
}

static GPtrArray *read_images(Call *call, GError **error)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    for (size_t i = 0; i < call->spec->images->len; i++) {
        const SpecImage *given = call->spec->images->pdata[i];
        Picture *image = image_read(given->file, given->width_mm, error);
        if (!image) {
            g_prefix_error(error, "%s: ", given->place);
            return NULL;
        }
        g_ptr_array_add(images, image);
    }
    return g_steal_pointer(&images);
}

static char *variant_title(const Variant *variant, const Model *whole, const Theme *theme)
{
    GString *title = g_string_new(NULL);
    for (size_t i = 0; i < variant->held->len; i++) {
        const HeldInput held = g_array_index(variant->held, HeldInput, i);
        g_autofree char *value = value_markup(theme, &whole->inputs[held.input], held.value);
        /* Levels that are numbers keep their unit. */
        Variable input = whole->inputs[held.input];
        input.n_levels = input.numeric_levels ? 0 : input.n_levels;
        /* The name of a choice says less than its label. */
        if (input.label && !input.symbol && variable_is_discrete(&input))
            input.name = input.label;
        phrase_join(title, phrase_between_numbers(theme->decimal), statement_markup(&input, value));
    }
    return g_string_free(title, FALSE);
}

static bool check_has_sheet(const Source *source, const Case *worked, const char *place,
                            GError **error)
{
    for (size_t i = 0; i < source->variants->len; i++)
        if (variant_holds(source->variants->pdata[i], worked))
            return true;
    if (source->variants->len == 0)
        return true;
    const Model *whole = source->models->pdata[0];
    const GArray *held = ((const Variant *)source->variants->pdata[0])->held;
    g_autofree bool *marks = g_new0(bool, whole->n_inputs);
    for (size_t i = 0; i < held->len; i++)
        marks[g_array_index(held, HeldInput, i).input] = true;
    g_autofree char *values = model_describe(whole, worked->values, marks);
    return FAIL(error, ERROR_INPUT,
                "%s: there is no sheet for %s; change the case, or add the value to each", place,
                values);
}

static bool add_variant(const Drawing *drawing, Variant *variant, const GPtrArray *all,
                        GPtrArray *charts, GError **error)
{
    const Model *whole = drawing->source->models->pdata[0];
    const char *path = variant->spec.path;
    g_autoptr(GPtrArray) cases = cases_new();
    for (size_t i = 0; i < all->len; i++) {
        if (!drawing->cases && !check_has_sheet(drawing->source, all->pdata[i], path, error))
            return false;
        if (!variant_holds(variant, all->pdata[i]))
            continue;
        Case *worked = case_for_part(all->pdata[i], whole, variant->model, path, error);
        if (!worked)
            return false;
        g_ptr_array_add(cases, worked);
    }
    ChartRequest request = drawing->request;
    request.model = variant->model;
    request.look = &variant->spec.look;
    request.cases = cases;
    if (!variant->title)
        variant->title = variant_title(variant, whole, request.theme);
    request.subtitle = variant->title;
    Chart *chart = charts->len ? layout_matching(request, variant->model, &variant->spec.look,
                                                 charts->pdata[0])
                               : NULL;
    if (chart)
        g_ptr_array_add(charts, chart);
    g_autofree char *place = g_strdup_printf("%s, the sheet for %s", path, variant->name);
    return chart ||
           layout_charts(request, place, drawing->call->notes, drawing->explanation, charts, error);
}

static GPtrArray *lay_out(const Drawing *drawing, bool blank, GError **error)
{
    const Source *source = drawing->source;
    g_autoptr(GPtrArray) charts = charts_new();
    for (size_t i = 0; i < source->models->len; i++) {
        ChartRequest request = drawing->request;
        request.model = source->models->pdata[i];
        g_autoptr(GPtrArray) cases = request.cases =
            blank            ? cases_new()
            : drawing->cases ? g_ptr_array_ref(drawing->cases->pdata[i])
                             : source_drawn_cases(source, drawing->call, request.model, error);
        if (!cases)
            return NULL;
        for (size_t j = 0; j < source->variants->len; j++)
            if (!add_variant(drawing, source->variants->pdata[j], cases, charts, error))
                return NULL;
        GError *refusal = NULL;
        if (source->variants->len == 0 &&
            !layout_charts(request, drawing->call->spec->path, drawing->call->notes,
                           drawing->explanation, charts, &refusal)) {
            if (!source->study)
                each_advice_add(refusal, drawing->call->spec, request);
            g_propagate_error(error, refusal);
            return NULL;
        }
    }
    return g_steal_pointer(&charts);
}

static bool is_sheet_of(const Source *source, const Chart *chart, const Case *worked)
{
    for (size_t i = 0; i < source->variants->len; i++) {
        const Variant *variant = source->variants->pdata[i];
        if (variant->title == chart->request.subtitle)
            return variant_holds(variant, worked);
    }
    return true;
}

/* Adds the sheets of one row. If a caption lacks room, it adds none, and raises `lack_mm`. */
static bool add_row(const Source *source, const GPtrArray *blanks, const CaseTable *table,
                    size_t row, GPtrArray *charts, double *lack_mm, GError **error)
{
    const Model *whole = source->models->pdata[0];
    g_autofree char *place = table_place(case_table_source(table), row, NULL);
    g_autoptr(Case) worked = case_table_case(table, row, error);
    if (!worked || !case_check_result(worked, whole, place, error) ||
        !check_has_sheet(source, worked, place, error))
        return false;
    for (size_t i = 0; i < blanks->len; i++) {
        const Chart *blank = blanks->pdata[i];
        if (!is_sheet_of(source, blank, worked))
            continue;
        Case *own = case_for_part(worked, whole, blank->request.model, place, error);
        if (!own)
            return false;
        g_autoptr(GPtrArray) cases = cases_new();
        g_ptr_array_add(cases, own);
        double lacking_mm;
        Chart *chart = sheet_new_worked(blank->master, cases, &lacking_mm);
        if (chart)
            g_ptr_array_add(charts, chart);
        else
            *lack_mm = MAX(*lack_mm, lacking_mm);
    }
    return true;
}

/* The blank sheets are laid out once, and again only if some row's caption needs more room. */
static GPtrArray *schedule(Drawing *drawing, GError **error)
{
    Call *call = drawing->call;
    if (call_has(call, "case") || call_has(call, "row") || call_has(call, "blank"))
        return FAIL_NULL(error, ERROR_USAGE,
                         "--cases gives every sheet its case; leave out --case, --row and --blank");
    g_autoptr(CaseTable) table = source_case_table(drawing->source, call, error);
    if (!table)
        return NULL;
    const size_t n_rows = table_rows(case_table_source(table));
    if (n_rows > MOST_SCHEDULED)
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s has %zu rows, and up to %d can each have a sheet; split it, or use "
                         "'nomo predict --cases'",
                         table_title(case_table_source(table)), n_rows, MOST_SCHEDULED);
    drawing->request.titled_by_case = true;
    for (;;) {
        g_autoptr(GPtrArray) blanks = lay_out(drawing, true, error), charts = charts_new();
        double lack_mm = 0;
        for (size_t row = 0; blanks && row < n_rows; row++)
            if (!add_row(drawing->source, blanks, table, row, charts, &lack_mm, error))
                return NULL;
        if (lack_mm == 0)
            return blanks ? g_steal_pointer(&charts) : NULL;
        drawing->request.spare_mm += lack_mm;
    }
}

GPtrArray *source_charts(Source *source, Call *call, const GPtrArray *cases, GString *explanation,
                         GError **error)
{
    const Spec *spec = call->spec;
    const Theme *theme = call_theme(call, error);
    if (!theme || !(source->images = read_images(call, error)) ||
        !(source->variants = variants_new(spec, source->models->pdata[0], error)))
        return NULL;
    Drawing drawing = {
        source,
        call,
        {.look = &spec->look, .notes = spec->notes, .theme = theme, .images = source->images},
        explanation,
        cases};
    return call_has(call, "cases") ? schedule(&drawing, error) : lay_out(&drawing, false, error);
}
