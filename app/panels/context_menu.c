// The menu of the right button. The explorer's pointer stays where it was opened.
#include "app/panels/panels_state.h"

#define MENU_WIDTH 330.0f

static void item(Action *chosen, const char *text, Action action, bool is_ticked, bool is_enabled)
{
    char key[64];
    action_describe_key(action, key, sizeof key);
    if (gui_menu_item(text, key, is_ticked, is_enabled))
        *chosen = action;
}

static Action draw_items(Panels *panels)
{
    const ExplorerStatus *status = explorer_status(panels->explorer);
    const View *view = &explorer_location(panels->explorer)->view;
    bool has_minibrots = !view->is_julia, is_quadratic = view_is_quadratic(view);
    Action chosen = ACTION_NONE;
    item(&chosen, is_quadratic ? "Fly to the minibrot here" : "Fly to the mini-set here", ACTION_FIND, false,
         has_minibrots);
    item(&chosen,
         panels->settings.values[SETTING_PART_WAY_PERCENT] == 50 ? "Fly half-way to it"
                                                                 : "Fly part of the way to it",
         ACTION_FIND_PART_WAY, false, has_minibrots);
    part_way_draw(panels);
    item(&chosen, "Repeat the Julia morph", ACTION_REPEAT_MORPH, false, has_minibrots);
    item(&chosen, "Centre on a spiral or branch", ACTION_FIND_MISIUREWICZ, false, true);
    item(&chosen, view->is_julia ? "Leave the Julia set" : "Enter this Julia set", ACTION_JULIA_ENTER, false,
         true);
    item(&chosen, "Autopilot", ACTION_AUTOPILOT, status->autopilot, true);
    gui_menu_divider();
    item(&chosen, is_quadratic ? "Mark the minibrots" : "Mark the mini-sets", ACTION_MARKS,
         status->shows_marks, has_minibrots);
    item(&chosen, "Read-out and orbit", ACTION_READOUT, status->shows_readout, true);
    item(&chosen, "Julia inset", ACTION_JULIA_INSET, status->julia_inset, has_minibrots);
    gui_menu_divider();
    item(&chosen, "Bookmark this view", ACTION_BOOKMARK, false, true);
    item(&chosen, "Copy the location", ACTION_COPY, false, true);
    item(&chosen, "Copy the picture", ACTION_COPY_PICTURE, false, true);
    item(&chosen, "Back", ACTION_BACK, false, status->can_go_back);
    item(&chosen, "The whole set", ACTION_HOME, false, true);
    return chosen;
}

void panels_open_menu(Panels *panels, bool by_keyboard)
{
    panels->menu.is_wanted = true;
    panels->input.has_keyboard = by_keyboard;
}

void context_menu_draw(Panels *panels)
{
    ContextMenu *menu = &panels->menu;
    double x, y;
    explorer_pointer(panels->explorer, &x, &y);
    GuiPoint at = point_of_offset(panels, x, y);
    bool opens = menu->is_wanted && panels->input.count == 0; // the click itself would close it
    bool was_open = menu->is_open;
    menu->is_wanted &= !opens;
    if (opens)
        panels->input.pause_frames = FOCUS_FRAMES;
    menu->is_open = gui_context_menu_begin(opens ? &at : NULL, MENU_WIDTH);
    if (!menu->is_open) {
        panels->input.has_keyboard &= !was_open;
        return;
    }
    Action action = draw_items(panels);
    gui_menu_end();
    if (action != ACTION_NONE)
        panels_act(panels, action);
}

void context_menu_close(Panels *panels)
{
    if (!panels->menu.is_open)
        return;
    panels->menu.is_open = panels->input.has_keyboard = false;
    gui_drop_focus();
}
