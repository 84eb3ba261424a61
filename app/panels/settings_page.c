// The settings, and the list of controls.
#include "app/panels/panels_state.h"

#include <math.h>
#include <string.h>

#define KEYS_WIDTH 190.0f

bool edit_setting(Panels *panels, const char *label, Setting setting)
{
    const SettingFacts *facts = &setting_facts[setting];
    return gui_integer(label, &panels->settings.values[setting], facts->least, facts->most);
}

void settings_apply(Panels *panels)
{
    const int *values = panels->settings.values;
    ExplorerPreferences preferences = explorer_preferences(panels->explorer);
    if (values[SETTING_FLIGHT_TENTHS])
        preferences.flight_speed = values[SETTING_FLIGHT_TENTHS] / 10.0;
    if (values[SETTING_SAMPLES])
        preferences.samples = values[SETTING_SAMPLES];
    preferences.unskews_in_flight = values[SETTING_UNSKEW_IN_FLIGHT];
    preferences.part_way = values[SETTING_PART_WAY_PERCENT] / 100.0;
    explorer_set_preferences(panels->explorer, preferences);
}

void part_way_draw(Panels *panels)
{
    int *stored = &panels->settings.values[SETTING_PART_WAY_PERCENT];
    double percent = *stored;
    if (gui_slider("Part way", &percent, (GuiRange){1, 100, "%.0f%% of the way", false})) {
        ExplorerPreferences preferences = explorer_preferences(panels->explorer);
        *stored = (int)round(percent);
        preferences.part_way = *stored / 100.0;
        explorer_set_preferences(panels->explorer, preferences);
    }
    gui_tooltip("Where Shift+M and R stop. The pattern appears twice at 50%, and four times at 75%.");
}

static void draw_preferences(Panels *panels)
{
    int *values = panels->settings.values;
    ExplorerPreferences preferences = explorer_preferences(panels->explorer);
    GuiRange speeds = {0.2, setting_facts[SETTING_FLIGHT_TENTHS].most / 10.0, "%.1f doublings a second",
                       false};
    if (gui_slider("Flight speed", &preferences.flight_speed, speeds)) {
        values[SETTING_FLIGHT_TENTHS] = (int)round(10 * preferences.flight_speed);
        explorer_set_preferences(panels->explorer, preferences);
    }
    double samples = preferences.samples;
    GuiRange counts = {1, setting_facts[SETTING_SAMPLES].most, "%.0f samples a pixel", true};
    if (gui_slider("Antialiasing", &samples, counts)) {
        values[SETTING_SAMPLES] = preferences.samples = (int)samples;
        explorer_set_preferences(panels->explorer, preferences);
    }
}

void settings_page_draw(Panels *panels)
{
    static const char *const sizes[] = {"75%", "100%", "125%", "150%", "175%", "200%"};
    int *values = panels->settings.values;
    draw_preferences(panels);
    int size = (values[SETTING_INTERFACE_PERCENT] - 75) / 25;
    if (gui_choice("Panel size", &size, sizes, SDL_arraysize(sizes)))
        values[SETTING_INTERFACE_PERCENT] = 75 + 25 * size;
    bool restores = values[SETTING_RESTORE_VIEW];
    if (gui_check("Start at the last view", &restores))
        values[SETTING_RESTORE_VIEW] = restores;
    part_way_draw(panels);
    action_button(panels, "Full screen", ACTION_FULL_SCREEN, GUI_PLAIN, gui_share_of_width(1));

    const ExplorerStatus *status = explorer_status(panels->explorer);
    char folder[PATH_CAPACITY];
    gui_heading("Mandelscope " MANDELSCOPE_VERSION);
    gui_pair("Devices", status->devices, 96);
    gui_pair("Method", status->method, 96);
    gui_pair("Arithmetic", status->arithmetic, 96);
    if (platform_user_folder(FOLDER_SETTINGS, folder))
        gui_pair("Stored in", folder, 96);
}

void help_page_draw(Panels *panels)
{
    (void)panels;
    for (size_t row = 0; row < binding_count; row++) {
        char keys[128];
        if (row == 0 || strcmp(bindings[row].group, bindings[row - 1].group) != 0)
            gui_heading(bindings[row].group);
        binding_describe(&bindings[row], keys, sizeof keys);
        gui_pair(keys, bindings[row].description, KEYS_WIDTH);
    }
    gui_heading("In a panel");
    gui_pair("Arrows", "Move, or change a value", KEYS_WIDTH);
    gui_pair("Enter", "Press, or type a value", KEYS_WIDTH);
    gui_pair("Escape", "Close", KEYS_WIDTH);
}
