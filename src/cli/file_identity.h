/* Files as the system knows them, whatever path or link leads to them. */
#pragma once

#include "base/error.h"

/* A file that is read or written, as it was when this was made. It need not exist. */
typedef struct {
    char *path;
    char *identity; /* the same by any path or link; NULL for a pipe or a device */
    char *stamp;    /* changes whenever the file is saved, removed or made */
} File;

File *file_new(const char *path);
File *file_new_standard_input(void);
void file_free(File *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(File, file_free)

/* The one of `files` that is the same as `file`, or NULL. */
const File *file_find(const GPtrArray *files, const File *file);

/* Whether the file has changed since it was last looked at. */
bool file_look_again(File *file);

/* A relative path to `path` from the folder that holds `neighbour`. */
char *file_path_beside(const char *neighbour, const char *path);

/* Fails as file_replace would for want of a folder or of permission. */
bool file_check_writable(const char *path, GError **error);

/* Whole or not at all. A link stays a link, and the file keeps its permissions. */
bool file_replace(const char *path, const void *bytes, size_t size, GError **error);
