// The view as text to read and edit, and the iteration limit by hand.
#include "app/panels/panels_state.h"

#include "render/formats/view_text.h"
#include "render/view/home.h"
#include "render/view/matrix_parts.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    const char *label, *hint;
} field_texts[GO_FIELDS] = {
    {"Re", "-0.75"},        {"Im", "0.1"},           {"Zoom", "1e100"},
    {"Iterations", "auto"}, {"Rotation", "degrees"}, {"Julia c", "Re, Im, or off"},
};

// Leaves them empty if memory runs out.
static void fill_points(GuiText *fields, const View *view)
{
    ViewText text;
    Error error;
    Builder builder = {0};
    bool ok = view_text_make(&text, view, &error);
    if (ok && view->is_julia)
        builder_add(&builder, "%s, %s", text.julia_re, text.julia_im);
    else
        builder_add(&builder, "off");
    char *julia = builder_finish(&builder, &error);
    gui_text_set(&fields[GO_RE], ok ? text.re : "");
    gui_text_set(&fields[GO_IM], ok ? text.im : "");
    gui_text_set(&fields[GO_JULIA], julia ? julia : "");
    free(julia);
    view_text_release(&text);
}

static uint64_t chosen_limit(const Explorer *explorer)
{
    return explorer_status(explorer)->limit_source == LIMIT_AUTOMATIC ? LOCATION_AUTOMATIC_LIMIT
                                                                      : explorer_location(explorer)->limit;
}

static bool is_stale(const GoToPage *page, const Explorer *explorer)
{
    return page->shown.limit != chosen_limit(explorer) ||
           !view_equal(&page->shown.view, &explorer_location(explorer)->view);
}

static void fill_fields(Panels *panels)
{
    GoToPage *page = &panels->go_to;
    const View *view = &page->shown.view;
    char limit[32] = "auto";
    location_copy(&page->shown, explorer_location(panels->explorer));
    page->shown.limit = chosen_limit(panels->explorer);
    if (page->shown.limit != LOCATION_AUTOMATIC_LIMIT)
        snprintf(limit, sizeof limit, "%" PRIu64, page->shown.limit);
    fill_points(page->fields, view);
    gui_text_set(&page->fields[GO_ZOOM], decimal_of_magnitude(view->zoom).text);
    gui_text_set(&page->fields[GO_LIMIT], limit);
    gui_text_set(&page->fields[GO_ROTATION], decimal_rounded(matrix_to_parts(view->matrix).rotation, 6).text);
    for (int i = 0; i < GO_FIELDS; i++)
        page->edited[i] = false;
    page->problem.kind = ERROR_NONE;
}

static int count_edited(const GoToPage *page)
{
    int count = 0;
    for (int i = 0; i < GO_FIELDS; i++)
        count += page->edited[i];
    return count;
}

static const char *edited_text(const GoToPage *page, GoToField field)
{
    return page->edited[field] ? page->fields[field].data : NULL;
}

static void go(Panels *panels)
{
    GoToPage *page = &panels->go_to;
    LocationEdit edit = {.re = edited_text(page, GO_RE),
                         .im = edited_text(page, GO_IM),
                         .zoom = edited_text(page, GO_ZOOM),
                         .iterations = edited_text(page, GO_LIMIT),
                         .rotate = edited_text(page, GO_ROTATION),
                         .julia = edited_text(page, GO_JULIA)};
    bool was_julia = page->shown.view.is_julia;
    if (!location_edit(&page->shown, &edit, &page->problem))
        return;
    // A place in one kind of set means nothing in the other.
    if (page->shown.view.is_julia != was_julia && !edit.re && !edit.im && !edit.zoom && !edit.rotate)
        view_go_home(&page->shown.view);
    if (!edit.iterations && explorer_status(panels->explorer)->limit_source == LIMIT_SAVED)
        page->shown.limit = LOCATION_AUTOMATIC_LIMIT; // it was for the place that is being left
    if (count_edited(page) > page->edited[GO_LIMIT]) {
        page->shown.colouring = explorer_location(panels->explorer)->colouring;
        page->shown.colouring.fit = (ColourFit){0};
        if (edit.re || edit.im || edit.zoom || edit.julia)
            colouring_leave_place(&page->shown.colouring);
        explorer_go_to(panels->explorer, &page->shown);
    }
    if (count_edited(page) > 0)
        explorer_set_limit(panels->explorer, page->shown.limit);
    panels_show(panels, PAGE_NONE, false);
}

static void draw_buttons(Panels *panels)
{
    float width = gui_share_of_width(2);
    gui_heading("The whole location");
    action_button(panels, "Copy", ACTION_COPY, GUI_PLAIN, width);
    gui_same_line();
    action_button(panels, "Paste", ACTION_PASTE, GUI_PLAIN, width);
    action_button(panels, "Open...", ACTION_OPEN, GUI_PLAIN, width);
    gui_same_line();
    action_button(panels, "Save...", ACTION_SAVE_LOCATION, GUI_PLAIN, width);
    action_button(panels, "Back", ACTION_BACK, GUI_PLAIN, width);
    gui_same_line();
    action_button(panels, "Forward", ACTION_FORWARD, GUI_PLAIN, width);
}

void go_to_page_draw(Panels *panels)
{
    GoToPage *page = &panels->go_to;
    // Long numbers take a while to print, so the fields follow the view only when it rests.
    bool follows = count_edited(page) == 0 && explorer_status(panels->explorer)->complete &&
                   is_stale(page, panels->explorer);
    if (panels->page_is_new || follows)
        fill_fields(panels);
    int focus = panels->page_is_new ? GO_RE : page->entered;
    page->entered = GO_FIELDS;
    for (int i = 0; i < GO_FIELDS; i++) {
        if (i == focus)
            gui_focus_next();
        GuiEdit edit = gui_field(field_texts[i].label, &page->fields[i], field_texts[i].hint);
        page->edited[i] |= edit == GUI_EDITED;
        if (edit == GUI_ENTERED)
            page->entered = i;
    }
    if (page->problem.kind != ERROR_NONE)
        gui_paragraph(GUI_ERROR, page->problem.text);
    if (gui_button("Go", GUI_PRIMARY, gui_share_of_width(1)) || page->entered != GO_FIELDS)
        go(panels);
    draw_buttons(panels);
}
