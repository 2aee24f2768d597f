/* A Figure: a picture that can be drawn at any width, alone or within a Document. */
#pragma once

#include "page/theme.h"

/* Between the parts of a figure. */
#define FIGURE_GAP_MM 1.4

typedef struct Figure Figure;

/* Draws below the title, which is all that the page holds so far, and makes the page as tall as
 * suits it, with no margin. */
typedef void FigureDraw(const void *data, const Theme *theme, Page *page);

/* `title` is plain text, or NULL. `destroy` frees `data` with the figure. `least_width_mm` is the
 * narrowest that it can be with labels of the usual size. */
Figure *figure_new(const char *title, FigureDraw *draw, void *data, GDestroyNotify destroy,
                   double least_width_mm);
void figure_free(Figure *figure);

/* Gives back `memory`, which is now freed with the figure. */
void *figure_keep(Figure *figure, void *memory);

/* A copy that lasts as long, and ends with NULL. */
char **figure_keep_names(Figure *figure, const char *const *names, size_t count);

double figure_least_width(const Figure *figure, const Theme *theme);

/* The page is wider than `width_mm` only if the figure cannot be so narrow. */
Page *figure_draw(const Figure *figure, const Theme *theme, double width_mm);
