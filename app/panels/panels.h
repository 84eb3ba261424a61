// The status line, the panels and what they store: settings, bookmarks, palettes and the last view.
#pragma once

#include "app/explorer/explorer.h"
#include "render/tour/tour.h"

#include <SDL_events.h>

typedef struct Panels Panels;

// Replaces `location` with the last run's view, if there is one. Needs no window.
bool panels_last_location(Location *location);

// The window's OpenGL context must be current, here and in the calls below.
Panels *panels_open(SDL_Window *window, Explorer *explorer, Error *error);

// Brings back the last run's Back and Forward. Without this call, closing leaves the stored ones alone.
void panels_restore_history(Panels *panels);

// Stores the view and the settings, and stops any export. Accepts NULL.
void panels_close(Panels *panels);

// True if the event was meant for the panels alone.
bool panels_event(Panels *panels, const SDL_Event *event);

// As a tap on the action's key. What is not for the panels is passed on to the explorer.
void panels_act(Panels *panels, Action action);

void panels_open_menu(Panels *panels, bool by_keyboard); // at the pointer
bool panels_show_a_page(const Panels *panels);

// Draws over the picture. True if another frame should follow at once; for a later one, the panels push an
// SDL_USEREVENT. Call it for every event, even while the window is minimised.
bool panels_draw(Panels *panels);

// Opens a tour or a file's entries on their panel, and anything else as explorer_open_file does.
void panels_open_file(Panels *panels, const char *path);

// Opens a copy of a tour that has been read from `path` already.
void panels_show_tour(Panels *panels, const Tour *tour, const char *path);

// Lists the entries of the file that the window opened on. `entry` is the one that it shows.
void panels_list_entries(Panels *panels, const char *path, const char *entry, bool brings_up);
