// The common file dialogs, each on a thread of its own.
#include "render/base/win32/utf16.h"

#include "render/base/file.h"

#include <SDL_atomic.h>
#include <SDL_thread.h>
#include <commdlg.h>
#include <objbase.h>
#include <stdlib.h>
#include <string.h>

struct Dialog {
    SDL_Thread *thread;
    SDL_atomic_t state; // a DialogState
    DialogKind kind;
    OPENFILENAMEW form;
    wchar_t title[256], filter[512], extension[32], folder[PATH_CAPACITY], path[PATH_CAPACITY];
};

static int run_dialog(void *context)
{
    Dialog *dialog = context;
    bool has_com = SUCCEEDED(CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE));
    BOOL chosen =
        dialog->kind == DIALOG_SAVE ? GetSaveFileNameW(&dialog->form) : GetOpenFileNameW(&dialog->form);
    if (has_com)
        CoUninitialize();
    SDL_AtomicSet(&dialog->state, chosen ? DIALOG_CHOSEN : DIALOG_CANCELLED);
    return 0;
}

static void replace_all(wchar_t *text, wchar_t from, wchar_t to)
{
    for (; *text; text++)
        if (*text == from)
            *text = to;
}

// Windows wants names and patterns in turn, each ending in a zero, and ';' between patterns.
static bool set_filter(Dialog *dialog, const DialogRequest *request)
{
    char filter[SDL_arraysize(dialog->filter)] = "";
    if (request->filter_name) {
        snprintf(filter, sizeof filter, "%s|%s|", request->filter_name, request->patterns);
        for (char *c = strchr(filter, '|'); c && *c; c++)
            if (*c == ' ')
                *c = ';';
    }
    SDL_strlcat(filter, "All files|*.*|", sizeof filter);
    if (!widen(filter, dialog->filter, SDL_arraysize(dialog->filter)))
        return false;
    replace_all(dialog->filter, L'|', L'\0');
    return true;
}

static bool set_start(Dialog *dialog, const char *start)
{
    char folder[PATH_CAPACITY];
    const char *name = path_name(start), *extension = path_extension(start);
    snprintf(folder, sizeof folder, "%.*s", (int)(name - start), start);
    if (!widen(folder, dialog->folder, PATH_CAPACITY) || !widen(name, dialog->path, PATH_CAPACITY) ||
        !widen(extension + (*extension == '.'), dialog->extension, SDL_arraysize(dialog->extension)))
        return false;
    replace_all(dialog->folder, L'/', L'\\');
    return true;
}

Dialog *dialog_open(const DialogRequest *request, Error *error)
{
    Dialog *dialog = calloc(1, sizeof *dialog);
    if (!dialog) {
        error_no_memory(error, "a dialog");
        return NULL;
    }
    dialog->kind = request->kind;
    // It has no owner: that would tie its input to our thread, which dialog_close holds up.
    dialog->form = (OPENFILENAMEW){
        .lStructSize = sizeof dialog->form,
        .lpstrTitle = dialog->title,
        .lpstrFilter = dialog->filter,
        .lpstrDefExt = dialog->extension,
        .lpstrInitialDir = dialog->folder,
        .lpstrFile = dialog->path,
        .nMaxFile = PATH_CAPACITY,
        .Flags = OFN_NOCHANGEDIR | OFN_PATHMUSTEXIST | OFN_HIDEREADONLY |
                 (request->kind == DIALOG_SAVE ? OFN_OVERWRITEPROMPT : OFN_FILEMUSTEXIST),
    };
    if (widen(request->title, dialog->title, SDL_arraysize(dialog->title)) && set_filter(dialog, request) &&
        set_start(dialog, request->start ? request->start : ""))
        dialog->thread = SDL_CreateThread(run_dialog, "File dialog", dialog);
    if (dialog->thread)
        return dialog;
    error_set(error, ERROR_RUNNING, "cannot open a file dialog");
    free(dialog);
    return NULL;
}

DialogState dialog_poll(Dialog *dialog, char path[PATH_CAPACITY])
{
    DialogState state = (DialogState)SDL_AtomicGet(&dialog->state);
    return state == DIALOG_CHOSEN && !narrow(dialog->path, path) ? DIALOG_CANCELLED : state;
}

static BOOL CALLBACK close_window(HWND window, LPARAM unused)
{
    (void)unused;
    if (IsWindowVisible(window))
        PostMessageW(window, WM_CLOSE, 0, 0);
    return TRUE;
}

void dialog_close(Dialog *dialog)
{
    if (!dialog)
        return;
    while (SDL_AtomicGet(&dialog->state) == DIALOG_WAITING) {
        EnumThreadWindows(SDL_GetThreadID(dialog->thread), close_window, 0);
        Sleep(20);
    }
    SDL_WaitThread(dialog->thread, NULL);
    free(dialog);
}
