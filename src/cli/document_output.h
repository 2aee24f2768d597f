/* A Document, sent wherever the command line asks. */
#pragma once

#include "cli/command.h"
#include "page/document/document.h"

DecimalMark publish_decimal_mark(const Call *call);

/* Writes the document to each -o whose Format is among `formats`, or as text to standard output if
 * there is no -o. JSON is left to the caller. A PDF has upright pages of A4, or of Letter if the
 * chart's page is an American size; an SVG or a PNG is one page of that width. */
bool publish_document(Call *call, const Document *document, unsigned formats, GError **error);

/* Writes each -o that is Markdown, with the document's pictures as PNG files beside it. */
bool publish_illustrated(Call *call, const Document *document, GError **error);

/* The same as publish_document, on the chart's own page where it names one. */
bool publish_like_chart(Call *call, const Document *document, unsigned formats, GError **error);

/* Draws one figure alone, `width_mm` wide with its margins, to each -o that is a PDF, SVG or PNG.
 * Takes it over. */
bool publish_figure(Call *call, Figure *figure, double width_mm, GError **error);
