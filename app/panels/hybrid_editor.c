// Edits a formula's list of lines, and the one that is chosen among them.
#include "app/panels/panels_state.h"

#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"

#include <string.h>

static Formula formula_of_line(const FormulaLine *line)
{
    return (Formula){1, {*line}};
}

static bool lines_differ(const FormulaLine *a, const FormulaLine *b)
{
    Formula first = formula_of_line(a), second = formula_of_line(b);
    return !formula_equal(&first, &second);
}

static void draw_list(FormulaPage *page)
{
    const Formula *formula = &page->view.formula;
    for (int i = 0; i < formula->line_count; i++) {
        Formula alone = formula_of_line(&formula->lines[i]);
        char text[LINE_TEXT_SIZE + 16];
        SDL_snprintf(text, sizeof text, "%d. %s###line", i + 1, formula_title(&alone).text);
        gui_push_id(i);
        if (gui_button(text, i == page->line ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(1)))
            page->line = i;
        gui_pop_id();
    }
}

static bool draw_buttons(Formula *formula, int *chosen)
{
    float width = gui_share_of_width(3);
    bool changed = false;
    FormulaLine *line = &formula->lines[*chosen];
    size_t from_chosen = (size_t)(formula->line_count - *chosen);
    if (gui_button("Add a line", GUI_PLAIN, width) && formula->line_count < FORMULA_MAX_LINES) {
        memmove(line + 1, line, from_chosen * sizeof *line);
        formula->line_count++;
        ++*chosen;
        changed = true;
    }
    gui_same_line();
    if (gui_button("Remove", GUI_PLAIN, width) && formula->line_count > 1) {
        memmove(line, line + 1, (from_chosen - 1) * sizeof *line);
        formula->line_count--;
        *chosen = SDL_min(*chosen, formula->line_count - 1);
        changed = true;
    }
    gui_same_line();
    if (gui_button("Move up", GUI_PLAIN, width) && *chosen > 0) {
        FormulaLine above = line[-1];
        line[-1] = *line;
        *line = above;
        --*chosen;
        changed = true;
    }
    return changed;
}

static bool draw_name(FormulaLine *line)
{
    const char *titles[MOST_NAMED_FORMULAS + 1];
    int count = SDL_min(named_formula_count(), MOST_NAMED_FORMULAS), power = line_degree(line);
    for (int i = 0; i < count; i++)
        titles[i] = named_formula_at(i)->title;
    titles[count] = "Other";
    int named = named_formula_of_line(line, &power);
    int index = named < 0 ? count : named;
    if (!gui_choice("This line", &index, titles, count + (named < 0)) || index == count)
        return false;
    *line = named_formula_line(index, power);
    return true;
}

// The field follows the line, unless the line has come from the field. Text that is no line waits for Enter
// before it is called a mistake.
static bool draw_opcodes(FormulaPage *page, FormulaLine *line)
{
    if (lines_differ(line, &page->typed)) {
        page->typed = *line;
        page->problem.kind = ERROR_NONE;
        gui_text_set(&page->opcodes, line_text(line).text);
    }
    if (page->was_refused) // or the correction would be taken for shortcuts
        gui_focus_next();
    GuiEdit edit = gui_field("Opcodes", &page->opcodes, "absx absy sqr add");
    if (page->problem.kind == ERROR_NONE) // or the tooltip would cover it
        gui_tooltip("store, sqr, mul, absx, absy, negx, negy and rot{degrees}, then add");
    if (edit != GUI_UNTOUCHED) {
        Error error;
        page->problem.kind = ERROR_NONE;
        if (!line_parse(page->opcodes.data, strlen(page->opcodes.data), &page->typed, &error) &&
            edit == GUI_ENTERED)
            page->problem = error;
    }
    page->was_refused = edit == GUI_ENTERED && page->problem.kind != ERROR_NONE;
    if (page->problem.kind != ERROR_NONE)
        gui_paragraph(GUI_ERROR, page->problem.text);
    if (page->was_refused)
        gui_scroll_to_last();
    bool changed = lines_differ(line, &page->typed);
    *line = page->typed;
    return changed;
}

void hybrid_editor_draw(FormulaPage *page)
{
    Formula *formula = &page->view.formula;
    page->line = SDL_min(page->line, formula->line_count - 1);
    gui_paragraph(GUI_DIM, "The lines take turns, one for each iteration.");
    if (draw_buttons(formula, &page->line))
        formula_page_note_edit(page, CONTROL_BUTTON);
    FormulaLine *line = &formula->lines[page->line];
    if (draw_name(line))
        formula_page_note_edit(page, CONTROL_BUTTON);
    int power = line_degree(line);
    if (edit_power(&power) && line_set_power(line, power))
        formula_page_note_edit(page, CONTROL_POWER);
    if (draw_opcodes(page, line))
        formula_page_note_edit(page, CONTROL_OPCODES);
    draw_list(page);
}
