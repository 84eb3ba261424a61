// The list of layers, and what the chosen one reads, how it maps that and how it is blended.
#include "app/panels/panels_state.h"

#include <math.h>

static const char *const source_labels[COLOUR_SOURCES] = {"Iterations",          "Stripes",
                                                          "Triangle inequality", "Curvature",
                                                          "Point trap",          "Cross trap",
                                                          "Circle trap",         "Distance",
                                                          "Final angle",         "Binary decomposition",
                                                          "Field lines",         "Image",
                                                          "Inside: period",      "Inside: multiplier",
                                                          "Inside: distance"};

static const char *const mapping_labels[MAPPING_COUNT] = {
    "Automatic", "Histogram",     "Linear",       "Square root",      "Logarithm",
    "Cube root", "Fourth root",   "Log of log",   "Arctangent",       "Range",
    "Slope",     "Root of slope", "Log of slope", "Slope, then count"};

static const char *const blend_labels[BLEND_MODE_COUNT] = {"Normal",     "Multiply", "Screen", "Overlay",
                                                           "Soft light", "Add",      "Darken", "Lighten",
                                                           "Difference", "Colour"};

// The top layer first.
void layer_list_draw(const Colouring *colouring, int *chosen)
{
    for (int i = colouring->layer_count - 1; i >= 0; i--) {
        const Layer *layer = &colouring->layers[i];
        char text[96];
        SDL_snprintf(text, sizeof text, "%d. %s%s%s###layer%d", i + 1, source_labels[layer->source],
                     i > 0 ? ", " : "", i > 0 ? blend_labels[layer->blend_mode] : "", i);
        if (gui_button(text, i == *chosen ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(1)))
            *chosen = i;
    }
}

static void draw_buttons(Colouring *colouring, int *chosen)
{
    float width = gui_share_of_width(3);
    int count = colouring->layer_count;
    if (gui_button("Add a layer", count < COLOUR_MAX_LAYERS ? GUI_PLAIN : GUI_IDLE, width) &&
        colouring_add_layer(colouring))
        *chosen = count;
    gui_same_line();
    if (gui_button("Remove", count > 1 ? GUI_PLAIN : GUI_IDLE, width)) {
        colouring_remove_layer(colouring, *chosen);
        *chosen = SDL_min(*chosen, colouring->layer_count - 1);
    }
    gui_same_line();
    if (gui_button("Move up", *chosen + 1 < count ? GUI_PLAIN : GUI_IDLE, width) && *chosen + 1 < count) {
        Layer above = colouring->layers[*chosen + 1];
        colouring->layers[*chosen + 1] = colouring->layers[*chosen];
        colouring->layers[(*chosen)++] = above;
    }
}

// These are shared by all layers.
static void draw_source_settings(Panels *panels, Colouring *colouring, int source)
{
    GuiRange place = {-2, 2, "%.2f", false};
    double stripes = colouring->stripes;
    if (source == SOURCE_STRIPES &&
        gui_slider("Stripes", &stripes, (GuiRange){1, MAX_STRIPES, "%.0f", false}))
        colouring->stripes = (int)round(stripes);
    if (source >= SOURCE_TRAP_POINT && source <= SOURCE_TRAP_CIRCLE) {
        gui_slider("Trap, Re", &colouring->trap_x, place);
        gui_slider("Trap, Im", &colouring->trap_y, place);
    }
    if (source == SOURCE_TRAP_CIRCLE)
        gui_slider("Trap radius", &colouring->trap_radius, (GuiRange){0, 2, "%.2f", false});
    if (source == SOURCE_TEXTURE && gui_button("Choose an image...", GUI_PLAIN, gui_share_of_width(1)))
        file_dialog_start(panels, FOR_PHOTO, NULL);
}

static void draw_mapping(Layer *layer, const ColourFit *fit)
{
    const char *labels[MAPPING_COUNT];
    int mappings[MAPPING_COUNT], count = 0, index = 0;
    for (int mapping = 0; mapping < MAPPING_COUNT; mapping++)
        if (source_accepts_mapping(layer->source, mapping)) {
            index = mapping == layer->mapping ? count : index;
            labels[count] = mapping_labels[mapping];
            mappings[count++] = mapping;
        }
    if (count > 1 && gui_choice("Mapping", &index, labels, count)) {
        layer->count_shift = 0; // the mapping is no longer a file's
        layer_set_mapping(layer, fit, mappings[index]);
    }
}

// The slider is relative to the density that suits the picture, which differs vastly between mappings. A
// file's own may lie far beyond either end.
static void draw_density(Layer *layer, const ColourFit *fit)
{
    double suitable = layer_suitable_density(layer, fit);
    double relative = layer_density(layer, fit) / suitable;
    GuiRange range = {1.0 / 32, 32, "%.2f \xc3\x97", true};
    if (relative < range.low || relative > range.high)
        range.format = "%.3g \xc3\x97";
    if (gui_slider("Density", &relative, range))
        layer->density = SDL_clamp(relative * suitable, COLOURING_MIN_DENSITY, COLOURING_MAX_DENSITY);
    if (suitable == 1 && !layer_mapping_is_imported(layer))
        return;
    char text[128];
    snprintf(text, sizeof text, "That is %.3g%s; %.3g suits this picture.", layer_density(layer, fit),
             layer_mapping_is_imported(layer) ? ", imported" : "", suitable);
    gui_paragraph(GUI_DIM, text);
}

static void draw_wave(Wave *wave)
{
    static const char *const part_labels[WAVE_PART_COUNT] = {"Hue", "Saturation", "Value"};
    int part = (int)wave->part;
    if (gui_choice("Wave of", &part, part_labels, WAVE_PART_COUNT))
        wave->part = (WavePart)part;
    if (wave->length > 0)
        gui_slider("Length", &wave->length, (GuiRange){0.01, 100, "%.3g turns", true});
    else
        gui_slider("Level", &wave->level, (GuiRange){0, 1, "%.2f", false});
    bool is_still = wave->length == 0;
    if (gui_check("Holds still", &is_still))
        wave->length = is_still ? 0 : 1;
}

static void draw_waves(Layer *layer)
{
    gui_check("Waves in place of the palette", &layer->uses_waves);
    if (!layer->uses_waves)
        return;
    for (int i = 0; i < layer->wave_count; i++) {
        gui_push_id(i);
        draw_wave(&layer->waves[i]);
        gui_same_line();
        if (gui_button("Remove the wave", layer->wave_count > 1 ? GUI_PLAIN : GUI_IDLE, 0) &&
            layer->wave_count > 1)
            SDL_memmove(&layer->waves[i], &layer->waves[i + 1],
                        (size_t)(--layer->wave_count - i) * sizeof(Wave));
        gui_pop_id();
    }
    if (layer->wave_count < COLOUR_MAX_WAVES && gui_button("Add a wave", GUI_PLAIN, gui_share_of_width(1)))
        layer->waves[layer->wave_count++] = (Wave){WAVE_VALUE, 0.3, 0};
}

static void draw_freeze(Explorer *explorer)
{
    bool is_frozen = explorer_status(explorer)->fit_is_frozen;
    if (gui_check("Freeze the automatic fit", &is_frozen))
        explorer_freeze_fit(explorer, is_frozen);
    gui_tooltip("Each point keeps its colour while you move, until the next jump");
}

void layers_tab_draw(Panels *panels, Colouring *colouring)
{
    int *chosen = &panels->colour.layer;
    draw_buttons(colouring, chosen);
    if (colouring->layer_count > 1)
        layer_list_draw(colouring, chosen);
    Layer *layer = &colouring->layers[*chosen];
    int source = layer->source;
    if (gui_choice("Source", &source, source_labels, COLOUR_SOURCES))
        layer_set_source(layer, source);
    draw_source_settings(panels, colouring, source);
    draw_mapping(layer, &colouring->fit);
    draw_density(layer, &colouring->fit);
    double offset = layer->offset - floor(layer->offset);
    if (gui_slider("Offset", &offset, (GuiRange){0, 0.999, "%.3f", false}))
        layer->offset = offset;
    if (*chosen == 0)
        gui_slider("Cycling", &colouring->cycle_speed, (GuiRange){-0.5, 0.5, "%.2f turns a second", false});
    else
        gui_choice("Blend", &layer->blend_mode, blend_labels, BLEND_MODE_COUNT);
    gui_slider("Opacity", &layer->opacity, (GuiRange){0, 1, "%.2f", false});
    if (source == SOURCE_ITERATIONS) {
        gui_slider("Phase", &layer->phase, (GuiRange){-2, 2, "%.2f turns", false});
        gui_check("Bands", &layer->flat);
        gui_same_line();
    }
    draw_freeze(panels->explorer);
    draw_waves(layer);
}
