#include "cli/output.h"

#include "cli/file_identity.h"
#include "cli/run_command.h"
#include "render/render.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool output_wanted(const Call *call, unsigned formats)
{
    for (size_t i = 0; i < call->n_outputs; i++)
        if (call->outputs[i].format & formats)
            return true;
    return false;
}

bool output_bytes(const Call *call, const char *path, const void *bytes, size_t size,
                  GError **error)
{
    if (path && !g_str_equal(path, "-"))
        return call_check_spared(call, path, error) && file_replace(path, bytes, size, error);
    if (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0)
        return true;
    /* A reader such as `head` may stop once it has seen enough. */
    clearerr(stdout);
    return errno == EPIPE ||
           FAIL(error, ERROR_INPUT, "cannot write to standard output: %s", g_strerror(errno));
}

bool output_text(const Call *call, const char *path, const char *text, GError **error)
{
    return output_bytes(call, path, text, strlen(text), error);
}

bool output_csv(const Call *call, const char *path, Tabular *tabular, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tabular_write(tabular, TEXT_CSV, DECIMAL_POINT, text);
    tabular_free(tabular);
    return output_text(call, path, text->str, error);
}

static int append_json(const char *part, size_t size, void *text)
{
    g_string_append_len(text, part, (gssize)size);
    return 0;
}

bool output_json(const Call *call, const char *path, json_t *value, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const int failed = json_dump_callback(value, append_json, text, JSON_INDENT(2));
    json_decref(value);
    if (failed)
        return FAIL(error, ERROR_INPUT, "the result cannot be written as JSON");
    g_string_append_c(text, '\n');
    return output_bytes(call, path, text->str, text->len, error);
}

bool output_json_as_asked(const Call *call, json_t *value, GError **error)
{
    bool written = !call->json || output_json(call, NULL, json_incref(value), error);
    for (size_t i = 0; written && i < call->n_outputs; i++)
        if (call->outputs[i].format == FORMAT_JSON)
            written = output_json(call, call->outputs[i].path, json_incref(value), error);
    json_decref(value);
    return written;
}

bool output_pages(Call *call, const GPtrArray *pages, const char *title, GError **error)
{
    const Theme *theme = call_theme(call, error);
    if (!theme)
        return false;
    const RenderOptions options = {title, call_count(call, "dpi", 0), call_has(call, "outlines")};
    for (const Output *output = call->outputs; output < call->outputs + call->n_outputs; output++) {
        RenderFormat format = RENDER_PDF;
        if (!render_format_of(output->path, &format))
            continue;
        g_autoptr(GBytes) bytes = render_pages(theme->typesetter, pages, format, options, error);
        if (!bytes || !file_replace(output->path, g_bytes_get_data(bytes, NULL),
                                    g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}
