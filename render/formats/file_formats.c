#include "render/formats/file_formats.h"

#include "render/base/file.h"

#include <string.h>

enum { KFR, TOML, PAR, UPR, XPF, FDN, KFP, MAP, UGR, GGR, FORMAT_COUNT };

static const FileFormat formats[FORMAT_COUNT] = {
    [KFR] = {".kfr", kfr_read, false, NULL},         [TOML] = {".toml", toml_location_read, false, NULL},
    [PAR] = {".par", par_read, false, &par_entries}, [UPR] = {".upr", upr_read, false, &upr_entries},
    [XPF] = {".xpf", xpf_read, false, NULL},         [FDN] = {".fdn", fdn_read, false, NULL},
    [KFP] = {".kfp", kfr_read, true, NULL},          [MAP] = {".map", map_read, true, NULL},
    [UGR] = {".ugr", ugr_read, true, &ugr_entries},  [GGR] = {".ggr", ggr_read, true, NULL},
};

const FileFormat *format_of_path(const char *path)
{
    for (int i = 0; path && i < FORMAT_COUNT; i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

// The format that has words which start like this one, or NULL.
static const FileFormat *format_of_word(Span word)
{
    static const struct {
        const char *start;
        int format;
    } signs[] = {
        {"Im:", KFR},
        {"Colors:", KFR},
        {"MandelscopeFormat:", KFR},
        {"location.real", TOML},
        {"location.imag", TOML},
        {"location.zoom", TOML},
        {"[location]", TOML},
        {"\"fraktaler-3\"", TOML},
        {"center-mag", PAR},
        {"corners=", PAR},
        {"type=", PAR},
        {"colors=", PAR},
        {"(initstate", XPF},
        {"(view", XPF},
        {"gradient:", UGR},
        {"fractal:", UPR},
        {"mapping:", UPR},
        {"app=Fractadyne", FDN},
        {"center_re", FDN},
    };
    for (size_t i = 0; i < SDL_arraysize(signs); i++)
        if (span_starts_with(word, signs[i].start))
            return &formats[signs[i].format];
    return NULL;
}

// The first line that belongs to one format decides. Text with none is read as a .kfr, which says what it
// lacks.
static const FileFormat *format_of_text(const char *text)
{
    enum { MAP_LINES = 8 }; // of three short numbers each
    enum { PACKED_LINE = 40 };
    static const char packed_characters[] =
        ":ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    int map_lines = 0;
    for (Span rest = span_of(text); rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        if (span_starts_with(line, "GIMP Gradient"))
            return &formats[GGR];
        if (span_starts_with(line, "::") && line.size > PACKED_LINE && span_only_of(line, packed_characters))
            return &formats[UPR];
        Span value = line;
        if (span_is(span_trim(span_cut(&value, '=')), "imag") && span_holds(value, '"'))
            return &formats[TOML];
        int bytes = 0;
        for (int index = 0; line.size; index++) {
            Span word = span_word(&line);
            const FileFormat *format = format_of_word(word);
            if (format == &formats[UPR] && line.size) // a heading stands alone, unlike "Fractal: a spiral"
                format = NULL;
            if (format && (index == 0 ||
                           (format != &formats[KFR] && format != &formats[UGR] && format != &formats[UPR])))
                return format;
            bytes += bytes == index && word.size <= 3 && span_only_of(word, "0123456789");
        }
        map_lines += bytes == 3;
    }
    return &formats[map_lines >= MAP_LINES ? MAP : KFR];
}

const FileFormat *format_of(const char *path, const char *text)
{
    const FileFormat *format = format_of_path(path);
    return format ? format : format_of_text(text);
}

typedef struct ForeignFormat {
    const char *extensions, *name;
    const char *line;   // how one starts that all its files have; may be NULL
    const char *advice; // may be NULL
} ForeignFormat;

static const ForeignFormat foreign_formats[] = {
    {".tour.toml", "as a location, a tour", "[[keyframe]]",
     "video and the window take one whose name ends so"},
    {".fct", "the locations of Gnofract 4D", "gnofract4d parameter file", "--palette takes its colours"},
    {".ufr", "the fractal files of Ultra Fractal", NULL, "save its parameters there as a .upr"},
    {".ufm .ucl .uxf .ulb", "the formula files of Ultra Fractal", NULL, NULL},
    {".frm", "the formula files of Fractint", NULL, NULL},
    {".ifs .l", "the IFS and L-system files of Fractint", NULL, NULL},
    {".gif .pot", "GIF pictures, such as Fractint's", NULL, "save its parameters there as a .par"},
    {".tif .tiff", "TIFF pictures", NULL, "save the location as a .kfr or a PNG"},
    {".kfb", "the iteration maps of Kalles Fraktaler", NULL, "save it there as a .kfr or an EXR"},
    {".kfs", "the settings of Kalles Fraktaler", NULL, NULL},
    {".im .imt", "the locations of Imagina", NULL, NULL},
    {".mmf", "the locations of Mandel Machine", NULL, NULL},
    {".fx", "the locations of Fractal eXtreme", NULL, NULL},
    {".frz .fzs", "the settings of Fractal Zoomer", NULL, NULL},
    {".mdz", "the settings of MDZ", "mdz fractal settings", NULL},
    {".flame .flam3", "the fractal flames of Apophysis and flam3", "<flame", NULL},
    {".fract", "the settings of Mandelbulber", "# Mandelbulber settings file", NULL},
    {".m3p .m3i", "the parameters of Mandelbulb 3D", "Mandelbulb3Dv", NULL},
};

static bool refuse_foreign(const ForeignFormat *format, Error *error)
{
    return error_set(error, ERROR_BAD_INPUT, "%s (%s) cannot be opened%s%s", format->name, format->extensions,
                     format->advice ? "; " : "", format->advice ? format->advice : "");
}

bool check_extension_is_not_foreign(const char *path, Error *error)
{
    for (size_t i = 0; path && i < SDL_arraysize(foreign_formats); i++)
        if (span_is_among(span_of(path_extension(path)), foreign_formats[i].extensions))
            return refuse_foreign(&foreign_formats[i], error);
    return true;
}

bool check_text_is_not_foreign(const char *text, Error *error)
{
    for (Span rest = span_of(text); rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        for (size_t i = 0; i < SDL_arraysize(foreign_formats); i++)
            if (foreign_formats[i].line && span_starts_with(line, foreign_formats[i].line))
                return refuse_foreign(&foreign_formats[i], error);
    }
    return true;
}

void blank_markup(char *text)
{
    static const char *const marks[] = {"```toml", "[code]", "[/code]"};
    for (Span rest = span_of(text); rest.size; rest = (Span){rest.at + 1, rest.size - 1}) {
        if (*rest.at != '[' && *rest.at != '`')
            continue;
        size_t size = span_starts_with(rest, "```\n") || span_is(rest, "```") ? 3 : 0;
        if (rest.at > text && rest.at[-1] != '\n') // a .par's colours may end in backquotes
            size = 0;
        for (size_t i = 0; i < SDL_arraysize(marks); i++)
            size = span_starts_with(rest, marks[i]) ? strlen(marks[i]) : size;
        memset(text + (rest.at - text), ' ', size);
    }
}
