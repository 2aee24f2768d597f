#include "chart/text/caption.h"

#include "base/arrays.h"
#include "base/translated_phrases.h"
#include "chart/text/caption_tables_and_images.h"
#include "chart/text/case_values.h"
#include "chart/text/sentences.h"
#include "page/markup.h"
#include "page/maths/typeset_formula.h"
#include "page/model_words.h"

#include <string.h>

#define LONGEST_LINE_MM 290.0
#define RULE_GAP_MM 1.3
#define SAMPLE_MM 7.0
/* An equation may take this share of the page's height. */
#define EQUATION_SHARE 0.3
/* A lookup's table may take this share of it, and images this share of the width beside the text.
 */
#define LOOKUP_SHARE 0.13
#define IMAGES_SHARE 0.4
#define BLOCK_GAP_MM 1.5
#define MOST_SPLINE_PIECES 8
#define NO_CASE G_MAXSIZE

typedef struct {
    Block *block;
    Point origin;  /* from the top left of the foot */
    size_t worked; /* the case whose line is shown before it, or NO_CASE */
} Paragraph;

typedef struct {
    Caption *caption;
    const Chart *chart;
    Theme theme; /* with the caption's own size of text */
    double width_mm, gap_mm;
    bool narrow;
} Composer;

static void paragraph_clear(void *paragraph)
{
    block_unref(((Paragraph *)paragraph)->block);
}

static Block *set(const Composer *composer, const char *markup, double width_mm)
{
    return block_new(composer->theme.typesetter, markup,
                     (TextStyle){.size_pt = composer->theme.text_pt, .wrap_mm = width_mm});
}

/* Takes `block`. */
static void put(const Composer *composer, Block *block, Point origin, size_t worked)
{
    const Paragraph paragraph = {block, origin, worked};
    g_array_append_val(composer->caption->paragraphs, paragraph);
    const double bottom = MAX(block->metrics.height_mm, block->metrics.ink.bottom);
    composer->caption->foot_mm = MAX(composer->caption->foot_mm, origin.y + bottom);
}

static double next_top_mm(const Composer *composer)
{
    return composer->caption->foot_mm +
           (composer->caption->paragraphs->len ? composer->gap_mm : 2 * RULE_GAP_MM);
}

static void add_paragraph(const Composer *composer, const char *markup)
{
    put(composer, set(composer, markup, composer->width_mm), (Point){0, next_top_mm(composer)},
        NO_CASE);
}

/* Sets formulas after a heading, side by side while they fit, with their baselines in line. */
static void add_formulas(const Composer *composer, const char *key, const GPtrArray *exprs)
{
    g_autofree char *heading = sentences_heading(key);
    const double space_mm = 2.2 * composer->theme.text_pt * MM_PER_PT;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    Block *head = set(composer, heading, 0);
    const double indent_mm = composer->narrow ? 0 : head->metrics.width_mm + space_mm / 3;
    if (composer->narrow && !composer->chart->request.look->converts &&
        exprs == composer->chart->request.model->equations)
        block_unref(head);
    else
        g_ptr_array_add(blocks, head);
    for (size_t i = 0; i < exprs->len; i++)
        g_ptr_array_add(blocks, formula_block(&composer->theme, exprs->pdata[i],
                                              composer->chart->request.model,
                                              composer->width_mm - indent_mm));
    for (size_t first = 0, end = 0; first < blocks->len; first = end) {
        const double top_mm = next_top_mm(composer), start_mm = first ? indent_mm : 0;
        double x = start_mm, baseline_mm = 0;
        for (; end < blocks->len; end++) {
            const TextMetrics *metrics = &((const Block *)blocks->pdata[end])->metrics;
            if (end > first && x + metrics->width_mm > composer->width_mm + 0.01)
                break;
            x += metrics->width_mm + (blocks->pdata[end] == head ? space_mm / 3 : space_mm);
            baseline_mm = MAX(baseline_mm, metrics->baseline_mm - MIN(metrics->ink.top, 0));
        }
        x = start_mm;
        for (size_t i = first; i < end; i++) {
            Block *block = blocks->pdata[i];
            put(composer, block, (Point){x, top_mm + baseline_mm - block->metrics.baseline_mm},
                NO_CASE);
            x += block->metrics.width_mm + (block == head ? space_mm / 3 : space_mm);
        }
    }
}

static void add_headed(const Composer *composer, const char *key, const char *markup)
{
    g_autofree char *heading = sentences_heading(key);
    g_autofree char *all = phrase_markup("join.sentences", "first", heading, "next", markup, NULL);
    add_paragraph(composer, all);
}

static void add_level_values(const Composer *composer)
{
    const Model *model = composer->chart->request.model;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < model->n_inputs; i++) {
        char *values = formula_level_values(model, i, composer->theme.decimal);
        if (values)
            phrase_join(text, "join.sentences", values);
    }
    if (text->len > 0)
        add_headed(composer, "heading.levels", text->str);
}

static size_t count_pieces(const Expr *expr)
{
    size_t count = expr_is_call(expr, "max");
    for (size_t i = 0; i < expr->n_args; i++)
        count += count_pieces(expr->args[i]);
    return count;
}

/* Nobody works a fit of many pieces by hand, so its room is better given to the scales. */
static bool is_long_spline(const Model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->equations->len && model->n_rows > 0; i++)
        count += count_pieces(model->equations->pdata[i]);
    return count > MOST_SPLINE_PIECES;
}

static void add_equations(const Composer *composer, double most_mm)
{
    Caption *caption = composer->caption;
    const guint count = caption->paragraphs->len;
    const double before_mm = caption->foot_mm;
    const ChartRequest *request = &composer->chart->request;
    add_formulas(composer,
                 request->look->converts ? "heading.equation_converted" : "heading.equation",
                 request->model->equations);
    add_level_values(composer);
    bool fits = caption->foot_mm - before_mm <= most_mm && !is_long_spline(request->model);
    for (guint i = count; i < caption->paragraphs->len; i++) {
        const Paragraph *paragraph = &g_array_index(caption->paragraphs, Paragraph, i);
        fits = fits && paragraph->origin.x + paragraph->block->metrics.ink.right <=
                           composer->width_mm + 0.2;
    }
    if (fits)
        return;
    g_array_set_size(caption->paragraphs, count);
    caption->foot_mm = before_mm;
    caption->equation_left_out = true;
    g_autofree char *excuse = phrase_markup("equation.too_long", NULL);
    add_headed(composer, "heading.equation", excuse);
}

static void add_lookups(const Composer *composer, double most_mm)
{
    g_autoptr(GPtrArray) lookups = model_lookups(composer->chart->request.model);
    for (size_t i = 0; i < lookups->len; i++) {
        Block *table =
            lookup_block(&composer->theme, composer->chart->request.model, lookups->pdata[i],
                         (Point){composer->width_mm, MAX(most_mm / lookups->len, 8)});
        g_autoptr(GString) text = g_string_new(NULL);
        phrase_join(text, "join.sentences", lookup_sentence(lookups->pdata[i]));
        if (!table)
            phrase_say(text, "lookup.too_large", NULL);
        add_headed(composer, "heading.lookup", text->str);
        if (table)
            put(composer, table, (Point){0, next_top_mm(composer)}, NO_CASE);
    }
}

/* The height of a worked case whose values are as long as any is likely to be. */
static double likely_case_mm(const Composer *composer)
{
    const Model *model = composer->chart->request.model;
    g_autoptr(GString) text = g_string_new("<b>0000000000.</b> 000000:");
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++) {
        const Variable *variable = model_variable(model, i);
        const char *value = variable->n_levels ? "" : "000.0";
        for (size_t level = 0; level < variable->n_levels; level++)
            if (strlen(variable->levels[level].label) > strlen(value))
                value = variable->levels[level].label;
        g_autofree char *escaped = g_markup_escape_text(value, -1);
        phrase_join(text, "join.items", statement_markup(variable, escaped));
        g_string_append(
            text, composer->chart->style->adds_points && !composer->narrow ? " + 000.0 000" : "");
    }
    g_autoptr(Block) block = set(composer, text->str, composer->width_mm - SAMPLE_MM - 1.5);
    return composer->gap_mm + block->metrics.height_mm;
}

static void add_requirements(const Composer *composer)
{
    const Model *model = composer->chart->request.model;
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    for (size_t i = 0; i < model->n_requirements; i++)
        g_ptr_array_add(conditions, model->requirements[i].condition);
    add_formulas(composer, "heading.requirements", conditions);
}

static void add_case(const Composer *composer, size_t index)
{
    const Chart *chart = composer->chart;
    g_autofree char *markup =
        sentences_case(chart, index, !composer->narrow || chart->points_left_out);
    const double indent_mm = SAMPLE_MM + 1.5;
    put(composer, set(composer, markup, composer->width_mm - indent_mm),
        (Point){indent_mm, next_top_mm(composer)}, index);
}

static Block *set_title(const Chart *chart, const char *markup, double width_mm, double shrink)
{
    const Theme *theme = chart->request.theme;
    const double size_pt = width_mm < NARROW_SHEET_MM ? theme->text_pt + 1 : theme->title_pt;
    g_autofree char *bold = markup_bold(g_strdup(markup));
    return block_new(
        theme->typesetter, bold,
        (TextStyle){.size_pt = MAX(shrink * size_pt, LEAST_TEXT_PT), .wrap_mm = width_mm});
}

/* A case's name joins the title only as far as it can without moving the chart. */
static void add_title(Caption *caption, const Chart *chart, double width_mm, bool narrow)
{
    const ChartRequest *request = &chart->request;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *name = model_title(request->model);
    if (name && *name && chart_shows(chart, PART_TITLE))
        phrase_join(text, "join.titles", g_markup_escape_text(name, -1));
    if (request->subtitle)
        phrase_join(text, "join.titles", g_strdup(request->subtitle));
    const size_t number = model_part_number(request->model, request->model->results->variable.name);
    if (number > 0 && chart_shows(chart, PART_TITLE))
        phrase_join(text, "join.titles",
                    phrase_markup("heading.part", "number", number_exact((double)number).text,
                                  "count", number_exact(request->model->whole->parts->len).text,
                                  NULL));
    if (text->len == 0 && !request->titled_by_case)
        return;
    caption->title = set_title(chart, text->len ? text->str : "0", width_mm, 1);
    const double height_mm = caption->title->metrics.height_mm;
    caption->head_mm = height_mm + (narrow ? 0.6 : 1.4);
    if (!request->titled_by_case || request->cases->len != 1)
        return;
    g_autoptr(GString) marked = g_string_new(NULL);
    phrase_join(marked, "join.titles",
                g_markup_escape_text(((const Case *)request->cases->pdata[0])->name, -1));
    if (text->len > 0)
        phrase_join(marked, "join.marked_title", g_strdup(text->str));
    for (int tenths = 10; tenths >= 3; tenths--) {
        g_autoptr(Block) title = set_title(chart, marked->str, width_mm, tenths / 10.0);
        if (title->metrics.height_mm <= caption->head_mm - 0.5) {
            block_unref(caption->title);
            caption->title = g_steal_pointer(&title);
            return;
        }
    }
    if (text->len == 0)
        g_clear_pointer(&caption->title, block_unref);
}

/* Images stand to the right of the text if they leave it room, and the title block under all. */
static void add_furniture(Composer *composer, Block *images, Box sheet)
{
    Caption *caption = composer->caption;
    const double text_mm = caption->foot_mm;
    if (images) {
        const bool beside = images->metrics.width_mm <= IMAGES_SHARE * box_width(sheet);
        put(composer, images,
            (Point){box_width(sheet) - images->metrics.width_mm,
                    BLOCK_GAP_MM + (beside ? RULE_GAP_MM : text_mm)},
            NO_CASE);
        if (beside)
            caption->spare_mm = MAX(text_mm + caption->spare_mm - caption->foot_mm, 0);
    }
    caption->spare_mm += composer->chart->request.spare_mm;
    if (chart_shows(composer->chart, PART_TITLE_BLOCK))
        caption->project =
            project_block(&composer->theme, composer->chart->request.look, box_width(sheet));
    if (caption->project)
        caption->foot_mm += BLOCK_GAP_MM + caption->project->metrics.height_mm;
}

Caption *caption_new(const Chart *chart, Box sheet)
{
    const Model *model = chart->request.model;
    Caption *caption = g_new0(Caption, 1);
    caption->paragraphs = ARRAY_OWNING(Paragraph, paragraph_clear);
    const bool narrow = box_width(sheet) < NARROW_SHEET_MM;
    Composer composer = {caption,
                         chart,
                         *chart->request.theme,
                         MIN(box_width(sheet), LONGEST_LINE_MM),
                         narrow ? 0.4 : 0.7,
                         narrow};
    composer.theme.text_pt = MAX(chart->request.theme->label_pt - (narrow ? 1 : 0), LEAST_TEXT_PT);
    add_title(caption, chart, box_width(sheet), narrow);
    const GPtrArray *pictures = chart->request.images;
    Block *images = pictures && pictures->len && chart_shows(chart, PART_IMAGES)
                        ? images_block(pictures, box_width(sheet))
                        : NULL;
    if (images && images->metrics.width_mm <= IMAGES_SHARE * box_width(sheet))
        composer.width_mm =
            MIN(composer.width_mm, box_width(sheet) - images->metrics.width_mm - 3 * BLOCK_GAP_MM);
    g_autofree char *key = sentences_key(chart), *accuracy = sentences_accuracy(chart);
    if (chart_shows(chart, PART_KEY))
        add_paragraph(&composer, key);
    if (model->equations->len > 0 && chart_shows(chart, PART_EQUATION))
        add_equations(&composer, EQUATION_SHARE * box_height(sheet));
    if (chart_shows(chart, PART_EQUATION))
        add_lookups(&composer, LOOKUP_SHARE * box_height(sheet));
    if (model->n_requirements > 0)
        add_requirements(&composer);
    if (accuracy)
        add_paragraph(&composer, accuracy);
    for (size_t i = 0; i < chart->request.cases->len && chart_shows(chart, PART_EXAMPLES); i++)
        add_case(&composer, i);
    for (size_t i = 0; i < chart->request.notes->len; i++) {
        const SpecText *note = chart->request.notes->pdata[i];
        g_autofree char *markup = markup_note(note);
        /* Its weight sets a caution apart from the note before it, with no gap. */
        if (note->is_caution && i > 0 && chart_shows(chart, PART_NOTES))
            caption->foot_mm -= composer.gap_mm;
        if (spec_shows_note(chart->request.look, note))
            add_paragraph(&composer, markup);
    }
    if (chart->request.cases->len == 0 && chart_shows(chart, PART_EXAMPLES))
        caption->spare_mm = likely_case_mm(&composer);
    add_furniture(&composer, images, sheet);
    return caption;
}

void caption_free(Caption *caption)
{
    g_clear_pointer(&caption->title, block_unref);
    block_unref(caption->project);
    g_array_unref(caption->paragraphs);
    g_free(caption);
}

void caption_paint(const Caption *caption, const Chart *chart, Box sheet, double foot_top_mm)
{
    const Theme *theme = chart->request.theme;
    if (caption->title) {
        chart_begin_group(chart, GROUP_PART, "title");
        page_block(chart->page, caption->title,
                   (Point){sheet.left, sheet.top - caption->title->metrics.ink.top}, theme->ink);
    }
    if (caption->project) {
        chart_begin_group(chart, GROUP_PART, "title-block");
        const double bottom_mm = MAX(sheet.bottom, foot_top_mm + caption->foot_mm);
        page_block(chart->page, caption->project,
                   (Point){sheet.left, bottom_mm - caption->project->metrics.height_mm},
                   theme->ink);
    }
    if (caption->paragraphs->len == 0)
        return;
    chart_begin_group(chart, GROUP_PART, "caption");
    page_line(chart->page, (Point){sheet.left, foot_top_mm + RULE_GAP_MM},
              (Point){sheet.right, foot_top_mm + RULE_GAP_MM},
              (Pen){0.15, theme->muted, DASH_SOLID});
    for (size_t i = 0; i < caption->paragraphs->len; i++) {
        const Paragraph *paragraph = &g_array_index(caption->paragraphs, Paragraph, i);
        const Point origin = point_moved((Point){sheet.left, foot_top_mm}, paragraph->origin, 1);
        chart_begin_group(chart, GROUP_PART, paragraph->worked == NO_CASE ? "caption" : "examples");
        page_block(chart->page, paragraph->block, origin, theme->ink);
        const double y = origin.y + 0.7 * paragraph->block->metrics.baseline_mm;
        if (paragraph->worked != NO_CASE)
            page_line(chart->page, (Point){sheet.left, y}, (Point){sheet.left + SAMPLE_MM, y},
                      chart_case_pen(chart, paragraph->worked));
    }
}
