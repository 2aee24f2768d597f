/* The live chart: one HTML file with the sheets as SVG, the Models as data and as a Script, and the
 * files of web/ that work them. web/types.d.ts describes the data. */
#pragma once

#include "web/web_page_private.h"

/* Appends the whole file. `pages` are those of the charts, then any others. */
bool web_page_write(GString *html, const WebSource *source, const GPtrArray *pages,
                    const char *title, GError **error);
