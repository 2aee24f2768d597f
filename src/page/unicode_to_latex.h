/* The characters that pdfLaTeX cannot take as they are, in commands that need no package. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends one character of `text` with its accents, for text mode, and gives what follows. */
const char *latex_append(GString *out, const char *text);

/* The command for the first character of `text` in mathematics mode, or NULL. */
const char *latex_symbol(const char *text);

/* The first character of some LaTeX that needs a Unicode engine, or 0. */
gunichar latex_find_foreign(const char *latex);
