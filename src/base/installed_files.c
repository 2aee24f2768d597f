#include "base/installed_files.h"

#include "config.h"

#include <glib.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

static char *program_folder(void)
{
#ifdef __linux__
    /* Unlike /proc/self/exe, this is there in a chroot too. */
    g_autofree char *program = realpath((const char *)getauxval(AT_EXECFN), NULL);
    if (program)
        return g_path_get_dirname(program);
#endif
    return g_strdup(NOMO_BIN_DIR);
}

char *resource_folder(const char *name)
{
    g_autofree char *home = program_folder();
    /* The second serves a checkout that has been moved with its build folder. */
    static const char *const roots[] = {NOMO_DATA_FROM_BIN, "..", NOMO_SOURCE_DIR};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *root = g_canonicalize_filename(roots[i], home);
        g_autofree char *folder = g_build_filename(root, name, NULL);
        g_autofree char *mark = g_build_filename(root, "fonts", "DejaVuSansCondensed.ttf", NULL);
        if (g_file_test(mark, G_FILE_TEST_EXISTS) && g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    return g_build_filename(NOMO_DATA_DIR, name, NULL);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *resource_names(const char *folder, const char *extension)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *file; listing && (file = g_dir_read_name(listing));)
        if (g_str_has_suffix(file, extension))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(extension)));
    g_ptr_array_sort(names, by_name);
    return names;
}
