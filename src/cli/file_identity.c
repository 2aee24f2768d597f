#include "cli/file_identity.h"

#include "cli/interrupt.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { MOST_LINKS = 40, USUAL_MODE = 0666, PERMISSION_BITS = 0777 };

static char *real_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char *real = realpath(folder, NULL);
    return real ? real : g_canonicalize_filename(folder, NULL);
}

/* Absolute and without links, though the file and its folder need not exist. */
static char *real_path(const char *path)
{
    g_autofree char *at = g_strdup(path);
    for (int links = 0;; links++) {
        g_autofree char *folder = real_folder_of(at);
        g_autofree char *name = g_path_get_basename(at);
        g_autofree char *target = links < MOST_LINKS ? g_file_read_link(at, NULL) : NULL;
        if (!target)
            return g_build_filename(folder, name, NULL);
        g_free(at);
        at = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
}

char *file_path_beside(const char *neighbour, const char *path)
{
    g_autofree char *home = real_folder_of(neighbour);
    g_autofree char *folder = real_folder_of(path);
    g_auto(GStrv) from = g_strsplit(home + 1, "/", -1);
    g_auto(GStrv) to = g_strsplit(folder + 1, "/", -1);
    size_t shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0)
        shared++;
    GString *way = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(way, "../");
    for (size_t i = shared; to[i]; i++)
        g_string_append_printf(way, "%s/", to[i]);
    g_autofree char *name = g_path_get_basename(path);
    return g_string_free(g_string_append(way, name), FALSE);
}

static char *identity_from(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return NULL;
    return g_strdup_printf("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

static char *identity_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? identity_from(&status) : real_path(path);
}

static char *stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("");
    return g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

File *file_new(const char *path)
{
    File *file = g_new(File, 1);
    *file = (File){g_strdup(path), identity_of(path), stamp_of(path)};
    return file;
}

File *file_new_standard_input(void)
{
    struct stat status;
    File *file = g_new0(File, 1);
    file->path = g_strdup("-");
    file->identity = fstat(STDIN_FILENO, &status) == 0 ? identity_from(&status) : NULL;
    return file;
}

void file_free(File *file)
{
    g_free(file->path);
    g_free(file->identity);
    g_free(file->stamp);
    g_free(file);
}

const File *file_find(const GPtrArray *files, const File *file)
{
    for (size_t i = 0; file->identity && i < files->len; i++)
        if (g_strcmp0(((const File *)files->pdata[i])->identity, file->identity) == 0)
            return files->pdata[i];
    return NULL;
}

bool file_look_again(File *file)
{
    g_autofree char *before = file->stamp;
    file->stamp = stamp_of(file->path);
    return g_strcmp0(before, file->stamp) != 0;
}

static bool refuse(const char *path, int failure, GError **error)
{
    const char *advice = failure == ENOENT   ? "make its folder first"
                         : failure == ENOSPC ? "free some space"
                                             : "choose another path";
    return FAIL(error, ERROR_INPUT, "cannot write '%s': %s; %s", path, g_strerror(failure), advice);
}

bool file_check_writable(const char *path, GError **error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return refuse(path, errno, error);
    if (g_str_has_suffix(path, "/") || (exists && S_ISDIR(status.st_mode)))
        return refuse(path, EISDIR, error);
    if (exists && access(path, W_OK) != 0)
        return refuse(path, errno, error);
    if (exists && !S_ISREG(status.st_mode))
        return true;
    g_autofree char *real = real_path(path);
    g_autofree char *folder = g_path_get_dirname(real);
    return access(folder, W_OK | X_OK) == 0 || refuse(path, errno, error);
}

/* A pipe or a device must be written to, not replaced. */
static bool write_through(const char *path, const void *bytes, size_t size, GError **error)
{
    FILE *stream = fopen(path, "wb");
    if (!stream)
        return refuse(path, errno, error);
    const bool written = fwrite(bytes, 1, size, stream) == size;
    return (fclose(stream) == 0 && written) || refuse(path, errno, error);
}

bool file_replace(const char *path, const void *bytes, size_t size, GError **error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_through(path, bytes, size, error);
    g_autofree char *real = real_path(path);
    g_autoptr(GError) fault = NULL;
    const int mode = exists ? (int)(status.st_mode & PERMISSION_BITS) : USUAL_MODE;
    interrupt_hold();
    const bool written = g_file_set_contents_full(
        real, bytes, (gssize)size,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &fault);
    /* The umask has had its say on the new file. Some file systems have no modes to set. */
    if (written && exists)
        (void)chmod(real, (mode_t)mode);
    interrupt_release();
    return written ||
           FAIL(error, ERROR_INPUT, "cannot write '%s' (%s); free some space, or write elsewhere",
                path, fault->message);
}
