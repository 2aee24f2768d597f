/* Square matrices of shaded cells: heat maps and confusion matrices. */
#include "plot/axis.h"
#include "plot/category_axis.h"
#include "plot/standard_figures.h"

#define LEAST_NAMES_MM 22.0
#define LEAST_CELL_MM 3.2
#define NUMBERED_CELL_MM 6.4
#define WIDEST_CELL_MM 8.0
#define WIDEST_COUNT_MM 22.0 /* a cell of a confusion matrix */
#define NAMES_SHARE 0.3      /* of the width, at most */
#define KEY_LENGTH_MM 45.0
#define KEY_DEPTH_MM 2.2
enum { KEY_SHADES = 60, MOST_NUMBERED = 22 };

typedef struct {
    char **names;
    size_t count;
    double *values;
    Range range;
    size_t *counts; /* of a confusion matrix, whose `values` are shares of each row; else NULL */
} HeatMap;

static Colour shade_of(const HeatMap *matrix, const Theme *theme, double value)
{
    const Range range = matrix->range;
    const double depth = range.min < 0 ? fabs(value) / fmax(-range.min, range.max)
                                       : (value - range.min) / range_span(range);
    const Colour hue = value < 0 ? theme_series_pen(theme, 1).colour : shade_colour(theme);
    return colour_thinned(hue, isfinite(depth) ? CLAMP(depth, 0, 1) : 0);
}

static Colour legible_on(Colour fill, const Theme *theme)
{
    return 0.3 * fill.red + 0.59 * fill.green + 0.11 * fill.blue < 0.5 ? COLOUR_WHITE : theme->ink;
}

/* A count has its share of the row below it, if `in_full`. */
static Block *cell_label(const HeatMap *matrix, const Theme *theme, size_t index, bool in_full)
{
    const double value = matrix->values[index];
    g_autoptr(GString) text = g_string_new(NULL);
    if (matrix->counts)
        g_string_printf(
            text, "<b>%s</b>",
            number_typeset_fixed((double)matrix->counts[index], 0, theme->decimal).text);
    else
        g_string_assign(text, isfinite(value) ? number_typeset_fixed(value, 2, theme->decimal).text
                                              : "–");
    if (matrix->counts && in_full && isfinite(value))
        g_string_append_printf(text, "\n%.0f%%",
                               value > 0 && value < 1 ? CLAMP(100 * value, 1, 99) : 100 * value);
    const TextStyle style = {.size_pt = in_full ? theme->label_pt : LEAST_TEXT_PT,
                             .align = ALIGN_CENTRE};
    return block_new(theme->typesetter, text->str, style);
}

/* A label for each cell, or none if any would not fit. */
static GPtrArray *cell_labels(const HeatMap *matrix, const Theme *theme, double cell_mm,
                              bool in_full)
{
    GPtrArray *labels = g_ptr_array_new_with_free_func((GDestroyNotify)block_unref);
    for (size_t i = 0; i < matrix->count * matrix->count; i++) {
        Block *label = cell_label(matrix, theme, i, in_full);
        g_ptr_array_add(labels, label);
        const Box ink = label->metrics.ink;
        if (fmax(box_width(ink), box_height(ink)) + (in_full ? 1.2 : 0.5) > cell_mm) {
            g_ptr_array_set_size(labels, 0);
            break;
        }
    }
    if (labels->len > 0 || !in_full)
        return labels;
    g_ptr_array_unref(labels);
    return cell_labels(matrix, theme, cell_mm, false);
}

static void paint_cells(const HeatMap *matrix, const Theme *theme, Page *page, Box box)
{
    if (matrix->count == 0)
        return;
    const double cell_mm = box_width(box) / (double)matrix->count;
    g_autoptr(GPtrArray) labels = cell_labels(matrix, theme, cell_mm, true);
    for (size_t i = 0; i < matrix->count * matrix->count; i++) {
        const size_t row = i / matrix->count, column = i % matrix->count;
        const Point centre = {box.left + ((double)column + 0.5) * cell_mm,
                              box.top + ((double)row + 0.5) * cell_mm};
        const Colour fill = shade_of(matrix, theme, matrix->values[i]);
        page_box(page, box_grown(box_around(centre, centre), cell_mm / 2 - 0.08), fill);
        if (labels->len > 0) {
            const Block *label = labels->pdata[i];
            page_block(page, label, point_minus(centre, box_centre(label->metrics.ink)),
                       legible_on(fill, theme));
        } else if (matrix->values[i] < 0) {
            /* The sign survives a monochrome print. */
            page_line(page, (Point){centre.x - cell_mm / 5, centre.y},
                      (Point){centre.x + cell_mm / 5, centre.y},
                      (Pen){0.2, legible_on(fill, theme), DASH_SOLID});
        }
    }
    paint_outline(page, box, frame_pen(theme));
}

/* Adds the scale of shades at the foot of the page. */
static void paint_key(const HeatMap *matrix, const Theme *theme, Page *page, Box cells)
{
    const double left = fmin(cells.left, page->width_mm - KEY_LENGTH_MM - 2 * FIGURE_GAP_MM);
    const double top = page->height_mm + FIGURE_GAP_MM;
    const Box box = {left, top, left + KEY_LENGTH_MM, top + KEY_DEPTH_MM};
    for (int i = 0; i < KEY_SHADES; i++)
        page_box(page, (Box){left + KEY_LENGTH_MM * i / KEY_SHADES, top, box.right, box.bottom},
                 shade_of(matrix, theme, range_at(matrix->range, (i + 0.5) / KEY_SHADES)));
    paint_outline(page, box, frame_pen(theme));
    g_auto(PlotAxis) axis = axis_graduate(theme, EDGE_BOTTOM, matrix->range, false, KEY_LENGTH_MM);
    page->height_mm = box.bottom + axis.depth_mm;
    axis_draw(&axis, theme, page, box, (Box){0, 0, page->width_mm, page->height_mm});
}

/* Level where they fit under their columns, else turned. */
static NameList column_names(const HeatMap *matrix, const Theme *theme, double cell_mm,
                             double wrap_mm)
{
    NameList level = name_list_new(theme, matrix->names, cell_mm - 1, ALIGN_CENTRE, false);
    if (!level.word_broken && level.height_mm < 3 * theme->label_pt * MM_PER_PT)
        return level;
    name_list_clear(&level);
    return name_list_new(theme, matrix->names, wrap_mm, ALIGN_RIGHT, true);
}

static void matrix_draw(const void *data, const Theme *theme, Page *page)
{
    const HeatMap *matrix = data;
    const double width_mm = page->width_mm;
    const double count = (double)MAX(matrix->count, 1), wrap_mm = NAMES_SHARE * width_mm;
    g_autoptr(Block) actual = NULL, predicted = NULL;
    if (matrix->counts) {
        actual =
            block_new(theme->typesetter, "Actual", (TextStyle){theme->text_pt, .upward = true});
        predicted =
            block_new(theme->typesetter, "Predicted", (TextStyle){.size_pt = theme->text_pt});
    }
    g_auto(NameList) rows = name_list_new(theme, matrix->names, wrap_mm, ALIGN_RIGHT, false);
    const double left = block_run(actual) + rows.width_mm + FIGURE_GAP_MM;
    const double cell_mm = fmax(fmin((width_mm - left - FIGURE_GAP_MM) / count,
                                     matrix->counts ? WIDEST_COUNT_MM : WIDEST_CELL_MM),
                                rows.height_mm);
    const double top = page->height_mm + FIGURE_GAP_MM / 2;
    const Box box = {left, top, left + count * cell_mm, top + count * cell_mm};
    g_auto(NameList) columns = column_names(matrix, theme, cell_mm, wrap_mm);

    const double foot = box.bottom + FIGURE_GAP_MM + columns.height_mm;
    page->width_mm = fmax(width_mm, box.right);
    page->height_mm = foot + block_rise(predicted);
    paint_cells(matrix, theme, page, box);
    name_list_paint(&rows, theme, page, (Point){left - FIGURE_GAP_MM, top + cell_mm / 2},
                    (Point){0, cell_mm}, (Point){1, 0.5});
    name_list_paint(&columns, theme, page,
                    (Point){left + cell_mm / 2, box.bottom + 0.7 * FIGURE_GAP_MM},
                    (Point){cell_mm, 0}, (Point){0.5, 0});
    paint_block(page, actual, (Point){0, box_centre(box).y}, (Point){0, 0.5}, theme->ink);
    paint_block(page, predicted, (Point){box_centre(box).x, foot}, (Point){0.5, 0}, theme->ink);
    if (!matrix->counts)
        paint_key(matrix, theme, page, box);
}

/* It asks for room to number its cells, unless they are too many for a page. */
static Figure *matrix_figure(const char *title, const char *const *names, HeatMap contents)
{
    const double cell_mm = contents.count <= MOST_NUMBERED ? NUMBERED_CELL_MM : LEAST_CELL_MM;
    HeatMap *matrix = COPY_OF(contents);
    Figure *figure =
        figure_new(title, matrix_draw, matrix, g_free,
                   fmax(LEAST_NAMES_MM + cell_mm * (double)matrix->count, KEY_LENGTH_MM + 6));
    matrix->names = figure_keep_names(figure, names, matrix->count);
    figure_keep(figure, matrix->values);
    figure_keep(figure, matrix->counts);
    return figure;
}

Figure *figure_heat_map(const char *title, const char *const *names, const double *values,
                        size_t count, Range range)
{
    return matrix_figure(title, names,
                         (HeatMap){.count = count,
                                   .values = g_memdup2(values, count * count * sizeof *values),
                                   .range = range.min < range.max ? range : (Range){0, 1}});
}

Figure *figure_confusion(const char *title, const char *const *classes, const size_t *counts,
                         size_t n_classes)
{
    double *shares = g_new(double, n_classes *n_classes);
    for (size_t row = 0; row < n_classes * n_classes; row += n_classes) {
        double total = 0;
        for (size_t i = row; i < row + n_classes; i++)
            total += (double)counts[i];
        for (size_t i = row; i < row + n_classes; i++)
            shares[i] = total > 0 ? (double)counts[i] / total : NAN;
    }
    size_t *copy = g_memdup2(counts, n_classes * n_classes * sizeof *counts);
    return matrix_figure(title, classes, (HeatMap){NULL, n_classes, shares, {0, 1}, copy});
}
