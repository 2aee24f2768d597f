/* The names along one edge of a figure: of bars, or of the rows or columns of a matrix. */
#pragma once

#include "plot/plot_parts.h"

typedef struct {
    GPtrArray *blocks;
    double width_mm, height_mm; /* of the widest and of the tallest */
    bool word_broken;
} NameList;

NameList name_list_new(const Theme *theme, char *const *names, double wrap_mm, Align align,
                       bool upward);
void name_list_clear(NameList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameList, name_list_clear)

/* The first is anchored at `first`, as in paint_block, and each of the others a `step` further. */
void name_list_paint(const NameList *list, const Theme *theme, Page *page, Point first, Point step,
                     Point anchor);
