// The system's Open and Save dialogs, and what follows from their answers.
#include "app/panels/panels_state.h"

#define POLL_MS 100.0

static void open_dialog(Panels *panels, const char *start)
{
    static const DialogRequest requests[] = {
        [FOR_OPENING] = {DIALOG_OPEN, "Open a location, a palette or a tour", NULL,
                         "Locations, palettes and tours",
                         "*.kfr *.png *.jpg *.jpeg *.toml *.par *.upr *.fdn *.xpf *.kfp *.map *.ugr *.ggr"},
        [FOR_PHOTO] = {DIALOG_OPEN, "Open a photograph", NULL, "Pictures", "*.png *.jpg *.jpeg"},
        [FOR_SAVING_LOCATION] = {DIALOG_SAVE, "Save the location", NULL, "Locations and palettes",
                                 "*.kfr *.toml *.map"},
        [FOR_EXPORTING] = {DIALOG_SAVE, "Export", NULL, "Pictures and videos",
                           "*.png *.jpg *.exr *.npy *.mp4 *.mkv *.mov *.webm"},
        [FOR_SAVING_TOUR] = {DIALOG_SAVE, "Save the tour", NULL, "Tours", "*.toml"},
        [FOR_SOUND] = {DIALOG_OPEN, "Choose a soundtrack", NULL, "Sounds",
                       "*.mp3 *.flac *.wav *.ogg *.opus *.m4a *.aac"},
        [FOR_FILMING] = {DIALOG_SAVE, "Export the film", NULL, "Videos", "*.mp4 *.mkv *.mov *.webm *.png"},
    };
    if (panels->dialog || panels->is_closing)
        return;
    DialogRequest request = requests[panels->dialog_purpose];
    request.start = start;
    Error error;
    panels->dialog = dialog_open(&request, &error);
    if (!panels->dialog)
        explorer_say(panels->explorer, true, "%s", error.text);
}

static void open_at_suggestion(Panels *panels, const char *path, const Error *failure)
{
    open_dialog(panels, failure ? NULL : path);
}

void file_dialog_start(Panels *panels, DialogPurpose purpose, const char *extension)
{
    if (panels->dialog)
        return;
    panels->dialog_purpose = purpose;
    if (extension)
        persistence_suggest_path(panels, extension, open_at_suggestion);
    else
        open_dialog(panels, NULL);
}

static void take_sound(Panels *panels, const char *path)
{
    gui_text_set(&panels->tour.audio, path);
    tour_set_sound(panels, path);
}

void file_dialog_tick(Panels *panels)
{
    if (!panels->dialog)
        return;
    char path[PATH_CAPACITY];
    DialogState state = dialog_poll(panels->dialog, path);
    if (state == DIALOG_WAITING) {
        panels_wake_in(panels, POLL_MS);
        return;
    }
    dialog_close(panels->dialog);
    panels->dialog = NULL;
    if (state != DIALOG_CHOSEN)
        return;
    if (panels->dialog_purpose == FOR_OPENING)
        panels_open_file(panels, path);
    else if (panels->dialog_purpose == FOR_SAVING_TOUR)
        tour_save_as(panels, path);
    else if (panels->dialog_purpose == FOR_SOUND)
        take_sound(panels, path);
    else if (panels->dialog_purpose == FOR_FILMING)
        tour_start_film(panels, path, false);
    else if (panels->dialog_purpose == FOR_PHOTO)
        explorer_open_photo(panels->explorer, path);
    else if (panels->dialog_purpose == FOR_SAVING_LOCATION)
        persistence_save_location(panels, path);
    else
        export_start(panels, path, false);
}
