#include "app/panels/settings_files.h"

#include "render/base/log.h"
#include "render/formats/field.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SETTINGS_NAME "settings.txt"
#define LAST_VIEW_NAME "last-view.kfr"
#define REPLACED_TOURS_NAME "unsaved-tours"
#define LAST_TOUR_NAME "last" TOUR_EXTENSION
#define HISTORY_NAME "history.txt"
#define VERSION_KEY "MandelscopeSettings"

enum { SETTINGS_VERSION = 1, SETTINGS_MAX_BYTES = 1 << 16 };

const SettingFacts setting_facts[SETTING_COUNT] = {
    [SETTING_INTERFACE_PERCENT] = {"InterfacePercent", 100, 75, 200},
    [SETTING_FLIGHT_TENTHS] = {"FlightTenths", 0, 0, 160},
    [SETTING_SAMPLES] = {"Samples", 0, 0, 256},
    [SETTING_RESTORE_VIEW] = {"RestoreView", 1, 0, 1},
    [SETTING_GREETED] = {"Greeted", 0, 0, 1},
    [SETTING_UNSKEW_IN_FLIGHT] = {"UnskewInFlight", 0, 0, 1},
    [SETTING_PICTURE_WIDTH] = {"PictureWidth", 3840, 1, 1000000},
    [SETTING_PICTURE_HEIGHT] = {"PictureHeight", 2160, 1, 1000000},
    [SETTING_PICTURE_SAMPLES] = {"PictureSamples", 16, 1, 4096},
    [SETTING_PICTURE_FORMAT] = {"PictureFormat", 0, 0, 3},
    [SETTING_PICTURE_IS_JPEG] = {"PictureIsJpeg", 0, 0, 1},
    [SETTING_PRINT_WIDTH] = {"PrintWidth", 42000, 1, 10000000},
    [SETTING_PRINT_HEIGHT] = {"PrintHeight", 29700, 1, 10000000},
    [SETTING_PRINT_IN_INCHES] = {"PrintInInches", 0, 0, 1},
    [SETTING_PRINT_DPI] = {"PrintDpi", 300, 1, 65535},
    [SETTING_VIDEO_WIDTH] = {"VideoWidth", 1920, 2, 16384},
    [SETTING_VIDEO_HEIGHT] = {"VideoHeight", 1080, 2, 16384},
    [SETTING_VIDEO_SECONDS] = {"VideoSeconds", 30, 1, 36000},
    [SETTING_VIDEO_FPS] = {"VideoFps", 60, 1, 240},
    [SETTING_VIDEO_FORMAT] = {"VideoFormat", 0, 0, 1},
    [SETTING_VIDEO_CODEC] = {"VideoCodec", 0, 0, 5},
    [SETTING_VIDEO_QUALITY] = {"VideoQuality", 1, 0, 2},
    [SETTING_VIDEO_IS_PACED] = {"VideoIsPaced", 1, 0, 1},
    [SETTING_FLY_TO_BOOKMARKS] = {"FlyToBookmarks", 0, 0, 1},
    [SETTING_PART_WAY_PERCENT] = {"PartWayPercent", 50, 1, 100},
};

bool settings_set_aside(const char *path, const char *reason)
{
    char aside[PATH_CAPACITY];
    Error error;
    SDL_snprintf(aside, sizeof aside, "%s.damaged", path);
    bool moved = file_move_new(path, aside, &error);
    if (moved)
        log_notice("%s; it is kept as %s", reason, path_name(aside));
    else
        log_notice("%s; %s", reason, error.text);
    return moved;
}

// False if there is no such file.
static bool find_stored(const char *name, char path[PATH_CAPACITY])
{
    Error error;
    return platform_user_folder(FOLDER_SETTINGS, path) && path_join(path, path, name, &error) &&
           platform_path_facts(path).kind != PATH_MISSING;
}

// Takes and frees `text`, which is NULL if making it failed.
static bool store_text(const char *name, char *text, Error *error)
{
    char path[PATH_CAPACITY];
    bool ok = text && folder_for_user(FOLDER_SETTINGS, path, error) && path_join(path, path, name, error) &&
              file_write(path, text, strlen(text), error);
    free(text);
    return ok;
}

typedef struct SettingsFile {
    Settings settings;
    int version;
} SettingsFile;

static SettingsFile standard_settings(void)
{
    SettingsFile file = {.version = 0};
    for (int i = 0; i < SETTING_COUNT; i++)
        file.settings.values[i] = setting_facts[i].standard;
    return file;
}

static bool parse_line(Span line, int number, SettingsFile *file, Error *error)
{
    Span key = span_trim(span_cut(&line, ':'));
    Field field = {VERSION_KEY, span_trim(line), number};
    if (span_is(key, VERSION_KEY))
        return field_int(field, 1, INT_MAX, &file->version, error);
    for (int i = 0; i < SETTING_COUNT; i++) {
        const SettingFacts *facts = &setting_facts[i];
        field.name = facts->key;
        if (span_is(key, facts->key))
            return field_int(field, facts->least, facts->most, &file->settings.values[i], error) ||
                   file->version > SETTINGS_VERSION;
    }
    return true;
}

static bool parse_settings(const char *bytes, size_t size, SettingsFile *file, Error *error)
{
    char *text = text_decode(bytes, size, error);
    bool ok = text != NULL;
    Span rest = span_of(ok ? text : "");
    for (int number = 1; ok && rest.size > 0; number++)
        ok = parse_line(span_cut(&rest, '\n'), number, file, error);
    free(text);
    return ok && (file->version > 0 || error_set(error, ERROR_BAD_INPUT, "it has no " VERSION_KEY " line"));
}

// False if a file that could not be read is still in place.
static bool read_settings(SettingsFile *file, Error *error)
{
    char path[PATH_CAPACITY];
    *file = standard_settings();
    if (!find_stored(SETTINGS_NAME, path))
        return true;
    size_t size = 0;
    char *bytes = file_read(path, SETTINGS_MAX_BYTES, &size, error);
    if (!bytes && size <= SETTINGS_MAX_BYTES)
        return false;
    bool understood = bytes && parse_settings(bytes, size, file, error);
    free(bytes);
    if (understood)
        return true;
    *file = standard_settings();
    error_prefix(error, SETTINGS_NAME " is damaged");
    return error->kind == ERROR_BAD_INPUT && settings_set_aside(path, error->text);
}

Settings settings_load(void)
{
    SettingsFile file;
    Error error;
    if (!read_settings(&file, &error))
        log_notice("%s", error.text);
    return file.settings;
}

bool settings_save(const Settings *before, const Settings *after, Error *error)
{
    SettingsFile file;
    if (!read_settings(&file, error))
        return false;
    if (file.version > SETTINGS_VERSION)
        return error_set(error, ERROR_BAD_INPUT,
                         SETTINGS_NAME
                         " is from a newer Mandelscope, so changes to the settings are not kept");
    Builder builder = {0};
    builder_add(&builder, VERSION_KEY ": %d\n", SETTINGS_VERSION);
    for (int i = 0; i < SETTING_COUNT; i++) {
        const Settings *source = after->values[i] == before->values[i] ? &file.settings : after;
        builder_add(&builder, "%s: %d\n", setting_facts[i].key, source->values[i]);
    }
    return store_text(SETTINGS_NAME, builder_finish(&builder, error), error);
}

bool last_view_load(Location *location)
{
    char path[PATH_CAPACITY];
    Error error;
    if (!find_stored(LAST_VIEW_NAME, path))
        return false;
    if (location_load(location, path, NULL, &error))
        return true;
    error_prefix(&error, "the last view cannot be restored");
    settings_set_aside(path, error.text);
    return false;
}

bool last_view_save(const Location *location, Error *error)
{
    return store_text(LAST_VIEW_NAME, location_to_text(location, error), error);
}

void last_tour_load(Tour *tour)
{
    char path[PATH_CAPACITY];
    Error error;
    if (!find_stored(LAST_TOUR_NAME, path) || tour_load(tour, path, &error))
        return;
    error_prefix(&error, "the last tour cannot be restored");
    settings_set_aside(path, error.text);
}

bool last_tour_save(const Tour *tour, Error *error)
{
    return store_text(LAST_TOUR_NAME, tour_to_text(tour, NULL, error), error);
}

bool replaced_tour_save(const Tour *tour, char path[PATH_CAPACITY], Error *error)
{
    char *text = tour_to_text(tour, NULL, error);
    if (!text)
        return false;
    char name[32];
    snprintf(name, sizeof name, "%08lx" TOUR_EXTENSION, crc32_z(0, (const Bytef *)text, strlen(text)));
    bool ok = folder_for_user(FOLDER_SETTINGS, path, error) &&
              path_join(path, path, REPLACED_TOURS_NAME, error) && folder_make(path, error) &&
              path_join(path, path, name, error) && file_write(path, text, strlen(text), error);
    free(text);
    return ok;
}

char *history_text_load(void)
{
    char path[PATH_CAPACITY];
    Error error;
    if (!find_stored(HISTORY_NAME, path))
        return NULL;
    size_t size;
    char *bytes = file_read(path, TEXT_MAX_BYTES, &size, &error);
    char *text = bytes ? text_decode(bytes, size, &error) : NULL;
    free(bytes);
    if (!text)
        history_text_set_aside(&error);
    return text;
}

bool history_text_save(char *text, Error *error)
{
    return store_text(HISTORY_NAME, text, error);
}

void history_text_set_aside(Error *reason)
{
    char path[PATH_CAPACITY];
    error_prefix(reason, HISTORY_NAME " cannot be restored");
    if (find_stored(HISTORY_NAME, path))
        settings_set_aside(path, reason->text);
}
