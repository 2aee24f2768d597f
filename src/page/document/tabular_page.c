#include "page/document/tabular_page.h"

#include "base/translated_phrases.h"
#include "page/document/tabular_private.h"

#include <string.h>

/* Lengths in ems of the type. */
#define COLUMN_GAP 1.3
#define EDGE 0.3
#define ROW_GAP 0.14
#define RULE_GAP 0.3
#define WIDEST_TEXT 26.0
#define LEAST_HEADER 7.0
#define LEAST_TITLE 13.0
#define LEAST_NOTE 34.0

#define HEAVY_RULE_MM 0.28
#define LIGHT_RULE_MM 0.14

typedef struct {
    Block *block;
    double whole_mm; /* of a number: the width before its decimal mark; else NaN */
} SetCell;

typedef struct {
    SetCell *cells; /* the header first */
    size_t n_cells;
    bool numeric;
    double whole_mm, fraction_mm, width_mm;
} SetColumn;

struct TablePanel {
    const Theme *theme;
    GPtrArray *columns; /* SetColumn */
    size_t n_rows;
    double width_mm;
    double *heights_mm; /* of the headers, then of each row */
    double title_mm;    /* the least room above it, so that it lines up with others */
    bool continues;     /* it is not the tabular's first */
    Block *title, *later_title, *notes;
};

static double em_of(const Theme *theme)
{
    return theme->text_pt * MM_PER_PT;
}

static void column_clear(void *data)
{
    const SetColumn *column = data;
    for (size_t i = 0; i < column->n_cells; i++)
        block_unref(column->cells[i].block);
    g_free(column->cells);
}

static void column_unref(void *column)
{
    g_rc_box_release_full(column, column_clear);
}

static SetCell set_cell(const TabularCell *cell, const Theme *theme, double wrap_mm)
{
    TextStyle style = {.size_pt = theme->text_pt};
    if (cell->kind == CELL_TEXT) {
        style.wrap_mm = wrap_mm;
        return (SetCell){block_new(theme->typesetter, cell->markup, style), NAN};
    }
    g_autofree char *markup = g_markup_escape_text(cell_typeset(cell, theme->decimal).text, -1);
    Block *block = block_new(theme->typesetter, markup, style);
    char *power = strstr(markup, "×");
    if (power)
        *power = '\0';
    markup[strcspn(markup, ".,")] = '\0';
    return (SetCell){block, theme->typesetter->measure(theme->typesetter, markup, style).width_mm};
}

/* Wraps only where the header is much wider than its column, and then between words. A closing
 * bracket, such as a unit, then has the second line to itself. */
static Block *set_header(const TabularCell *cell, const SetColumn *column, const Theme *theme,
                         double widest_mm)
{
    TextStyle style = {.size_pt = theme->text_pt,
                       .wrap_mm = fmax(column->width_mm, LEAST_HEADER * em_of(theme)),
                       .align = column->numeric ? ALIGN_CENTRE : ALIGN_LEFT};
    Typesetter *typesetter = theme->typesetter;
    g_autofree char *markup = g_strdup(cell->markup);
    char *unit =
        g_str_has_suffix(markup, ")") && !strchr(markup, '\n') ? g_strrstr(markup, " (") : NULL;
    if (unit && typesetter->measure(typesetter, markup, style).n_lines > 1)
        *unit = '\n';
    for (; style.wrap_mm < widest_mm; style.wrap_mm *= 1.25) {
        const TextMetrics metrics = typesetter->measure(typesetter, markup, style);
        if (!metrics.word_broken && metrics.n_lines <= 2)
            break;
    }
    style.wrap_mm = fmin(style.wrap_mm, widest_mm);
    return block_new(typesetter, markup, style);
}

static SetColumn *set_column(const Tabular *tabular, size_t index, const Theme *theme,
                             double widest_mm)
{
    SetColumn *column = g_rc_box_new0(SetColumn);
    column->n_cells = tabular_n_rows(tabular);
    column->cells = g_new(SetCell, column->n_cells);
    column->numeric = tabular_is_numeric(tabular, index);
    for (size_t row = 1; row < column->n_cells; row++) {
        const SetCell cell = set_cell(tabular_cell(tabular, row, index), theme, widest_mm);
        const double width_mm = cell.block->metrics.width_mm;
        column->cells[row] = cell;
        column->whole_mm = fmax(column->whole_mm, cell.whole_mm);
        column->fraction_mm = fmax(column->fraction_mm, width_mm - cell.whole_mm);
        column->width_mm = fmax(column->width_mm, width_mm);
    }
    column->width_mm = fmax(column->width_mm, column->whole_mm + column->fraction_mm);
    Block *header = set_header(tabular_cell(tabular, 0, index), column, theme, widest_mm);
    column->cells[0] = (SetCell){header, NAN};
    column->width_mm = fmax(column->width_mm, header->metrics.width_mm);
    return column;
}

static void panel_free(void *data)
{
    TablePanel *panel = data;
    g_ptr_array_unref(panel->columns);
    g_free(panel->heights_mm);
    g_clear_pointer(&panel->title, block_unref);
    g_clear_pointer(&panel->later_title, block_unref);
    g_clear_pointer(&panel->notes, block_unref);
    g_free(panel);
}

static double columns_width(const TablePanel *panel)
{
    double width_mm = (2 * EDGE - COLUMN_GAP) * em_of(panel->theme);
    for (size_t i = 0; i < panel->columns->len; i++)
        width_mm +=
            ((SetColumn *)panel->columns->pdata[i])->width_mm + COLUMN_GAP * em_of(panel->theme);
    return width_mm;
}

/* Widens the panel, up to `least_mm`, rather than wrap the text into a sliver. */
static Block *set_around(TablePanel *panel, const char *markup, double size_pt, double least_mm)
{
    const TextStyle style = {.size_pt = size_pt, .wrap_mm = fmax(panel->width_mm, least_mm)};
    Block *block = block_new(panel->theme->typesetter, markup, style);
    panel->width_mm = fmax(panel->width_mm, block->metrics.width_mm);
    return block;
}

static void set_notes(TablePanel *panel, const Tabular *tabular, double width_mm)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    for (size_t i = 0; i < tabular->notes->len; i++)
        g_string_append_printf(notes, "%s%s", i ? "\n" : "", (char *)tabular->notes->pdata[i]);
    g_autofree char *markup = g_markup_escape_text(notes->str, -1);
    panel->notes = set_around(panel, markup, panel->theme->label_pt,
                              fmin(width_mm, LEAST_NOTE * em_of(panel->theme)));
}

static void panel_finish(TablePanel *panel, const Tabular *tabular, bool last, double width_mm)
{
    const Theme *theme = panel->theme;
    panel->width_mm = columns_width(panel);
    panel->heights_mm = g_new0(double, panel->n_rows + 1);
    for (size_t i = 0; i < panel->columns->len; i++) {
        const SetColumn *column = panel->columns->pdata[i];
        for (size_t row = 0; row <= panel->n_rows; row++)
            panel->heights_mm[row] =
                fmax(panel->heights_mm[row],
                     column->cells[row].block->metrics.height_mm + ROW_GAP * em_of(theme));
    }
    if (last && tabular->notes->len > 0)
        set_notes(panel, tabular, width_mm);
    if (!tabular->title)
        return;
    g_autofree char *title = g_strconcat("<b>", tabular->title, "</b>", NULL);
    g_autofree char *later_title = phrase_text("tables.continued", "title", title, NULL);
    panel->title =
        set_around(panel, title, theme->text_pt, fmin(width_mm, LEAST_TITLE * em_of(theme)));
    panel->later_title = set_around(panel, later_title, theme->text_pt, 0);
}

GPtrArray *tabular_panels(const Tabular *tabular, const Theme *theme, double width_mm)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func(panel_free);
    const double em = em_of(theme);
    const double widest_mm = fmin(WIDEST_TEXT * em, (width_mm - (COLUMN_GAP + 2 * EDGE) * em) / 2);
    TablePanel *panel = NULL;
    for (size_t i = 0; i < tabular->n_columns; i++) {
        SetColumn *column = set_column(tabular, i, theme, widest_mm);
        if (!panel || (panel->columns->len > 1 &&
                       columns_width(panel) + COLUMN_GAP * em + column->width_mm > width_mm)) {
            GPtrArray *columns = g_ptr_array_new_with_free_func(column_unref);
            if (panel)
                g_ptr_array_add(columns, g_rc_box_acquire(panel->columns->pdata[0]));
            panel = g_new(TablePanel, 1);
            *panel = (TablePanel){.theme = theme,
                                  .columns = columns,
                                  .n_rows = column->n_cells - 1,
                                  .continues = i > 0};
            g_ptr_array_add(panels, panel);
        }
        g_ptr_array_add(panel->columns, column);
    }
    for (size_t i = 0; i < panels->len; i++)
        panel_finish(panels->pdata[i], tabular, i + 1 == panels->len, width_mm);
    return panels;
}

size_t panel_n_rows(const TablePanel *panel)
{
    return panel->n_rows;
}

double panel_width(const TablePanel *panel)
{
    return panel->width_mm;
}

static const Block *title_at(const TablePanel *panel, size_t first)
{
    return first > 0 || panel->continues ? panel->later_title : panel->title;
}

static double title_height(const TablePanel *panel, size_t first)
{
    const Block *title = title_at(panel, first);
    return fmax(title ? title->metrics.height_mm + RULE_GAP * em_of(panel->theme) : 0,
                panel->title_mm);
}

void panels_line_up(const GPtrArray *panels)
{
    double title_mm = 0, header_mm = 0;
    for (size_t i = 0; i < panels->len; i++) {
        const TablePanel *panel = panels->pdata[i];
        title_mm = fmax(title_mm, title_height(panel, 0));
        header_mm = fmax(header_mm, panel->heights_mm[0]);
    }
    for (size_t i = 0; i < panels->len; i++) {
        TablePanel *panel = panels->pdata[i];
        panel->title_mm = title_mm;
        panel->heights_mm[0] = header_mm;
    }
}

double panel_height(const TablePanel *panel, size_t first, size_t count)
{
    double height_mm =
        title_height(panel, first) + panel->heights_mm[0] + 5 * RULE_GAP * em_of(panel->theme);
    for (size_t row = first; row < first + count; row++)
        height_mm += panel->heights_mm[row + 1];
    if (panel->notes && first + count == panel->n_rows)
        height_mm += panel->notes->metrics.height_mm;
    return height_mm;
}

/* How far into its column a cell starts. */
static double indent_of(const SetColumn *column, const SetCell *cell)
{
    if (!column->numeric)
        return 0;
    if (isnan(cell->whole_mm))
        return (column->width_mm - cell->block->metrics.width_mm) / 2;
    return (column->width_mm + column->whole_mm - column->fraction_mm) / 2 - cell->whole_mm;
}

static void draw_row(const TablePanel *panel, size_t row, Page *page, double *y)
{
    const double em = em_of(panel->theme);
    const double spare_mm = (panel->width_mm - columns_width(panel)) / panel->columns->len;
    double x = EDGE * em;
    for (size_t i = 0; i < panel->columns->len; i++) {
        const SetColumn *column = panel->columns->pdata[i];
        const SetCell *cell = &column->cells[row];
        /* Headers stand on their rule; other cells hang from the top of the row. */
        const double drop_mm =
            row ? 0 : panel->heights_mm[0] - ROW_GAP * em - cell->block->metrics.height_mm;
        const Point at = {x + indent_of(column, cell) + (column->numeric ? spare_mm / 2 : 0),
                          *y + drop_mm + ROW_GAP * em / 2};
        if (*cell->block->plain)
            page_block(page, cell->block, at, panel->theme->ink);
        x += column->width_mm + spare_mm + COLUMN_GAP * em;
    }
    *y += panel->heights_mm[row];
}

/* Leaves a gap above the rule and below it. */
static void draw_rule(const TablePanel *panel, double width_mm, Page *page, double *y)
{
    const double gap_mm = RULE_GAP * em_of(panel->theme);
    page_line(page, (Point){0, *y + gap_mm}, (Point){panel->width_mm, *y + gap_mm},
              (Pen){width_mm, panel->theme->ink, DASH_SOLID});
    *y += 2 * gap_mm;
}

Page *panel_draw(const TablePanel *panel, size_t first, size_t count)
{
    Page *page = page_new(panel->width_mm, panel_height(panel, first, count));
    double y = title_height(panel, first) - RULE_GAP * em_of(panel->theme);
    const Block *title = title_at(panel, first);
    if (title)
        page_block(page, title, (Point){0, y - title->metrics.height_mm}, panel->theme->ink);
    draw_rule(panel, HEAVY_RULE_MM, page, &y);
    draw_row(panel, 0, page, &y);
    draw_rule(panel, LIGHT_RULE_MM, page, &y);
    for (size_t row = first; row < first + count; row++)
        draw_row(panel, row + 1, page, &y);
    draw_rule(panel, HEAVY_RULE_MM, page, &y);
    if (panel->notes && first + count == panel->n_rows)
        page_block(page, panel->notes, (Point){0, y}, panel->theme->ink);
    return page;
}
