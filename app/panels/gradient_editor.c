// Edits a palette's stops with the mouse or the keyboard.
#include "app/panels/panels_state.h"

#include <math.h>

#define BAR_HEIGHT 30.0f
#define HANDLE_SIZE 14.0f
#define LAST_POSITION 0.999

enum { RAMP_COLOURS = 97 };

static uint32_t opaque(Srgb colour)
{
    return (uint32_t)colour.r << 24 | (uint32_t)colour.g << 16 | (uint32_t)colour.b << 8 | 0xff;
}

void gradient_draw(const Palette *palette, GuiRect rect)
{
    uint32_t colours[RAMP_COLOURS];
    int count = (int)SDL_clamp(rect.width / 3, 2, RAMP_COLOURS);
    for (int i = 0; i < count; i++)
        colours[i] = opaque(palette_colour(palette, LAST_POSITION * i / (count - 1)));
    gui_draw_ramp(rect, colours, count);
}

void edit_srgb(const char *label, Srgb *colour)
{
    uint8_t rgb[3] = {colour->r, colour->g, colour->b};
    if (gui_colour(label, rgb))
        *colour = (Srgb){rgb[0], rgb[1], rgb[2]};
}

static int nearest_stop(const Palette *palette, float position)
{
    int nearest = 0;
    for (int i = 1; i < palette->stop_count; i++)
        if (fabsf(palette->stops[i].position - position) < fabsf(palette->stops[nearest].position - position))
            nearest = i;
    return nearest;
}

// These two return the index of the stop to edit next.
static int add_stop(Palette *palette, double position)
{
    int added = palette_insert(palette, position, palette_colour(palette, position));
    return SDL_max(added, 0);
}

static int move_stop(Palette *palette, int index, double position)
{
    Srgb colour = palette->stops[index].colour;
    if (palette->stop_count == 1)
        return index;
    palette_remove(palette, index);
    return palette_insert(palette, SDL_clamp(position, 0, LAST_POSITION), colour);
}

static void reverse(Palette *palette)
{
    Palette forward = *palette;
    palette->stop_count = 0;
    for (int i = forward.stop_count - 1; i >= 0; i--)
        palette_insert(palette, 1 - forward.stops[i].position, forward.stops[i].colour);
}

static void draw_handle(const PaletteStop *stop, GuiRect bar, uint32_t edge)
{
    GuiRect handle = {bar.x + stop->position * bar.width - HANDLE_SIZE / 2, bar.y + bar.height + 3,
                      HANDLE_SIZE, HANDLE_SIZE};
    gui_draw_box(handle, opaque(stop->colour));
    gui_draw_frame(handle, edge);
}

static void draw_bar(Palette *palette, int *stop)
{
    GuiArea area = gui_area(gui_share_of_width(1), BAR_HEIGHT + HANDLE_SIZE + 4);
    gui_tooltip("Drag a stop, or double-click to add one");
    if (area.double_click)
        *stop = add_stop(palette, area.pointer_x);
    else if (area.pressed)
        *stop = nearest_stop(palette, area.pointer_x);
    else if (area.dragged)
        *stop = move_stop(palette, *stop, area.pointer_x);
    GuiRect bar = {area.rect.x, area.rect.y, area.rect.width, BAR_HEIGHT};
    gradient_draw(palette, bar);
    for (int i = 0; i < palette->stop_count; i++)
        draw_handle(&palette->stops[i], bar, 0xffffff50);
    draw_handle(&palette->stops[*stop], bar, GUI_ACCENT);
}

static void draw_stop(Palette *palette, int *stop)
{
    double number = *stop + 1;
    if (palette->stop_count > 1 &&
        gui_slider("Stop", &number, (GuiRange){1, palette->stop_count, "%.0f", false}))
        *stop = (int)number - 1;
    double position = palette->stops[*stop].position;
    if (gui_slider("Position", &position, (GuiRange){0, LAST_POSITION, "%.3f", false}))
        *stop = move_stop(palette, *stop, position);
    edit_srgb("Colour", &palette->stops[*stop].colour);
}

static void draw_buttons(Palette *palette, int *stop)
{
    float width = gui_share_of_width(3);
    if (gui_button("Add stop", GUI_PLAIN, width)) {
        int next = (*stop + 1) % palette->stop_count;
        *stop =
            add_stop(palette, (palette->stops[*stop].position + palette->stops[next].position + !next) / 2);
    }
    gui_same_line();
    if (gui_button("Remove stop", GUI_PLAIN, width))
        palette_remove(palette, *stop);
    gui_same_line();
    if (gui_button("Reverse", GUI_PLAIN, width))
        reverse(palette);
}

void gradient_editor_draw(Palette *palette, int *stop)
{
    static const char *const blend_labels[BLEND_COUNT] = {"Smooth", "Linear", "Cosine", "Steps"};
    *stop = SDL_min(*stop, palette->stop_count - 1);
    draw_bar(palette, stop);
    draw_stop(palette, stop);
    draw_buttons(palette, stop);
    int blend = (int)palette->blend;
    if (gui_choice("Blend", &blend, blend_labels, BLEND_COUNT))
        palette->blend = (PaletteBlend)blend;
}
