// What comes after the layers: the interior, outlines, lighting, and adjustments of the whole.
#include "app/panels/panels_state.h"

static const GuiRange share = {0, 1, "%.2f", false};

static void draw_outline(Colouring *colouring)
{
    gui_slider("Outline", &colouring->outline, share);
    gui_slider("Outline width", &colouring->outline_width, (GuiRange){0.1, 100, "%.2f", true});
    Srgb shown = colouring->outline_has_colour ? colouring->outline_colour : colouring->interior;
    Srgb edited = shown;
    edit_srgb("Outline colour", &edited);
    if (!srgb_equal(edited, shown)) {
        colouring->outline_colour = edited;
        colouring->outline_has_colour = true;
    }
}

static void draw_lighting(Colouring *colouring)
{
    gui_slider("Lighting", &colouring->light, share);
    gui_slider("Relief", &colouring->light_depth, (GuiRange){0.1, 1000, "%.1f", true});
    gui_slider("Light from", &colouring->light_angle, (GuiRange){0, 360, "%.0f\xc2\xb0", false});
    gui_slider("Highlights", &colouring->shine, share);
    gui_slider("Gloss", &colouring->gloss, (GuiRange){1, 1000, "%.0f", true});
    gui_check("Hard light", &colouring->light_hard);
    gui_paragraph(GUI_DIM, "Outline and lighting need distances, which take longer to compute.");
}

static void draw_adjustments(Colouring *colouring)
{
    gui_slider("Hue", &colouring->hue, (GuiRange){-180, 180, "%.0f\xc2\xb0", false});
    gui_slider("Saturation", &colouring->saturation, (GuiRange){0, 2, "%.2f", false});
    gui_slider("Contrast", &colouring->contrast, (GuiRange){0.25, 4, "%.2f", true});
    gui_slider("Gamma", &colouring->gamma, (GuiRange){0.25, 4, "%.2f", true});
    gui_check("Dither", &colouring->dither);
}

void finish_tab_draw(Panels *panels, Colouring *colouring)
{
    (void)panels;
    edit_srgb("Interior", &colouring->interior);
    draw_outline(colouring);
    gui_gap();
    draw_lighting(colouring);
    gui_gap();
    draw_adjustments(colouring);
    if (gui_button("Reset the colours", GUI_PLAIN, gui_share_of_width(1)))
        colouring_init(colouring);
}
