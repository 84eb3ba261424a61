// Grids of thumbnails with captions.
#include "app/panels/panels_state.h"

#define CAPTION_HEIGHT 22.0f

GuiArea grid_cell(int index, int columns)
{
    float width = gui_share_of_width(columns);
    if (index % columns)
        gui_same_line();
    gui_push_id(index);
    GuiArea area = gui_area(width, width * THUMBNAIL_HEIGHT / THUMBNAIL_WIDTH + CAPTION_HEIGHT);
    gui_pop_id();
    return area;
}

void grid_cell_draw(const GuiArea *area, unsigned texture, const char *title, bool is_chosen)
{
    GuiRect picture = area->rect;
    picture.height -= CAPTION_HEIGHT;
    if (texture)
        gui_draw_texture(picture, texture);
    else
        gui_draw_box(picture, 0xffffff12);
    if (is_chosen || area->hovered)
        gui_draw_frame(picture, is_chosen ? GUI_ACCENT : GUI_TEXT);
    GuiRect caption = {picture.x + 2, picture.y + picture.height + 3, picture.width - 4, CAPTION_HEIGHT - 3};
    gui_draw_text(caption, is_chosen ? GUI_ACCENT : GUI_TEXT, title);
}
