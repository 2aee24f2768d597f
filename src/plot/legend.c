#include "plot/legend.h"

#include "plot/category_axis.h"

#define SAMPLE_MM 7.5
#define MARKER_MM 0.65

void legend_draw(const Theme *theme, const LegendEntry *entries, size_t count, Page *page,
                 double left)
{
    g_autofree const char **texts = g_new0(const char *, count + 1);
    double sample_mm = 0;
    for (size_t i = 0; i < count; i++) {
        texts[i] = entries[i].series.name;
        sample_mm = fmax(sample_mm, entries[i].has_line     ? SAMPLE_MM
                                    : entries[i].has_marker ? 3 * MARKER_MM
                                                            : 0);
    }
    const double indent_mm = sample_mm > 0 ? sample_mm + FIGURE_GAP_MM : 0;
    g_auto(NameList) names = name_list_new(theme, (char *const *)texts,
                                           page->width_mm - left - indent_mm, ALIGN_LEFT, false);
    const double column_mm = indent_mm + names.width_mm + 2 * FIGURE_GAP_MM;

    Point at = {left, page->height_mm + FIGURE_GAP_MM / 2};
    for (size_t i = 0; i < count; i++) {
        const Block *name = names.blocks->pdata[i];
        if (at.x > left && at.x + column_mm > page->width_mm + 2 * FIGURE_GAP_MM)
            at = (Point){left, page->height_mm};
        const double y = at.y + name->metrics.height_mm / (double)MAX(name->metrics.n_lines, 1) / 2;
        if (entries[i].has_line)
            page_line(page, (Point){at.x, y}, (Point){at.x + sample_mm, y},
                      series_pen(theme, entries[i].series));
        if (entries[i].has_marker)
            paint_marker(page, theme, entries[i].series, (Point){at.x + sample_mm / 2, y},
                         MARKER_MM);
        page_block(page, name, (Point){at.x + indent_mm, at.y}, theme->ink);
        page->height_mm = fmax(page->height_mm, at.y + name->metrics.height_mm + FIGURE_GAP_MM / 4);
        at.x += column_mm;
    }
}
