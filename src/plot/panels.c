/* Several figures as one, in rows. */
#include "plot/standard_figures.h"

#define GAP_MM 5.0
#define LEAST_PANEL_MM 52.0

static void panels_draw(const void *data, const Theme *theme, Page *page)
{
    const GPtrArray *figures = data;
    const size_t count = figures->len;
    const double width_mm = page->width_mm;
    const size_t most_across = MAX((size_t)((width_mm + GAP_MM) / (LEAST_PANEL_MM + GAP_MM)), 1);
    const size_t n_rows = (count + most_across - 1) / most_across;
    const size_t across = (count + n_rows - 1) / n_rows;
    const double pitch_mm = (width_mm + GAP_MM) / (double)MAX(across, MIN(most_across, 2));
    double top = page->height_mm;
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Page) panel = figure_draw(figures->pdata[i], theme, pitch_mm - GAP_MM);
        top = i > 0 && i % across == 0 ? page->height_mm + GAP_MM : top;
        page_paste(page, panel, (Point){(double)(i % across) * pitch_mm, top});
        page->height_mm = MAX(page->height_mm, top + panel->height_mm);
    }
}

Figure *figure_panels(const char *title, GPtrArray *figures)
{
    g_ptr_array_set_free_func(figures, (GDestroyNotify)figure_free);
    return figure_new(title, panels_draw, figures, (GDestroyNotify)g_ptr_array_unref,
                      LEAST_PANEL_MM);
}
