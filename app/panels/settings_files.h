// The settings, the last view, the history and the last tour, as files in the user's settings folder.
//
// A file is only ever replaced whole, so a crash or a second instance cannot damage it. One that cannot be
// understood is set aside under a new name. These functions wait for the disk.
#pragma once

#include "render/base/file.h"
#include "render/tour/tour.h"

typedef enum Setting {
    SETTING_INTERFACE_PERCENT,
    SETTING_FLIGHT_TENTHS, // of a doubling a second; 0 leaves the explorer's own
    SETTING_SAMPLES,       // 0 leaves the explorer's own
    SETTING_RESTORE_VIEW,
    SETTING_GREETED,
    SETTING_UNSKEW_IN_FLIGHT,
    SETTING_PICTURE_WIDTH,
    SETTING_PICTURE_HEIGHT,
    SETTING_PICTURE_SAMPLES,
    SETTING_PICTURE_FORMAT,
    SETTING_PICTURE_IS_JPEG, // overrides the format, for which version 0.1.0 takes no new value
    SETTING_PRINT_WIDTH,     // in hundredths of a millimetre
    SETTING_PRINT_HEIGHT,
    SETTING_PRINT_IN_INCHES,
    SETTING_PRINT_DPI,
    SETTING_VIDEO_WIDTH,
    SETTING_VIDEO_HEIGHT,
    SETTING_VIDEO_SECONDS,
    SETTING_VIDEO_FPS,
    SETTING_VIDEO_FORMAT, // 1 for numbered frames
    SETTING_VIDEO_CODEC,
    SETTING_VIDEO_QUALITY,
    SETTING_VIDEO_IS_PACED,
    SETTING_FLY_TO_BOOKMARKS,
    SETTING_PART_WAY_PERCENT,
    SETTING_COUNT,
} Setting;

typedef struct SettingFacts {
    const char *key;
    int standard, least, most;
} SettingFacts;

extern const SettingFacts setting_facts[SETTING_COUNT];

typedef struct Settings {
    int values[SETTING_COUNT];
} Settings;

// The defaults stand in for whatever cannot be read; the cause is logged.
Settings settings_load(void);

// Stores the values that differ from `before`, and keeps the rest as another instance may have left them.
// Refuses to touch the file of a newer version.
bool settings_save(const Settings *before, const Settings *after, Error *error);

// False, with `location` unchanged, if there is none that can be read.
bool last_view_load(Location *location);
bool last_view_save(const Location *location, Error *error);

void last_tour_load(Tour *tour); // leaves it alone if there is none that can be read
bool last_tour_save(const Tour *tour, Error *error);

// Keeps a tour that would otherwise be lost, and gives its path. Equal tours share a file.
bool replaced_tour_save(const Tour *tour, char path[PATH_CAPACITY], Error *error);

// Back and Forward, as history.h writes them.
char *history_text_load(void); // NULL if there is none that can be read; the caller frees it
bool history_text_save(char *text, Error *error); // takes and frees the text; NULL is a failure
void history_text_set_aside(Error *reason);

// Renames a file that cannot be understood to NAME.damaged, and tells the user.
bool settings_set_aside(const char *path, const char *reason);
