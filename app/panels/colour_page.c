// The choice of palette, the mapping and the shading. Every change shows at the next frame.
#include "app/panels/panels_state.h"

#include <math.h>
#include <string.h>

#define STANDARD_CYCLE_SPEED 0.1

enum { SWATCH_COLUMNS = 4 };

static const char *const mapping_labels[MAPPING_COUNT] = {
    "Automatic", "Histogram",     "Linear",       "Square root",      "Logarithm",
    "Cube root", "Fourth root",   "Log of log",   "Arctangent",       "Range",
    "Slope",     "Root of slope", "Log of slope", "Slope, then count"};

// Our own palettes, then the user's.
static int palette_count(const Panels *panels)
{
    return palette_builtin_count() + panels->persistence.libraries[LIBRARY_PALETTES].count;
}

static const LibraryItem *saved_palette(const Panels *panels, int index)
{
    int saved = index - palette_builtin_count();
    return saved < 0 ? NULL : &panels->persistence.libraries[LIBRARY_PALETTES].items[saved];
}

static void get_palette(const Panels *panels, int index, Palette *palette)
{
    if (saved_palette(panels, index))
        *palette = *saved_palette(panels, index)->palette;
    else
        palette_builtin(index, palette);
}

// -1 for one that has been edited, or that came with a file.
static int find_palette(const Panels *panels, const Palette *wanted)
{
    int found = -1;
    for (int i = 0; i < palette_count(panels); i++) {
        Palette builtin;
        const Palette *palette = saved_palette(panels, i) ? saved_palette(panels, i)->palette : &builtin;
        if (palette == &builtin)
            palette_builtin(i, &builtin);
        if (palette_equal(palette, wanted) && (found < 0 || strcmp(palette->name, wanted->name) == 0))
            found = i;
    }
    return found;
}

void colour_step_palette(Panels *panels, int step)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    int count = palette_count(panels);
    int index = find_palette(panels, &colouring.layers[0].palette);
    get_palette(panels, index < 0 ? 0 : (index + step + count) % count, &colouring.layers[0].palette);
    explorer_set_colouring(panels->explorer, &colouring);
    explorer_say(panels->explorer, false, "Palette: %s", colouring.layers[0].palette.name);
}

void colour_toggle_cycling(Panels *panels)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    double resumed = panels->colour.paused_speed != 0 ? panels->colour.paused_speed : STANDARD_CYCLE_SPEED;
    panels->colour.paused_speed = colouring.cycle_speed;
    colouring.cycle_speed = colouring.cycle_speed != 0 ? 0 : resumed;
    explorer_set_colouring(panels->explorer, &colouring);
}

void colour_cycle(Panels *panels, double seconds)
{
    const Colouring *shown = &explorer_location(panels->explorer)->colouring;
    if (shown->cycle_speed == 0)
        return;
    Colouring colouring = *shown;
    colouring.layers[0].offset += colouring.cycle_speed * fmin(seconds, 0.25);
    colouring.layers[0].offset -= floor(colouring.layers[0].offset);
    explorer_set_colouring(panels->explorer, &colouring);
    panels_wake_in(panels, 0);
}

// Returns the index of the one in use.
static int draw_swatches(Panels *panels, Palette *shown)
{
    int chosen = find_palette(panels, shown);
    for (int i = 0; i < palette_count(panels); i++) {
        if (i % SWATCH_COLUMNS)
            gui_same_line();
        gui_push_id(i);
        GuiArea area = gui_area(gui_share_of_width(SWATCH_COLUMNS), 38);
        gui_pop_id();
        if (!area.visible)
            continue;
        Palette palette;
        get_palette(panels, i, &palette);
        GuiRect ramp = {area.rect.x, area.rect.y, area.rect.width, 20};
        gradient_draw(&palette, ramp);
        if (i == chosen || area.hovered)
            gui_draw_frame(ramp, i == chosen ? GUI_ACCENT : GUI_TEXT);
        gui_draw_text((GuiRect){ramp.x + 1, ramp.y + 21, ramp.width - 1, 17},
                      i == chosen ? GUI_ACCENT : GUI_DIM, palette.name);
        if (area.activated)
            *shown = palette;
    }
    return chosen;
}

// The slider is relative to the density that suits the picture, which differs vastly between mappings. A
// file's own may lie far beyond either end.
static void draw_density(Colouring *colouring)
{
    double suitable = layer_suitable_density(&colouring->layers[0], &colouring->fit);
    double relative = layer_density(&colouring->layers[0], &colouring->fit) / suitable;
    GuiRange range = {1.0 / 32, 32, "%.2f \xc3\x97", true};
    if (relative < range.low || relative > range.high)
        range.format = "%.3g \xc3\x97";
    if (gui_slider("Density", &relative, range))
        colouring->layers[0].density =
            SDL_clamp(relative * suitable, COLOURING_MIN_DENSITY, COLOURING_MAX_DENSITY);
    if (suitable == 1 && !layer_mapping_is_imported(&colouring->layers[0]))
        return;
    char text[128];
    snprintf(text, sizeof text, "That is %.3g%s; %.3g suits this picture.",
             layer_density(&colouring->layers[0], &colouring->fit),
             layer_mapping_is_imported(&colouring->layers[0]) ? ", imported" : "", suitable);
    gui_paragraph(GUI_DIM, text);
}

static void draw_mapping(Colouring *colouring)
{
    int mapping = colouring->layers[0].mapping;
    if (gui_choice("Mapping", &mapping, mapping_labels, MAPPING_COUNT)) {
        colouring->layers[0].count_shift = 0; // the mapping is no longer a file's
        layer_set_mapping(&colouring->layers[0], &colouring->fit, mapping);
    }
    draw_density(colouring);
    double offset = colouring->layers[0].offset - floor(colouring->layers[0].offset);
    if (gui_slider("Offset", &offset, (GuiRange){0, 0.999, "%.3f", false}))
        colouring->layers[0].offset = offset;
    gui_slider("Cycling", &colouring->cycle_speed, (GuiRange){-0.5, 0.5, "%.2f turns a second", false});
    edit_srgb("Interior", &colouring->interior);
}

static void draw_shading(Colouring *colouring)
{
    GuiRange share = {0, 1, "%.2f", false};
    gui_slider("Outline", &colouring->outline, share);
    gui_slider("Outline width", &colouring->outline_width, (GuiRange){0.1, 100, "%.2f", true});
    gui_slider("Lighting", &colouring->light, share);
    gui_slider("Relief", &colouring->light_depth, (GuiRange){0.1, 1000, "%.1f", true});
    gui_slider("Light from", &colouring->light_angle, (GuiRange){0, 360, "%.0f\xc2\xb0", false});
    gui_check("Hard light", &colouring->light_hard);
    gui_same_line();
    gui_check("Bands", &colouring->layers[0].flat);
    gui_same_line();
    gui_check("Dither", &colouring->dither);
    gui_paragraph(GUI_DIM, "Outline and lighting need distances, which take longer to compute.");
}

void colour_page_draw(Panels *panels)
{
    const Colouring *shown = &explorer_location(panels->explorer)->colouring;
    Colouring colouring = *shown;
    if (panels->page_is_new)
        persistence_load_library(panels, LIBRARY_PALETTES);
    const LibraryItem *saved = saved_palette(panels, draw_swatches(panels, &colouring.layers[0].palette));
    gui_gap();
    draw_mapping(&colouring);
    if (gui_section("Outline and lighting", false))
        draw_shading(&colouring);
    if (gui_section("Edit the gradient", false))
        gradient_editor_draw(panels, &colouring.layers[0].palette);
    if (saved && gui_button("Remove this palette", GUI_PLAIN, gui_share_of_width(1)))
        persistence_remove(panels, LIBRARY_PALETTES, saved->file);
    if (gui_button("Reset the colours", GUI_PLAIN, gui_share_of_width(1))) {
        colouring_init(&colouring);
        colouring.fit = shown->fit;
    }
    if (!colouring_equal(&colouring, shown) ||
        strcmp(colouring.layers[0].palette.name, shown->layers[0].palette.name) != 0) {
        explorer_set_colouring(panels->explorer, &colouring);
        panels_wake_in(panels, 0);
    }
}
