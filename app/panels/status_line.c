// The bottom left corner: the status line, and the messages that pass above it.
#include "app/panels/panels_state.h"

#include "app/explorer/skew.h"
#include "render/view/formula_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define FADE_MS 250.0
#define NOTE_PADDING 22.0f // left and right together, with a little to spare
#define DOT "\xc2\xb7"

static const char *const limit_labels[] = {
    [LIMIT_AUTOMATIC] = "Auto limit", [LIMIT_SAVED] = "Saved limit", [LIMIT_BY_HAND] = "Limit"};

void group_digits(uint64_t number, char text[32])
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

typedef struct Item {
    const char *label;
    uint32_t colour;
    const char *value; // an item without one is left out
    bool starts_row;
} Item;

// Wraps between items, and returns the widest row's width. A window that sized itself would lag a frame
// behind, and clip the figures as they change.
static float lay_out(Item *items, size_t count, float room)
{
    float used = 0;
    float widest = 0;
    for (Item *item = items; item < items + count; item++) {
        if (!*item->value)
            continue;
        float width =
            gui_text_width(item->value) + (*item->label ? gui_text_width(item->label) + GUI_SPACING : 0);
        float joined = used + gui_text_width(DOT) + 2 * GUI_SPACING + width;
        item->starts_row = used == 0 || joined > room;
        used = item->starts_row ? width : joined;
        widest = fmaxf(widest, used);
    }
    return widest;
}

static void draw_item(const Item *item)
{
    if (!item->starts_row) {
        gui_same_line();
        gui_text(GUI_DIM, DOT);
        gui_same_line();
    }
    if (*item->label) {
        gui_text(GUI_DIM, item->label);
        gui_same_line();
    }
    gui_text(item->colour, item->value);
}

void set_describe(const View *view, char *text, size_t capacity)
{
    LineText title = formula_title(&view->formula);
    SDL_strlcpy(text, strlen(title.text) < capacity ? title.text : "Own formula", capacity);
    if (view_is_quadratic(view))
        text[0] = '\0';
}

float status_line_draw(Panels *panels)
{
    const ExplorerStatus *status = explorer_status(panels->explorer);
    const Location *location = explorer_location(panels->explorer);
    char zoom[32], limit[32] = "", frame[32], activity[96] = "", exported[32] = "";
    char set[48], seed[48] = "", stretch[32] = "";
    set_describe(&location->view, set, sizeof set);
    if (view_has_seed(&location->view))
        SDL_snprintf(seed, sizeof seed, "%.4g, %.4g", location->view.seed_re, location->view.seed_im);
    char constant[64] = "", preperiod[32] = "", period[32] = "";
    if (location->view.is_julia)
        SDL_snprintf(constant, sizeof constant, "%.7g, %.7g", mpfr_get_d(location->view.julia_re, MPFR_RNDN),
                     mpfr_get_d(location->view.julia_im, MPFR_RNDN));
    if (status->is_misiurewicz)
        group_digits(status->preperiod, preperiod);
    if (status->period != 0)
        group_digits(status->period, period);
    double ratio = matrix_stretch_ratio(location->view.matrix);
    if (ratio >= 1.05)
        zoom_describe(magnitude_make(ratio, 0), stretch, sizeof stretch);
    zoom_describe(location->view.zoom, zoom, sizeof zoom);
    if (location->limit != LOCATION_AUTOMATIC_LIMIT)
        group_digits(location->limit, limit);
    SDL_snprintf(frame, sizeof frame, "%.1f ms", status->frame_ms);
    if (status->activity)
        SDL_snprintf(activity, sizeof activity, "%s %d%%", status->activity, (int)(100 * status->progress));
    if (status->activity && status->seconds_left > 0)
        append_time_left(activity, sizeof activity, status->seconds_left);
    if (panels->exports.job)
        SDL_snprintf(exported, sizeof exported, "Export %d%%",
                     (int)(100 * export_job_status(panels->exports.job).share));
    Item items[] = {
        {"", GUI_TEXT, .value = set},
        {"Seed", GUI_TEXT, .value = seed},
        {"Julia set of", GUI_TEXT, .value = constant},
        {"Zoom", GUI_TEXT, .value = zoom},
        {"Preperiod", GUI_TEXT, .value = preperiod},
        {"Period", GUI_TEXT, .value = period},
        {"Stretch", GUI_TEXT, .value = stretch},
        {limit_labels[status->limit_source], GUI_TEXT, .value = limit},
        {"", GUI_DIM, .value = status->arithmetic},
        {"", GUI_DIM, .value = status->devices},
        {"", GUI_DIM, .value = frame},
        {"", GUI_ACCENT, .value = status->autopilot ? "Autopilot" : ""},
        {"", GUI_ACCENT, .value = activity},
        {"", GUI_ACCENT, .value = exported},
    };
    float width = lay_out(items, SDL_arraysize(items), panels->width - 2 * PANEL_MARGIN - NOTE_PADDING);
    gui_begin(&(GuiWindow){"status", GUI_NOTE, PANEL_MARGIN, panels->height - PANEL_MARGIN, .pivot_y = 1,
                           .width = width + NOTE_PADDING});
    for (size_t i = 0; i < SDL_arraysize(items); i++)
        if (*items[i].value)
            draw_item(&items[i]);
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
        Toast *toast = &panels->toasts.shown[i];
        if (toast->is_error && status->errors_are_past)
            toast->ends_ms = 0;
        double left_ms = toast->ends_ms - panels->now_ms;
        if (left_ms <= 0 || (panels->hidden && !toast->is_error))
            continue;
        panels_wake_in(panels, left_ms - FADE_MS);
        char id[] = {'t', (char)('0' + i), '\0'};
        gui_begin(&(GuiWindow){id, GUI_NOTE, PANEL_MARGIN, bottom - 6, .pivot_y = 1,
                               .width = fminf(gui_text_width(toast->text) + NOTE_PADDING, width),
                               .faded = (float)fmax(1 - left_ms / FADE_MS, 0)});
        gui_paragraph(toast->is_error ? GUI_ERROR : GUI_TEXT, toast->text);
        bottom = gui_end().y;
    }
}

void append_time_left(char *text, size_t size, double seconds)
{
    size_t length = SDL_strlen(text);
    int left = (int)ceil(fmin(seconds, 1e8));
    if (left >= 3600)
        SDL_snprintf(text + length, size - length, ", %d h %d min left", left / 3600, left / 60 % 60);
    else
        SDL_snprintf(text + length, size - length, ", %d:%02d left", left / 60, left % 60);
}
