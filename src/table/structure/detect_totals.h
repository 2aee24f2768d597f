/* Whether the numbers of a row are a statistic of other rows: their sum, their mean and so on.
 * An `index` counts the outline's rows. */
#pragma once

#include "table/cells/cell_words.h"
#include "table/structure/table_extent.h"

typedef struct RowGroup RowGroup;

/* Free it with g_free. */
RowGroup *row_group_new(const Outline *outline);

void row_group_empty(RowGroup *group);
void row_group_add(RowGroup *group, size_t index);

/* How many telling digits the row shares with the group's `statistic`, or with any that needs no
 * label: those that a typical row would not share. 0 unless most of its numbers agree. One of
 * `many` groups is tried for its sum and mean alone, since it would else agree by chance. */
double row_group_match(const RowGroup *group, size_t index, Statistic statistic, bool many);

/* Whether the row is too small to be a total or a maximum, or too large to be a minimum. */
bool row_group_belies(const RowGroup *group, size_t index, Statistic statistic);

/* The index of a row of the group that is half of some column's sum, or NO_ROW. */
size_t row_group_find_half(const RowGroup *group);
