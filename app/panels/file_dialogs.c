// The system's Open and Save dialogs, and what follows from their answers.
#include "app/panels/panels_state.h"

#define POLL_MS 100.0

bool suggest_path(const Panels *panels, const char *extension, char path[PATH_CAPACITY], Error *error)
{
    const char *folder = explorer_capture_folder(panels->explorer);
    char name[64] = "mandelscope";
    struct tm now;
    if (platform_local_time(time(NULL), &now))
        strftime(name, sizeof name, "mandelscope-%Y-%m-%d-%H%M%S", &now);
    SDL_strlcat(name, extension, sizeof name);
    if (folder)
        return folder_make(folder, error) && path_join(path, folder, name, error);
    return folder_for_user(FOLDER_PICTURES, path, error) && path_join(path, path, name, error);
}

void file_dialog_start(Panels *panels, DialogPurpose purpose, const char *extension)
{
    static const DialogRequest requests[] = {
        [FOR_OPENING] = {DIALOG_OPEN, "Open a location or a palette", NULL, "Locations and palettes",
                         "*.kfr *.png *.toml *.par *.xpf *.kfp *.map *.ugr *.ggr"},
        [FOR_SAVING_LOCATION] = {DIALOG_SAVE, "Save the location", NULL, "Locations and palettes",
                                 "*.kfr *.toml *.map"},
        [FOR_EXPORTING] = {DIALOG_SAVE, "Export", NULL, "Pictures and videos", "*.png *.exr *.npy *.mp4"},
    };
    if (panels->dialog)
        return;
    DialogRequest request = requests[purpose];
    char start[PATH_CAPACITY];
    Error error;
    if (extension && suggest_path(panels, extension, start, &error))
        request.start = start;
    panels->dialog = dialog_open(&request, &error);
    panels->dialog_purpose = purpose;
    if (!panels->dialog)
        explorer_say(panels->explorer, true, "%s", error.text);
}

// The dialog has asked about replacing the file that it names, and no other.
static void save_location_as(Panels *panels, char path[PATH_CAPACITY])
{
    if (!*path_extension(path)) {
        SDL_strlcat(path, ".kfr", PATH_CAPACITY);
        if (platform_path_facts(path).kind != PATH_MISSING) {
            explorer_say(panels->explorer, true, "%s exists: give its whole name to replace it",
                         path_name(path));
            return;
        }
    }
    persistence_save_location(panels, path);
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
        explorer_open_file(panels->explorer, path);
    else if (panels->dialog_purpose == FOR_SAVING_LOCATION)
        save_location_as(panels, path);
    else
        export_start(panels, path, false);
}
