// The choices that a picture is exported with, in pixels or on paper, and the frame that shows its shape.
#include "app/panels/panels_state.h"

#include "render/formats/print_size.h"

#include <math.h>

#define STORED_IN_AN_INCH (1000 * CM_IN_AN_INCH) // a print's sides are stored in hundredths of a millimetre

typedef struct PictureFormat {
    const char *label, *extension;
    int bits;
    int stored; // SETTING_PICTURE_FORMAT, or -1 for SETTING_PICTURE_IS_JPEG
} PictureFormat;

static const PictureFormat formats[] = {
    {"PNG", ".png", 8, 0},          {"PNG, 16 bits", ".png", 16, 1},
    {"JPEG", ".jpg", 8, -1},        {"EXR with raw data", ".exr", 0, 2},
    {"NumPy counts", ".npy", 0, 3}, // the last is not for print
};

typedef struct Paper {
    const char *name;
    int long_side, short_side;
} Paper;

enum { PAPERS = 4 };

// Metric, and then in inches.
static const Paper papers[2][PAPERS] = {
    {{"A4", 29700, 21000}, {"A3", 42000, 29700}, {"A2", 59400, 42000}, {"A1", 84100, 59400}},
    {{"8 x 10", 25400, 20320},
     {"11 x 14", 35560, 27940},
     {"16 x 24", 60960, 40640},
     {"24 x 36", 91440, 60960}},
};

static int format_count(const Panels *panels)
{
    return (int)SDL_arraysize(formats) - panels->exports.is_print;
}

static int chosen_format(const Panels *panels)
{
    const int *values = panels->settings.values;
    int stored = values[SETTING_PICTURE_IS_JPEG] ? -1 : values[SETTING_PICTURE_FORMAT];
    int index = format_count(panels) - 1;
    while (index > 0 && formats[index].stored != stored)
        index--;
    return index;
}

const char *picture_controls_extension(const Panels *panels)
{
    return formats[chosen_format(panels)].extension;
}

static int side_in_pixels(const Panels *panels, int axis)
{
    const int *values = panels->settings.values;
    return panels->exports.is_print ? print_pixels(values[SETTING_PRINT_WIDTH + axis] / STORED_IN_AN_INCH,
                                                   values[SETTING_PRINT_DPI])
                                    : values[SETTING_PICTURE_WIDTH + axis];
}

void picture_controls_fill(const Panels *panels, ExportRecord *record)
{
    const int *values = panels->settings.values;
    record->width = side_in_pixels(panels, 0);
    record->height = side_in_pixels(panels, 1);
    record->samples = values[SETTING_PICTURE_SAMPLES];
    record->bits = path_has_extension(record->path, ".png") ? formats[chosen_format(panels)].bits : 0;
    record->dpi = panels->exports.is_print ? values[SETTING_PRINT_DPI] : 0;
}

// The picture's shape over the window's: above 1 where the picture is the wider.
static double relative_width(const Panels *panels, int width, int height)
{
    const ExplorerStatus *status = explorer_status(panels->explorer);
    return (double)width * SDL_max(status->height, 1) / ((double)height * SDL_max(status->width, 1));
}

// The zoom sets a picture's height, so only a wider picture needs another.
void picture_frame_apply(const Panels *panels, const ExportRecord *record, View *view)
{
    double factor = relative_width(panels, record->width, record->height);
    if (factor > 1)
        view_zoom_about(view, record->height, 0, 0, factor);
}

static void draw_frame(const Panels *panels)
{
    float ratio = (float)relative_width(panels, side_in_pixels(panels, 0), side_in_pixels(panels, 1));
    float width = panels->width * fminf(ratio, 1);
    float height = panels->height / fmaxf(ratio, 1);
    if (panels->width - width > 1 || panels->height - height > 1)
        gui_draw_crop((GuiRect){(panels->width - width) / 2, (panels->height - height) / 2, width, height});
}

static void draw_papers(int *values)
{
    int *sides = &values[SETTING_PRINT_WIDTH];
    bool is_tall = sides[1] > sides[0];
    for (int i = 0; i < PAPERS; i++) {
        const Paper *paper = &papers[values[SETTING_PRINT_IN_INCHES]][i];
        bool is_chosen = sides[is_tall] == paper->long_side && sides[!is_tall] == paper->short_side;
        if (gui_button(paper->name, is_chosen ? GUI_CHOSEN_TAB : GUI_PLAIN, gui_share_of_width(PAPERS + 1))) {
            sides[is_tall] = paper->long_side;
            sides[!is_tall] = paper->short_side;
        }
        gui_same_line();
    }
    if (gui_button("Turn", GUI_PLAIN, gui_share_of_width(PAPERS + 1))) {
        int width = sides[0];
        sides[0] = sides[1];
        sides[1] = width;
    }
    gui_tooltip("Between landscape and portrait");
}

static void edit_side(int *values, const char *label, Setting side)
{
    double unit = STORED_IN_AN_INCH / (values[SETTING_PRINT_IN_INCHES] ? 1 : CM_IN_AN_INCH);
    double length = values[side] / unit;
    if (gui_number(label, &length))
        values[side] =
            (int)fmin(fmax(round(length * unit), setting_facts[side].least), setting_facts[side].most);
}

static void draw_print_size(Panels *panels)
{
    static const char *const units[] = {"Centimetres", "Inches"};
    int *values = panels->settings.values;
    draw_papers(values);
    edit_side(values, "Width", SETTING_PRINT_WIDTH);
    edit_side(values, "Height", SETTING_PRINT_HEIGHT);
    gui_choice("Unit", &values[SETTING_PRINT_IN_INCHES], units, SDL_arraysize(units));
    edit_setting(panels, "DPI", SETTING_PRINT_DPI);
    char text[64];
    SDL_snprintf(text, sizeof text, "%d x %d pixels", side_in_pixels(panels, 0), side_in_pixels(panels, 1));
    gui_paragraph(GUI_DIM, text);
}

static void draw_format(Panels *panels)
{
    int *values = panels->settings.values;
    const char *labels[SDL_arraysize(formats)];
    for (size_t i = 0; i < SDL_arraysize(formats); i++)
        labels[i] = formats[i].label;
    int index = chosen_format(panels);
    if (!gui_choice("Format", &index, labels, format_count(panels)))
        return;
    values[SETTING_PICTURE_IS_JPEG] = formats[index].stored < 0;
    values[SETTING_PICTURE_FORMAT] = SDL_max(formats[index].stored, 0);
}

void picture_controls_draw(Panels *panels)
{
    if (panels->exports.is_print)
        draw_print_size(panels);
    else
        export_size_draw(panels, SETTING_PICTURE_WIDTH);
    edit_setting(panels, "Samples", SETTING_PICTURE_SAMPLES);
    draw_format(panels);
    draw_frame(panels);
}
