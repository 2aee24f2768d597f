#include "plot/category_axis.h"

NameList name_list_new(const Theme *theme, char *const *names, double wrap_mm, Align align,
                       bool upward)
{
    NameList list = {.blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_unref)};
    for (; *names; names++) {
        g_autofree char *markup = g_markup_escape_text(*names, -1);
        Block *block = block_new(theme->typesetter, markup,
                                 (TextStyle){theme->label_pt, wrap_mm, align, upward});
        g_ptr_array_add(list.blocks, block);
        list.width_mm = fmax(list.width_mm, block->metrics.width_mm);
        list.height_mm = fmax(list.height_mm, block->metrics.height_mm);
        list.word_broken |= block->metrics.word_broken;
    }
    return list;
}

void name_list_clear(NameList *list)
{
    g_clear_pointer(&list->blocks, g_ptr_array_unref);
}

void name_list_paint(const NameList *list, const Theme *theme, Page *page, Point first, Point step,
                     Point anchor)
{
    for (size_t i = 0; i < list->blocks->len; i++)
        paint_block(page, list->blocks->pdata[i], point_moved(first, step, (double)i), anchor,
                    theme->ink);
}
