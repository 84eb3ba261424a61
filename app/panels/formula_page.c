// The choice of formula, power and seed, and unskewing. Every change shows at once.
#include "app/panels/panels_state.h"

#include "app/panels/formula_picture.h"
#include "render/view/home.h"
#include "render/view/named_formulas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE_MS 250.0 // for one picture, before a moving slider asks for the next
enum { COLUMNS = 3 };

void formula_page_init(FormulaPage *page)
{
    view_init(&page->view);
}

void formula_page_clear(FormulaPage *page)
{
    for (int i = 0; i < MOST_NAMED_FORMULAS; i++)
        thumbnail_clear(&page->pictures[i]);
    free(page->opcodes.data);
    view_clear(&page->view);
}

void formula_page_note_edit(FormulaPage *page, FormulaControl control)
{
    page->is_pending = true;
    page->adds_to_history |= control == CONTROL_BUTTON || control != page->control;
    page->control = control;
}

static bool is_at_home(const View *view)
{
    View home;
    view_init(&home);
    view_copy(&home, view);
    view_go_home(&home);
    bool is_home = view_equal(&home, view);
    view_clear(&home);
    return is_home;
}

// An edit waits until the last one has been seen, or a moving slider would never show a picture.
void formula_page_tick(Panels *panels)
{
    FormulaPage *page = &panels->formula;
    const View *shown = &explorer_location(panels->explorer)->view;
    if (!page->is_pending)
        return;
    panels_wake_in(panels, 0);
    if (!explorer_status(panels->explorer)->is_current && panels->now_ms - page->shown_ms < PATIENCE_MS)
        return;
    // A seed changes a set little, so the same place is worth seeing with it.
    if (page->control != CONTROL_SEED || is_at_home(shown))
        view_go_home(&page->view);
    explorer_show_view(panels->explorer, &page->view, page->adds_to_history);
    page->is_pending = page->adds_to_history = false;
    page->shown_ms = panels->now_ms;
}

bool line_set_power(FormulaLine *line, int power)
{
    FoldedPower parts;
    if (!line_as_folded_power(line, &parts))
        return false;
    parts.power = power;
    *line = line_of_folded_power(parts);
    return true;
}

bool edit_power(int *power)
{
    double value = *power;
    gui_slider("Power", &value, (GuiRange){FORMULA_MIN_POWER, FORMULA_MAX_POWER, "%.0f", true});
    bool changed = (int)round(value) != *power;
    *power = (int)round(value);
    return changed;
}

static void draw_caption(const GuiArea *area, unsigned texture, const char *title, bool is_chosen)
{
    char caption[64];
    const char *last_word = strrchr(title, ' ');
    if (last_word && gui_text_width(title) > area->rect.width - 4)
        SDL_snprintf(caption, sizeof caption, "%.4s.%s", title, last_word);
    else
        SDL_strlcpy(caption, title, sizeof caption);
    grid_cell_draw(area, texture, caption, is_chosen);
    if (strcmp(caption, title) != 0)
        gui_tooltip(title);
}

// Makes one picture in a frame.
static void draw_named(Panels *panels, int power)
{
    FormulaPage *page = &panels->formula;
    int chosen = named_formula_of(&page->view.formula, &power);
    int count = SDL_min(named_formula_count(), MOST_NAMED_FORMULAS);
    bool has_made_one = false;
    for (int i = 0; i < count; i++) {
        GuiArea area = grid_cell(i, COLUMNS);
        if (!area.visible)
            continue;
        Formula formula = named_formula_make(i, power);
        if (page->picture_powers[i] != power && !has_made_one) {
            thumbnail_clear(&page->pictures[i]);
            formula_picture(&formula, &page->pictures[i]);
            page->picture_powers[i] = power;
            has_made_one = true;
            panels_wake_in(panels, 0);
        }
        draw_caption(&area, thumbnail_texture(&page->pictures[i]), named_formula_at(i)->title, i == chosen);
        if (area.activated) {
            page->view.formula = formula;
            formula_page_note_edit(page, CONTROL_BUTTON);
        }
    }
}

static void draw_power(FormulaPage *page, int power)
{
    Formula *formula = &page->view.formula;
    if (!edit_power(&power))
        return;
    for (int i = 0; i < formula->line_count; i++)
        if (line_set_power(&formula->lines[i], power))
            formula_page_note_edit(page, CONTROL_POWER);
}

static void draw_seed(FormulaPage *page)
{
    View *view = &page->view;
    GuiRange range = {-2, 2, "%.3f", false};
    bool changed = gui_slider("Seed, Re", &view->seed_re, range);
    changed |= gui_slider("Seed, Im", &view->seed_im, range);
    if (view_has_seed(view) && gui_button("Start from 0 again", GUI_PLAIN, gui_share_of_width(1))) {
        view->seed_re = view->seed_im = 0;
        changed = true;
    }
    if (changed)
        formula_page_note_edit(page, CONTROL_SEED);
}

static void draw_skew(Panels *panels)
{
    int *setting = &panels->settings.values[SETTING_UNSKEW_IN_FLIGHT];
    bool in_flight = *setting;
    action_button(panels, "Unskew", ACTION_UNSKEW, GUI_PLAIN, gui_share_of_width(2));
    gui_same_line();
    action_button(panels, "Upright", ACTION_UPRIGHT, GUI_PLAIN, gui_share_of_width(2));
    if (gui_check("Keep unskewed in flight", &in_flight)) {
        ExplorerPreferences preferences = explorer_preferences(panels->explorer);
        *setting = preferences.unskews_in_flight = in_flight;
        explorer_set_preferences(panels->explorer, preferences);
    }
    gui_tooltip("This needs distances, which take longer to compute");
}

void formula_page_draw(Panels *panels)
{
    FormulaPage *page = &panels->formula;
    const View *shown = &explorer_location(panels->explorer)->view;
    if (!page->is_pending && !view_equal(&page->view, shown)) {
        view_copy(&page->view, shown);
        page->control = CONTROL_BUTTON;
    }
    int power = line_degree(&page->view.formula.lines[0]);
    draw_named(panels, power);
    draw_power(page, power);
    if (!page->view.is_julia)
        draw_seed(page);
    draw_skew(panels);
    if (gui_section("Hybrid", page->view.formula.line_count > 1)) {
        gui_push_id(MOST_NAMED_FORMULAS);
        hybrid_editor_draw(page);
        gui_pop_id();
    }
    if (page->is_pending)
        panels_wake_in(panels, 0);
}
