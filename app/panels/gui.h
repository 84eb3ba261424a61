// Dear ImGui behind a C interface, with the project's look. There is one context, on the UI thread.
//
// Lengths are in points, which are pixels at a scale of 1. Text is UTF-8, and is never read as a format.
// A widget returns true in the frame in which the user changes or presses it.
#pragma once

#include <SDL_events.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GuiRect {
    float x, y, width, height;
} GuiRect;

typedef struct GuiPoint {
    float x, y;
} GuiPoint;

// Colours are 0xRRGGBBAA.
#define GUI_TEXT 0xe8eaf0ffu
#define GUI_DIM 0x9aa1b2ffu
#define GUI_ACCENT 0xf5b95affu
#define GUI_ERROR 0xff9188ffu

#define GUI_SPACING 6.0f // between widgets

// The context

typedef struct GuiScreen {
    int width, height; // in pixels
    float pixel_ratio; // pixels in a unit of the mouse's coordinates
    float scale;       // pixels in a point
    double seconds;    // since the last frame
    const char *font;  // the path of a TrueType or OpenType file; NULL takes ImGui's own
    bool shows_focus;  // marks the widget that the keyboard would work
} GuiScreen;

bool gui_open(void); // needs a current OpenGL context
void gui_close(void);
void gui_feed(const SDL_Event *event); // ImGui sees only the last state of a key or button in each frame
void gui_begin_frame(const GuiScreen *screen);
bool gui_end_frame(void); // true while the layout has yet to settle

// As of the last frame.
bool gui_covers(int mouse_x, int mouse_y);
bool gui_is_typing(void);
bool gui_has_popup(void);
bool gui_is_held(void); // a key or button is down, so a widget may repeat
void gui_drop_focus(void);

// Windows

typedef enum GuiWindowKind {
    GUI_NOTE, // lets the mouse through
    GUI_BAR,  // takes the mouse
    GUI_PAGE, // takes the mouse and the keyboard, and scrolls
} GuiWindowKind;

typedef struct GuiWindow {
    const char *id;
    GuiWindowKind kind;
    float x, y;             // of the point that the pivot names
    float pivot_x, pivot_y; // 0 is the left or top, and 1 the right or bottom
    float width;            // 0 fits the contents
    float max_height;       // 0 is no bound
    float faded;            // 1 is invisible
    bool take_focus;
    bool focuses_first; // on taking the focus, rather than the widget that had it last
} GuiWindow;

void gui_begin(const GuiWindow *window);
GuiRect gui_end(void); // where it was

// Layout

void gui_same_line(void);
void gui_gap(void);
float gui_share_of_width(int columns); // of one among equal widgets that fill a line
float gui_text_width(const char *text);
void gui_push_id(int id);
void gui_pop_id(void);
void gui_focus_next(void); // starts typing in the next text field
void gui_scroll_to_top(void);
void gui_scroll_to_last(void); // brings the last widget into view

// Lays out rows of one height, but draws only those in view or next to the keyboard's focus.
void gui_rows(int count, void (*draw_row)(void *context, int row), void *context);

// Widgets. Those with a `label` fill a line, with the label at its left.

void gui_text(uint32_t colour, const char *text);
void gui_paragraph(uint32_t colour, const char *text); // wrapped
void gui_heading(const char *text);
bool gui_section(const char *title, bool starts_open);                    // true while it is open
void gui_pair(const char *left, const char *right, float left_width);     // both wrapped
void gui_figure(const char *label, const char *value, float label_width); // on one line
void gui_tooltip(const char *text);                                       // for the last widget
void gui_progress(double share, const char *text);

// An idle button has nothing to do now, yet keeps its place for the keyboard.
typedef enum GuiButton { GUI_PLAIN, GUI_PRIMARY, GUI_TAB, GUI_CHOSEN_TAB, GUI_IDLE } GuiButton;
bool gui_button(const char *text, GuiButton look, float width); // a width of 0 fits the text

bool gui_row(int id, const char *text, bool is_chosen); // a line of a list

// A button that opens a list of rows. While that is open, it returns true and must be ended.
bool gui_menu_begin(const char *text, float width);
void gui_menu_end(void);

bool gui_check(const char *label, bool *value);
bool gui_choice(const char *label, int *index, const char *const *names, int count);
bool gui_integer(const char *label, int *value, int low, int high); // typed
bool gui_number(const char *label, double *value);                  // typed, and shown to two decimals
bool gui_colour(const char *label, uint8_t rgb[3]);                 // its swatch opens a picker below it

typedef struct GuiRange {
    double low, high;
    const char *format; // printf's, for a double; the value is rounded to it
    bool logarithmic;
} GuiRange;
bool gui_slider(const char *label, double *value, GuiRange range);

// Text of any length. It starts zeroed, and its owner frees `data`.
typedef struct GuiText {
    char *data;
    size_t capacity;
} GuiText;
bool gui_text_set(GuiText *text, const char *value); // false when memory runs out

typedef enum GuiEdit { GUI_UNTOUCHED, GUI_EDITED, GUI_ENTERED } GuiEdit;
GuiEdit gui_field(const char *label, GuiText *text, const char *hint);

// A widget that the caller draws.
typedef struct GuiArea {
    GuiRect rect;
    float pointer_x; // from 0 at the left edge to 1 at the right
    float pointer_y; // and from the top to the bottom
    bool visible, hovered;
    bool activated;                      // by a click or the keyboard
    bool pressed, dragged, double_click; // by the mouse
} GuiArea;
GuiArea gui_area(float width, float height);
int gui_arrow(void); // -1 or 1 when Left or Right is pressed on the last widget, which keeps the focus

void gui_draw_box(GuiRect rect, uint32_t colour);
void gui_draw_veil(float opacity); // darkens the whole picture, behind every window
void gui_draw_frame(GuiRect rect, uint32_t colour);
void gui_draw_crop(GuiRect rect); // dims the picture outside it, behind every window
void gui_draw_ramp(GuiRect rect, const uint32_t *colours, int count); // spread evenly, left to right
void gui_draw_texture(GuiRect rect, unsigned texture);
void gui_draw_text(GuiRect rect, uint32_t colour, const char *text); // from the top left, and clipped

// Over the picture

void gui_draw_path(const GuiPoint *points, int count, bool is_in_window); // dots, joined by lines
void gui_draw_mark(GuiPoint point, const char *text, bool is_chosen);     // a ring with a label

// As gui_menu_begin, with no button. It opens in the frame in which `opens_at` is not NULL.
bool gui_context_menu_begin(const GuiPoint *opens_at, float width);
bool gui_menu_item(const char *text, const char *key, bool is_ticked, bool is_enabled);
void gui_menu_divider(void);

#ifdef __cplusplus
}
#endif
