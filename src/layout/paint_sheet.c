#include "layout/paint_sheet.h"

#include "chart/output/finish_and_paint.h"
#include "chart/text/caption.h"

/* Printers cannot reach nearer to the edge. */
#define LEAST_MARGIN_MM 5.5

Box sheet_box(Paper paper)
{
    const double margin = CLAMP(MIN(paper.width_mm, paper.height_mm) / 26, LEAST_MARGIN_MM, 15);
    return (Box){margin, margin, paper.width_mm - margin, paper.height_mm - margin};
}

double sheet_slack_mm(Paper paper)
{
    return sheet_box(paper).top - LEAST_MARGIN_MM + 0.01;
}

Chart *sheet_new_worked(Chart *master, GPtrArray *cases, double *lack_mm)
{
    const Paper paper = {master->page->width_mm, master->page->height_mm};
    const Box sheet = sheet_box(paper);
    g_autoptr(Chart) chart = chart_work(master, cases);
    g_autoptr(Caption) caption = caption_new(chart, sheet);
    *lack_mm = chart->frame.bottom + caption->foot_mm - sheet.bottom;
    if (*lack_mm > sheet_slack_mm(paper))
        return NULL;
    chart_paint(chart);
    caption_paint(caption, chart, sheet, chart->frame.bottom);
    chart->equation_left_out = caption->equation_left_out;
    return g_steal_pointer(&chart);
}
