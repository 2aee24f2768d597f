/* Text in an SVG that can be edited, and the subsets of its fonts that travel with it. */
#pragma once

#include "base/number.h"
#include "render/shaped_text.h"

/* A length or a coordinate, to three places. */
Numeral svg_number(double value);

/* The fonts used so far, with the characters of each. */
typedef struct SvgFonts SvgFonts;

SvgFonts *svg_fonts_new(void);
void svg_fonts_free(SvgFonts *fonts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvgFonts, svg_fonts_free)

/* Appends a <text>, with `attributes` as they are. It inherits the bundled family. */
void svg_text_write(GString *out, SvgFonts *fonts, const Shaped *shaped, Point origin,
                    const char *attributes);

/* Adds characters to the bundled font's upright faces. Each italic face gets those of the other
 * italics. */
void svg_fonts_add(SvgFonts *fonts, const char *text);

/* Appends the CSS that holds them. */
void svg_fonts_write(GString *out, const SvgFonts *fonts);
