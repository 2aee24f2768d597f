/* PNG and SVG files as Pictures. */
#pragma once

#include "page/geometry.h"
#include "page/image.h"

#include <cairo.h>

Picture *image_read(const char *path, double width_mm, GError **error);
void image_free(Picture *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, image_free)

void image_paint(const Picture *image, cairo_t *cr, Point origin, double width_mm);

/* Appends an SVG element that holds the whole file. */
void image_write_svg(const Picture *image, GString *out, double width_mm);
