#include "render/fonts.h"

#include "base/installed_files.h"
#include "base/names.h"
#include "base/translated_phrases.h"

#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

static const char *const faces[] = {
    "DejaVuSansCondensed.ttf",
    "DejaVuSansCondensed-Oblique.ttf",
    "DejaVuSansCondensed-Bold.ttf",
    "DejaVuSansCondensed-BoldOblique.ttf",
};

static bool add_bundled_faces(FcConfig *config)
{
    g_autofree char *folder = resource_folder("fonts");
    for (size_t i = 0; i < G_N_ELEMENTS(faces); i++) {
        g_autofree char *path = g_build_filename(folder, faces[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            !FcConfigAppFontAddFile(config, (const FcChar8 *)path))
            return false;
    }
    return true;
}

/* Pango starts by loading fontconfig's current configuration, which is the whole system's unless
 * another has been made current. That is a setting of the process, so it is made once. */
static void *load_bundled(void *unused G_GNUC_UNUSED)
{
    FcConfig *config = FcConfigCreate();
    const bool loaded = add_bundled_faces(config) && FcConfigSetCurrent(config);
    FcConfigDestroy(config);
    return loaded ? config : NULL;
}

static void *load_system(void *unused G_GNUC_UNUSED)
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (config)
        add_bundled_faces(config);
    return config;
}

static PangoContext *context_new(FcConfig *config, const char *families)
{
    g_autoptr(PangoFontMap) map = pango_cairo_font_map_new_for_font_type(CAIRO_FONT_TYPE_FT);
    pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map), config);
    PangoContext *context = pango_font_map_create_context(map);

    /* Any fitting to pixels would make drawn widths differ from measured ones. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);

    /* Otherwise the user's locale would choose among fonts and forms of letters. */
    pango_context_set_language(context, pango_language_from_string(phrase_word("language.code")));
    PangoFontDescription *font = pango_context_get_font_description(context);
    pango_font_description_set_family(font, families);
    pango_font_description_set_absolute_size(font, SHAPING_EM * PANGO_SCALE);
    return context;
}

static FcConfig *bundled_config(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    FcConfig *config = g_once(&once, load_bundled, NULL);
    if (config)
        return config;
    g_autofree char *folder = resource_folder("fonts");
    return FAIL_NULL(error, ERROR_INPUT, "the fonts are missing from '%s': install nomo again",
                     folder);
}

PangoContext *fonts_bundled(GError **error)
{
    FcConfig *config = bundled_config(error);
    return config ? context_new(config, BUNDLED_FAMILY) : NULL;
}

/* Fontconfig gives some font for any name, so a slip would otherwise pass unseen. */
static bool check_family(FcConfig *config, const char *family, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "serif");
    g_ptr_array_add(names, "sans-serif");
    g_ptr_array_add(names, "monospace");
    for (FcSetName set = FcSetSystem; set <= FcSetApplication; set++) {
        const FcFontSet *fonts = FcConfigGetFonts(config, set);
        for (int i = 0; fonts && i < fonts->nfont; i++) {
            FcChar8 *name = NULL;
            for (int n = 0;
                 FcPatternGetString(fonts->fonts[i], FC_FAMILY, n, &name) == FcResultMatch; n++)
                if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                    g_ptr_array_add(names, name);
        }
    }
    size_t index = 0;
    if (names_find((const char *const *)names->pdata, names->len, family, &index))
        return true;
    g_autofree char *advice = names_suggest((const char *const *)names->pdata, names->len, family);
    /* The first few of hundreds of families are no help. */
    const bool is_slip = g_str_has_suffix(advice, "?");
    return FAIL(error, ERROR_INPUT, "font '%s' is not installed: %s", family,
                is_slip ? advice : "choose one that `fc-list : family` lists");
}

PangoContext *fonts_system(const char *family, GError **error)
{
    static GOnce once = G_ONCE_INIT;
    if (!bundled_config(error))
        return NULL;
    FcConfig *config = g_once(&once, load_system, NULL);
    if (!config)
        return FAIL_NULL(error, ERROR_INPUT, "cannot load the system's fonts: install fontconfig");
    if (!check_family(config, family, error))
        return NULL;
    g_autofree char *families = g_strconcat(family, ",", BUNDLED_FAMILY, NULL);
    return context_new(config, families);
}

const char *fonts_package_for(gunichar c)
{
    enum { FIRST_PICTOGRAPH = 0x1F000, LAST_PICTOGRAPH = 0x1FAFF };
    if (c >= FIRST_PICTOGRAPH && c <= LAST_PICTOGRAPH)
        return "fonts-noto-color-emoji";
    return g_unichar_iswide(c) ? "fonts-noto-cjk" : "fonts-noto-core";
}
