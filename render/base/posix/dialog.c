// File dialogs by way of zenity, which prints the chosen path.
#include "render/base/posix/child.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Dialog {
    Child *zenity; // NULL once it has answered
    DialogState state;
    char path[PATH_CAPACITY];
};

static Child *start_zenity(const DialogRequest *request, Error *error)
{
    char program[PATH_CAPACITY], start[2 * PATH_CAPACITY + 16], title[256], filter[512];
    if (!platform_find_program("zenity", program)) {
        error_set(error, ERROR_RUNNING, "file dialogs need zenity (sudo apt install zenity)");
        return NULL;
    }
    snprintf(title, sizeof title, "--title=%s", request->title);
    const char *arguments[10] = {program, "--file-selection", title};
    size_t count = 3;
    if (request->kind == DIALOG_SAVE) {
        arguments[count++] = "--save";
        arguments[count++] = "--confirm-overwrite";
    }
    if (request->start) {
        char working[PATH_CAPACITY]; // zenity passes over the folder of a relative path
        if (request->start[0] != '/' && getcwd(working, sizeof working))
            snprintf(start, sizeof start, "--filename=%s/%s", working, request->start);
        else
            snprintf(start, sizeof start, "--filename=%s", request->start);
        arguments[count++] = start;
    }
    if (request->filter_name) {
        snprintf(filter, sizeof filter, "--file-filter=%s | %s", request->filter_name, request->patterns);
        arguments[count++] = filter;
        arguments[count] = "--file-filter=All files | *";
    }
    return child_start(arguments, CHILD_OUTPUT, error);
}

Dialog *dialog_open(const DialogRequest *request, Error *error)
{
    Dialog *dialog = calloc(1, sizeof *dialog);
    if (!dialog) {
        error_no_memory(error, "a dialog");
        return NULL;
    }
    dialog->zenity = start_zenity(request, error);
    if (dialog->zenity)
        return dialog;
    free(dialog);
    return NULL;
}

DialogState dialog_poll(Dialog *dialog, char path[PATH_CAPACITY])
{
    if (dialog->zenity && child_has_output(dialog->zenity)) {
        size_t length = child_read(dialog->zenity, dialog->path, sizeof dialog->path);
        Error refusal;
        bool chosen =
            child_finish(dialog->zenity, &refusal) && length > 1 && dialog->path[length - 1] == '\n';
        if (chosen)
            dialog->path[length - 1] = '\0';
        dialog->state = chosen ? DIALOG_CHOSEN : DIALOG_CANCELLED;
        dialog->zenity = NULL;
    }
    if (dialog->state == DIALOG_CHOSEN)
        SDL_strlcpy(path, dialog->path, PATH_CAPACITY);
    return dialog->state;
}

void dialog_close(Dialog *dialog)
{
    if (dialog)
        child_kill(dialog->zenity);
    free(dialog);
}
