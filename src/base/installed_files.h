/* Finding the files that come with the program. */
#pragma once

#include <glib.h>

/* The path of "fonts", "languages" or "nomograms": beside the installed program, wherever its tree
 * has been moved; else in the sources; else where it was to be installed, which may not exist. */
char *resource_folder(const char *name);

/* The files in it that have this extension, without it, in order. */
GPtrArray *resource_names(const char *folder, const char *extension);
