#include "app/panels/panels_state.h"

#include "render/base/file.h"

#include <stdlib.h>

enum { COLUMNS = 3 };

typedef struct EntryTask {
    IoTask task;
    EntryList *list;
    int index;

    char path[PATH_CAPACITY];
    EntryName entry;
    EntriesUse use;

    Location location;
    bool colours_only;
} EntryTask;

// The caller fills it in and posts it. NULL after a failure, which the user has been told of.
static EntryTask *new_task(Panels *panels, bool (*run)(IoTask *, Error *), void (*finish)(IoTask *, void *))
{
    EntriesTab *tab = &panels->entries;
    Error error;
    EntryTask *task = calloc(1, sizeof *task);
    if (!task) {
        error_no_memory(&error, "a file's entries");
    } else if (tab->queue || (tab->queue = io_queue_open(&error))) {
        task->task = (IoTask){.run = run, .finish = finish};
        SDL_AtomicAdd(&tab->interruptions, 1);
        return task;
    }
    free(task);
    explorer_say(panels->explorer, true, "%s", error.text);
    return NULL;
}

static bool load_entry(IoTask *task, Error *error)
{
    EntryTask *self = (EntryTask *)task;
    return entry_list_load(self->list, self->index, &self->location, error);
}

static void show_entry(IoTask *task, void *context)
{
    Panels *panels = context;
    EntryTask *self = (EntryTask *)task;
    if (task->error.kind != ERROR_NONE)
        explorer_say(panels->explorer, true, "%s", task->error.text);
    else if (!panels->is_closing)
        explorer_show_opened(panels->explorer, &self->location, self->colours_only);
    location_clear(&self->location);
}

static void choose(Panels *panels, int index)
{
    EntriesTab *tab = &panels->entries;
    EntryTask *task = new_task(panels, load_entry, show_entry);
    if (!task)
        return;
    task->list = tab->list;
    task->index = tab->chosen = index;
    task->colours_only = entry_list_kind(tab->list, index) == ENTRY_PALETTE;
    location_init(&task->location);
    location_copy(&task->location, explorer_location(panels->explorer));
    if (!task->colours_only)
        colouring_leave_place(&task->location.colouring);
    io_queue_post(tab->queue, &task->task);
}

static bool is_usable(const EntriesTab *tab, int index)
{
    EntryKind kind = entry_list_kind(tab->list, index);
    return kind == ENTRY_LOCATION || kind == ENTRY_PALETTE;
}

static void find_matches(EntriesTab *tab)
{
    tab->match_count = tab->unusable_count = 0;
    for (int i = 0; i < entry_list_count(tab->list); i++) {
        if (tab->search.data && !entry_list_matches(tab->list, i, tab->search.data))
            continue;
        tab->unusable_count += !is_usable(tab, i);
        if (tab->shows_unusable || is_usable(tab, i))
            tab->matches[tab->match_count++] = i;
    }
}

static bool read_list(IoTask *task, Error *error)
{
    EntryTask *self = (EntryTask *)task;
    self->list = entry_list_open(self->path, error);
    if (self->list)
        self->index = entry_list_find(self->list, self->entry.text);
    return self->list != NULL;
}

static bool free_list(IoTask *task, Error *error)
{
    (void)error;
    entry_list_close(((EntryTask *)task)->list);
    return true;
}

// Takes over the task's list, unless memory runs out.
static bool replace_list(Panels *panels, const EntryTask *source)
{
    EntriesTab *tab = &panels->entries;
    int *matches = malloc((size_t)entry_list_count(source->list) * sizeof *matches);
    EntryTask *freeing = matches ? new_task(panels, free_list, NULL) : NULL;
    if (!freeing) {
        free(matches);
        return false;
    }
    freeing->list = tab->list;
    io_queue_post(tab->queue, &freeing->task);
    entry_pictures_forget(tab);
    free(tab->matches);
    tab->matches = matches;
    tab->list = source->list;
    tab->chosen = source->index;
    tab->is_new = true;
    text_copy_line(tab->file_name, sizeof tab->file_name, span_of(path_name(source->path)));
    gui_text_set(&tab->search, "");
    tab->shows_unusable = source->index >= 0 && !is_usable(tab, source->index);
    find_matches(tab);
    return true;
}

// A file with no choice to make, or that cannot be read, is opened as any other is.
static void take_list(IoTask *task, void *context)
{
    Panels *panels = context;
    EntryTask *self = (EntryTask *)task;
    if (panels->is_closing || !self->list || entry_list_count(self->list) < 2 ||
        !replace_list(panels, self)) {
        entry_list_close(self->list);
        if (self->use == ENTRIES_OPEN && !panels->is_closing)
            explorer_open_file(panels->explorer, self->path);
        return;
    }
    panels->places.tab = TAB_ENTRIES;
    if (self->use != ENTRIES_KEEP)
        panels_show(panels, PAGE_PLACES, false);
    if (self->use == ENTRIES_OPEN)
        choose(panels, self->index);
}

void entries_open(Panels *panels, const char *path, const char *entry, EntriesUse use)
{
    EntryTask *task = new_task(panels, read_list, take_list);
    if (!task)
        return;
    SDL_strlcpy(task->path, path, sizeof task->path);
    SDL_strlcpy(task->entry.text, entry, sizeof task->entry.text);
    task->use = use;
    io_queue_post(panels->entries.queue, &task->task);
}

void entries_tab_close(Panels *panels)
{
    EntriesTab *tab = &panels->entries;
    SDL_AtomicAdd(&tab->interruptions, 1);
    io_queue_close(tab->queue, panels);
    entry_pictures_forget(tab);
    entry_list_close(tab->list);
    free(tab->search.data);
    free(tab->matches);
}

static void draw_row(void *context, int row)
{
    Panels *panels = context;
    EntriesTab *tab = &panels->entries;
    for (int i = row * COLUMNS; i < SDL_min((row + 1) * COLUMNS, tab->match_count); i++) {
        int index = tab->matches[i];
        GuiArea area = grid_cell(i, COLUMNS);
        if (area.visible) {
            EntryName name = entry_list_name(tab->list, index);
            char tip[sizeof name + 64];
            snprintf(tip, sizeof tip, "#%d  %s%s", index + 1, name.text,
                     is_usable(tab, index) ? "" : "\nIt cannot be drawn; choose it to see why.");
            grid_cell_draw(&area, is_usable(tab, index) ? entry_picture_texture(tab, index) : 0, name.text,
                           index == tab->chosen);
            gui_tooltip(tip);
        }
        if (area.activated)
            choose(panels, index);
    }
}

void entries_tab_draw(Panels *panels)
{
    EntriesTab *tab = &panels->entries;
    if (tab->is_new)
        gui_scroll_to_top();
    tab->is_new = false;
    GuiEdit edit = gui_field("Search", &tab->search, "part of a name");
    if (edit != GUI_UNTOUCHED)
        find_matches(tab);
    if (edit == GUI_ENTERED && tab->match_count > 0)
        choose(panels, tab->matches[0]);
    char text[sizeof tab->file_name + 64];
    snprintf(text, sizeof text, "Also the %d that cannot be drawn###unusable", tab->unusable_count);
    if (tab->unusable_count > 0 && gui_check(text, &tab->shows_unusable))
        find_matches(tab);
    int count = entry_list_count(tab->list);
    if (tab->match_count < count)
        snprintf(text, sizeof text, "%d of the %d entries in %s", tab->match_count, count, tab->file_name);
    else
        snprintf(text, sizeof text, "The %d entries in %s", count, tab->file_name);
    gui_paragraph(GUI_DIM, text);
    gui_rows((tab->match_count + COLUMNS - 1) / COLUMNS, draw_row, panels);
    entry_pictures_tend(tab);
}
