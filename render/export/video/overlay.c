#include "render/export/video/overlay.h"

#include "render/formats/text.h"
#include "render/view/zoom_text.h"

#include <string.h>

#define WORD_JOINER "\xe2\x81\xa0" // has no width, and parts a backslash from a letter

enum { SCRIPT_HEIGHT = 1080 };

static const char styles[] = "[V4+ Styles]\n"
                             "Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BorderStyle, "
                             "Outline, Shadow, Alignment, "
                             "MarginL, MarginR, MarginV\n"
                             "Style: Caption,sans-serif,64,&H00FFFFFF,&H00000000,1,3,0,2,60,60,70\n"
                             "Style: Depth,sans-serif,42,&H00FFFFFF,&H00000000,1,2,0,7,40,40,32\n"
                             "[Events]\n"
                             "Format: Layer, Start, End, Style, Text\n";

bool overlay_is_wanted(const Tour *tour)
{
    for (int i = 0; i < tour->count; i++)
        if (tour->keyframes[i].caption[0])
            return true;
    return tour->shows_depth;
}

static void add_time(Builder *out, int seconds)
{
    builder_add(out, "%d:%02d:%02d.00,", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void add_line(Builder *out, int second, const char *style, double opacity, const char *text)
{
    builder_add(out, "Dialogue: 0,");
    add_time(out, second);
    add_time(out, second + 1);
    builder_add(out, "%s,{\\alpha&H%02X&}", style, (unsigned)lround(255 * (1 - opacity)));
    for (; *text; text++)
        builder_add(out, strchr("{}", *text) ? "\\%c" : *text == '\\' ? "%c" WORD_JOINER : "%c", *text);
    builder_add(out, "\n");
}

char *overlay_script(const Film *film, int first, int end, Error *error)
{
    Builder out = {0};
    builder_add(
        &out,
        "[Script Info]\nScriptType: v4.00+\nScaledBorderAndShadow: yes\nPlayResX: %.0f\nPlayResY: %d\n%s",
        ceil((double)SCRIPT_HEIGHT * film->width / film->height), SCRIPT_HEIGHT, styles);
    for (int frame = first; frame < end; frame++) {
        double seconds = film_seconds(film, frame);
        double faded = timeline_fade(&film->timeline, seconds);
        double opacity = 0;
        const char *caption = timeline_caption(&film->timeline, seconds, &opacity);
        if (caption)
            add_line(&out, frame - first, "Caption", opacity * faded, caption);
        if (!film->tour.shows_depth)
            continue;
        Pose pose = film_pose(film, frame, 0);
        Magnitude anchor = film->tour.keyframes[pose.anchor].location.view.zoom;
        char text[48] = "Zoom ";
        zoom_describe(magnitude_multiply(anchor, magnitude_from_log2(pose.offset.depth)), text + strlen(text),
                      32);
        add_line(&out, frame - first, "Depth", faded, text);
    }
    return builder_finish(&out, error);
}
