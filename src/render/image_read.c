#include "render/image_read.h"

#include "base/error.h"
#include "base/number.h"

#include <dlfcn.h>
#include <glib-object.h>
#include <glib/gstdio.h>
#include <string.h>

enum { MOST_IMAGE_MB = 20, MOST_PIXELS = 50000000 };

/* librsvg takes longer to load than a chart takes to draw, so it is loaded only for an SVG. These
 * are its declarations since version 2.52. */
typedef struct {
    double x, y, width, height;
} RsvgRectangle;

typedef struct {
    double length;
    int unit;
} RsvgLength;

typedef struct {
    void *(*new_from_data)(const guint8 *, gsize, GError **);
    gboolean (*size_in_pixels)(void *, double *, double *);
    void (*dimensions)(void *, gboolean *, RsvgLength *, gboolean *, RsvgLength *, gboolean *,
                       RsvgRectangle *);
    gboolean (*render)(void *, cairo_t *, const RsvgRectangle *, GError **);
} Rsvg;

static bool rsvg_load(Rsvg *rsvg)
{
    void *library = dlopen("librsvg-2.so.2", RTLD_LAZY);
    if (!library)
        return false;
    *(void **)&rsvg->new_from_data = dlsym(library, "rsvg_handle_new_from_data");
    *(void **)&rsvg->size_in_pixels = dlsym(library, "rsvg_handle_get_intrinsic_size_in_pixels");
    *(void **)&rsvg->dimensions = dlsym(library, "rsvg_handle_get_intrinsic_dimensions");
    *(void **)&rsvg->render = dlsym(library, "rsvg_handle_render_document");
    return rsvg->size_in_pixels != NULL;
}

/* A handle that is made from data has no base, so it loads no other file. */
static bool decode_svg(Picture *image, const char *path, GError **error)
{
    Rsvg rsvg;
    if (!rsvg_load(&rsvg))
        return FAIL(error, ERROR_INPUT,
                    "to draw %s, install librsvg 2.52 or later (librsvg2-2), or use a PNG", path);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GObject) handle = rsvg.new_from_data(g_bytes_get_data(image->bytes, NULL),
                                                   g_bytes_get_size(image->bytes), &failure);
    if (!handle)
        return FAIL(error, ERROR_INPUT, "%s is neither a PNG nor an SVG (%s); save it as one", path,
                    g_strchomp(failure->message));
    RsvgRectangle box = {0};
    if (!rsvg.size_in_pixels(handle, &box.width, &box.height))
        rsvg.dimensions(handle, NULL, NULL, NULL, NULL, NULL, &box);
    if (!(box.width > 0 && box.height > 0))
        return FAIL(error, ERROR_INPUT, "%s has no size; give its <svg> a viewBox", path);
    /* A drawing with no viewBox is not stretched, so it is recorded at its own size. */
    image->width = box.width;
    image->height = box.height;
    image->decoded = cairo_recording_surface_create(
        CAIRO_CONTENT_COLOR_ALPHA, &(cairo_rectangle_t){0, 0, ceil(box.width), ceil(box.height)});
    cairo_t *cr = cairo_create(image->decoded);
    const bool drawn =
        rsvg.render(handle, cr, &(RsvgRectangle){0, 0, box.width, box.height}, &failure);
    cairo_destroy(cr);
    return drawn || FAIL(error, ERROR_INPUT, "cannot draw %s: %s", path, failure->message);
}

typedef struct {
    const guint8 *next;
    size_t left;
} PngStream;

static cairo_status_t read_png(void *data, unsigned char *bytes, unsigned count)
{
    PngStream *stream = data;
    if (count > stream->left)
        return CAIRO_STATUS_READ_ERROR;
    memcpy(bytes, stream->next, count);
    stream->next += count;
    stream->left -= count;
    return CAIRO_STATUS_SUCCESS;
}

static bool decode_png(Picture *image, const char *path, GError **error)
{
    PngStream stream;
    stream.next = g_bytes_get_data(image->bytes, &stream.left);
    guint32 size[2];
    memcpy(size, stream.next + 16, sizeof size);
    image->width = GUINT32_FROM_BE(size[0]);
    image->height = GUINT32_FROM_BE(size[1]);
    if (image->width * image->height > MOST_PIXELS)
        return FAIL(error, ERROR_INPUT, "%s has more than %d million pixels; make it smaller", path,
                    MOST_PIXELS / 1000000);
    image->decoded = cairo_image_surface_create_from_png_stream(read_png, &stream);
    return cairo_surface_status(image->decoded) == CAIRO_STATUS_SUCCESS ||
           FAIL(error, ERROR_INPUT, "%s is a damaged PNG; save it again", path);
}

Picture *image_read(const char *path, double width_mm, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size > MOST_IMAGE_MB << 20))
        return FAIL_NULL(error, ERROR_INPUT, "%s is not a file of up to %d MB", path,
                         MOST_IMAGE_MB);
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size == 0) {
        g_free(bytes);
        return FAIL_NULL(error, ERROR_INPUT, "cannot read an image from %s; check the path", path);
    }
    g_autoptr(Picture) image = g_new(Picture, 1);
    *image = (Picture){g_bytes_new_take(bytes, size), size < 24 || memcmp(bytes, "\x89PNG", 4) != 0,
                       .width_mm = width_mm};
    return (image->is_svg ? decode_svg : decode_png)(image, path, error) ? g_steal_pointer(&image)
                                                                         : NULL;
}

void image_free(Picture *image)
{
    g_bytes_unref(image->bytes);
    g_clear_pointer(&image->decoded, cairo_surface_destroy);
    g_free(image);
}

void image_paint(const Picture *image, cairo_t *cr, Point origin, double width_mm)
{
    cairo_save(cr);
    cairo_translate(cr, origin.x, origin.y);
    cairo_scale(cr, width_mm / image->width, width_mm / image->width);
    cairo_set_source_surface(cr, image->decoded, 0, 0);
    cairo_paint(cr);
    cairo_restore(cr);
}

void image_write_svg(const Picture *image, GString *out, double width_mm)
{
    g_autofree char *data =
        g_base64_encode(g_bytes_get_data(image->bytes, NULL), g_bytes_get_size(image->bytes));
    g_string_append_printf(out,
                           "<image width=\"%s\" height=\"%s\" "
                           "xlink:href=\"data:image/%s;base64,%s\"/>\n",
                           number_plain(width_mm, 6).text,
                           number_plain(width_mm * image->height / image->width, 6).text,
                           image->is_svg ? "svg+xml" : "png", data);
}
