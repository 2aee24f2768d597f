#include "layout/common/title_bands.h"

#include "chart/labels/scale_titles.h"
#include "chart/labels/side_headings.h"
#include "numeric/sort.h"

#define AIR_MM 2.2
/* End labels overhang their scales. */
#define OVERHANG_MM 1.6
/* From a band to the scales, past the end labels that overhang them. */
#define BAND_GAP_MM 2.0

/* What an arrangement costs, in mm of height, for each mm that a title lies off its scale. */
#define ASTRAY_COST 1.5
/* Until they are arranged, titles side by side are taken to fill up to this many widths. */
#define MOST_FILL 1.2

static const double wraps_em[] = {22, 14, 10.5, 8.5, 7, 5.5, 4};

static double wrap_mm(const Chart *chart, size_t index)
{
    return wraps_em[index] * chart->request.theme->text_pt * MM_PER_PT;
}

/* Wrapped as tightly as asked, unless that would break a word and a wider wrap would not. */
static Block *wrapped(const Chart *chart, const Variable *variable, size_t wrap)
{
    Block *block = title_block(chart, variable, wrap_mm(chart, wrap), ALIGN_CENTRE);
    if (wrap == 0 || !block->metrics.word_broken)
        return block;
    block_unref(block);
    return wrapped(chart, variable, wrap - 1);
}

double upright_title_width_mm(const Chart *chart, const Variable *variable, size_t count)
{
    size_t wrap = 1;
    while (wrap + 2 < G_N_ELEMENTS(wraps_em) &&
           wrap_mm(chart, wrap) * (double)count > MOST_FILL * box_width(chart->frame))
        wrap++;
    g_autoptr(Block) block = wrapped(chart, variable, wrap);
    return block->metrics.width_mm + AIR_MM;
}

/* Of two variables on one line, each has its title over its own side. */
static double centre_of(const Chart *chart, const UprightTitle *header)
{
    const int side = chart_side_of(chart, header->variable);
    return header->x + side * (header->block->metrics.width_mm + AIR_MM) / 2 +
           (header->below ? header->foot_offset_mm : 0);
}

/* Spreads the headers of one band. Gives how far, in all, they fall short of covering their scales.
 */
static double spread_band(const Chart *chart, UprightTitle **by_x, size_t count, bool below,
                          double *height_mm)
{
    g_autofree double *centres = g_new(double, count), *sizes = g_new(double, count);
    size_t members = 0;
    *height_mm = 0;
    for (size_t i = 0; i < count; i++)
        if (by_x[i]->below == below) {
            centres[members] = centre_of(chart, by_x[i]);
            sizes[members++] = by_x[i]->block->metrics.width_mm + AIR_MM;
            *height_mm = MAX(*height_mm, by_x[i]->block->metrics.height_mm);
        }
    if (!spread_apart(centres, sizes, members, chart->frame.left - AIR_MM / 2 + 0.2,
                      chart->frame.right + AIR_MM / 2 - 0.2))
        return INFINITY;
    double astray_mm = 0;
    for (size_t i = 0, member = 0; i < count; i++)
        if (by_x[i]->below == below) {
            const TextMetrics *metrics = &by_x[i]->block->metrics;
            const double centre = centres[member++];
            by_x[i]->origin = (Point){centre - metrics->width_mm / 2,
                                      below ? 0 : *height_mm - metrics->height_mm};
            astray_mm += MAX(fabs(centre - centre_of(chart, by_x[i])) - metrics->width_mm / 4, 0);
        }
    *height_mm += members ? BAND_GAP_MM : 0;
    return astray_mm;
}

/* Gives the cost of an arrangement in mm: the height that it takes, and more for titles astray. */
static double arrange(const Chart *chart, UprightTitle **by_x, size_t count, size_t wrap, bool both,
                      TitleBands *bands)
{
    for (size_t i = 0; i < count; i++) {
        g_clear_pointer(&by_x[i]->block, block_unref);
        by_x[i]->block = wrapped(
            chart, by_x[i]->variable,
            MAX(wrap, chart_shares_last_line(chart) || chart_side_of(chart, by_x[i]->variable)));
        by_x[i]->below = both && i % 2;
    }
    const double astray_mm = spread_band(chart, by_x, count, false, &bands->top_mm) +
                             spread_band(chart, by_x, count, true, &bands->bottom_mm);
    return bands->top_mm + bands->bottom_mm + ASTRAY_COST * astray_mm;
}

static int by_place(const void *a, const void *b)
{
    return sort_order((*(UprightTitle *const *)a)->x, (*(UprightTitle *const *)b)->x);
}

bool title_bands_arrange(const Chart *chart, UprightTitle *headers, size_t count, TitleBands *bands)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(sorted, &headers[i]);
    g_ptr_array_sort(sorted, by_place);
    UprightTitle **by_x = (UprightTitle **)sorted->pdata;
    const size_t wraps = G_N_ELEMENTS(wraps_em);
    double least = INFINITY;
    size_t best = 0;
    for (size_t way = 0; way < 2 * wraps; way++) {
        const double cost = arrange(chart, by_x, count, way % wraps, way >= wraps, bands);
        best = cost < least ? way : best;
        least = MIN(least, cost);
        /* With every title over its scale, a tighter wrap could only be taller. */
        if (cost <= bands->top_mm + bands->bottom_mm)
            break;
    }
    return isfinite(arrange(chart, by_x, count, best % wraps, best >= wraps, bands));
}

void upright_title_attach(UprightTitle *header, Scale *scale, const Chart *chart, TitleBands bands)
{
    const double top =
        header->below ? chart->frame.bottom - bands.bottom_mm + BAND_GAP_MM : chart->frame.top;
    scale->title = g_steal_pointer(&header->block);
    scale->title_origin = (Point){header->origin.x, top + header->origin.y};
}

Range title_bands_leave(const Chart *chart, TitleBands bands, bool pivots)
{
    const double names_mm = pivots ? 1.5 + chart->request.theme->label_pt * MM_PER_PT : OVERHANG_MM;
    return (Range){chart->frame.top + bands.top_mm + OVERHANG_MM - 0.6 +
                       side_headings_room_mm(chart),
                   chart->frame.bottom - bands.bottom_mm - names_mm};
}

void title_bands_reserve(Chart *chart, TitleBands bands)
{
    chart->area.top += bands.top_mm - 1;
    chart->area.bottom -= MAX(bands.bottom_mm - 1, 0);
}
