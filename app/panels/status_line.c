// The bottom left corner: the status line, and the messages that pass above it.
#include "app/panels/state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define FADE_MS 250.0

void zoom_describe(Magnitude zoom, char *text, size_t capacity)
{
    double digits = magnitude_log2(zoom) * log10(2);
    double exponent = floor(digits + 0.002); // so that 9.96 becomes 1.0 of the next power
    if (exponent >= -2 && exponent < 4)
        SDL_snprintf(text, capacity, "%.*f", (int)fmax(1 - exponent, 0), pow(10, digits));
    else
        SDL_snprintf(text, capacity, "%.1fe%.0f", pow(10, digits - exponent), exponent);
}

static void group_digits(uint64_t number, char text[32])
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int i = 0; i < count; i++) {
        *text++ = digits[i];
        if ((count - i) % 3 == 1 && i + 1 < count)
            *text++ = ',';
    }
    *text = '\0';
}

// A line that wraps between its items.
typedef struct Line {
    float used, room;
} Line;

static void add_item(Line *line, const char *label, uint32_t colour, const char *value)
{
    const char *dot = "\xc2\xb7";
    if (!*value)
        return;
    float width = gui_text_width(dot) + gui_text_width(label) + gui_text_width(value) + 18;
    if (line->used > 0 && line->used + width <= line->room) {
        gui_same_line();
        gui_text(GUI_DIM, dot);
        gui_same_line();
    } else {
        line->used = 0;
    }
    line->used += width;
    if (*label) {
        gui_text(GUI_DIM, label);
        gui_same_line();
    }
    gui_text(colour, value);
}

float status_line_draw(Panels *panels)
{
    const ExplorerStatus *status = explorer_status(panels->explorer);
    const Location *location = explorer_location(panels->explorer);
    Line line = {0, panels->width - 2 * PANEL_MARGIN - 20};
    char text[96];
    gui_begin(&(GuiWindow){"status", GUI_NOTE, PANEL_MARGIN, panels->height - PANEL_MARGIN, .pivot_y = 1});
    zoom_describe(location->view.zoom, text, sizeof text);
    add_item(&line, location->view.is_julia ? "Julia zoom" : "Zoom", GUI_TEXT, text);
    group_digits(location->limit, text);
    add_item(&line, status->automatic_limit ? "Auto limit" : "Limit", GUI_TEXT, location->limit ? text : "");
    add_item(&line, "", GUI_DIM, status->arithmetic);
    add_item(&line, "", GUI_DIM, status->devices);
    SDL_snprintf(text, sizeof text, "%.1f ms", status->frame_ms);
    add_item(&line, "", GUI_DIM, text);
    add_item(&line, "", GUI_ACCENT, status->autopilot ? "Autopilot" : "");
    if (status->activity) {
        SDL_snprintf(text, sizeof text, "%s %d%%", status->activity, (int)(100 * status->progress));
        add_item(&line, "", GUI_ACCENT, text);
    }
    return gui_end().y;
}

void toasts_add(Panels *panels, const char *text, bool is_error)
{
    Toast *shown = panels->toasts.shown;
    Toast toast = {.is_error = is_error};
    SDL_utf8strlcpy(toast.text, text, sizeof toast.text);
    if (text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ') // a word, and no file's name
        toast.text[0] = (char)SDL_toupper(text[0]);
    toast.ends_ms = panels->now_ms + (is_error ? 6000 : 1500) + 50.0 * (double)strlen(toast.text);
    // "Palette: Ember" takes the place of "Palette: Aurora".
    bool replaces = !shown[0].is_error && strncmp(toast.text, shown[0].text, strcspn(text, ":") + 1) == 0;
    if (!replaces && strcmp(toast.text, shown[0].text) != 0)
        memmove(&shown[1], &shown[0], (MAX_TOASTS - 1) * sizeof toast);
    shown[0] = toast;
}

void toasts_draw(Panels *panels, float bottom, float width)
{
    const ExplorerStatus *status = explorer_status(panels->explorer);
    if (status->message_serial != panels->toasts.serial)
        toasts_add(panels, status->message, status->message_is_error);
    panels->toasts.serial = status->message_serial;
    for (int i = 0; i < MAX_TOASTS; i++) {
        const Toast *toast = &panels->toasts.shown[i];
        double left_ms = toast->ends_ms - panels->now_ms;
        if (left_ms <= 0 || (panels->hidden && !toast->is_error))
            continue;
        panels_wake_in(panels, left_ms - FADE_MS);
        char id[] = {'t', (char)('0' + i), '\0'};
        gui_begin(&(GuiWindow){id, GUI_NOTE, PANEL_MARGIN, bottom - 6, .pivot_y = 1,
                               .width = fminf(gui_text_width(toast->text) + 24, width),
                               .faded = (float)fmax(1 - left_ms / FADE_MS, 0)});
        gui_paragraph(toast->is_error ? GUI_ERROR : GUI_TEXT, toast->text);
        bottom = gui_end().y;
    }
}
