#include "tests/export/support.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30, NPY_HEADER_BYTES = 128 };

void init_sample_location(Location *location, bool is_deep)
{
    static const LocationEdit shallow = {.re = "-0.16", .im = "1.0355", .zoom = "70", .iterations = "200"};
    static const LocationEdit deep = {.re = "0", .im = "1", .zoom = "1e20", .iterations = "300"};
    Error error;
    location_init(location);
    assert_ok(location_edit(location, is_deep ? &deep : &shallow, &error), error);
}

ExportRequest request_for(const Location *location, const char *name, int width, int height,
                          const char *devices)
{
    // A test may hold several requests, for longer than scratch_path's names last.
    static char paths[16][PATH_CAPACITY];
    static size_t next;
    char *path = paths[next++ % SDL_arraysize(paths)];
    SDL_strlcpy(path, scratch_path(name), PATH_CAPACITY);
    ExportRequest request = {
        .location = location, .path = path, .width = width, .height = height, .fp64 = FP64_OFF};
    Error error;
    assert_ok(devices_parse(devices, &request.devices, &error), error);
    return request;
}

ExportReport make_still(const ExportRequest *request)
{
    ExportReport report;
    Error error;
    assert_ok(export_still(request, NULL, &report, &error), error);
    return report;
}

ExportReport make_video(const ExportRequest *request)
{
    ExportReport report;
    Error error;
    assert_ok(export_video(request, NULL, &report, &error), error);
    return report;
}

static char *read_whole(const char *path, size_t *size)
{
    Error error;
    char *bytes = file_read(path, MAX_FILE_BYTES, size, &error);
    assert_ok(bytes, error);
    return bytes;
}

static void feed_png(png_structp png, png_bytep to, size_t size)
{
    assert_int_equal(fread(to, 1, size, png_get_io_ptr(png)), size);
}

static void fail_png(png_structp png, png_const_charp message)
{
    (void)png;
    fail_msg("libpng: %s", message);
}

Image read_png(const char *path)
{
    FILE *file = platform_open(path, "rb");
    assert_non_null(file);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail_png, fail_png);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, file, feed_png);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    assert_int_equal(png_get_color_type(png, info), PNG_COLOR_TYPE_RGB);
    Image image = {(int)png_get_image_width(png, info), (int)png_get_image_height(png, info), NULL};
    bool is_wide = png_get_bit_depth(png, info) == 16;
    float *value = image.values = calloc((size_t)image.width * (size_t)image.height, 3 * sizeof(float));
    assert_non_null(value);
    for (int y = 0; y < image.height; y++) {
        const uint8_t *row = png_get_rows(png, info)[y];
        for (int i = 0; i < 3 * image.width; i++)
            *value++ = is_wide ? (float)(row[2 * i] * 256 + row[2 * i + 1]) / 257 : (float)row[i];
    }
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return image;
}

uint64_t *read_npy(const char *path, int width, int height, int count_bytes)
{
    size_t size = 0;
    size_t count = (size_t)width * (size_t)height;
    char *bytes = read_whole(path, &size);
    assert_int_equal(size, NPY_HEADER_BYTES + count * (size_t)count_bytes);
    uint64_t *counts = calloc(count, sizeof *counts);
    assert_non_null(counts);
    for (size_t i = 0; i < count; i++)
        memcpy(&counts[i], bytes + NPY_HEADER_BYTES + i * (size_t)count_bytes, (size_t)count_bytes);
    free(bytes);
    return counts;
}

void assert_same_files(const char *a, const char *b)
{
    size_t a_size = 0;
    size_t b_size = 0;
    char *a_bytes = read_whole(a, &a_size);
    char *b_bytes = read_whole(b, &b_size);
    bool is_same = a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
    free(a_bytes);
    free(b_bytes);
    if (!is_same)
        fail_msg("%s and %s differ", a, b);
}

void assert_file_holds(const char *path, const char *text)
{
    size_t size = 0;
    char *bytes = read_whole(path, &size);
    assert_string_equal(bytes, text);
    free(bytes);
}

double png_difference(const char *a, const char *b)
{
    Image one = read_png(a);
    Image other = read_png(b);
    assert_int_equal(one.width, other.width);
    assert_int_equal(one.height, other.height);
    double sum = 0;
    int count = 3 * one.width * one.height;
    for (int i = 0; i < count; i++)
        sum += pow(one.values[i] - other.values[i], 2);
    free(one.values);
    free(other.values);
    return sqrt(sum / count);
}

const char *frame_file(const char *stem, int frame)
{
    char name[64];
    snprintf(name, sizeof name, "%s-%05d.png", stem, frame);
    return scratch_path(name);
}

double frame_error(const char *frame_path, const char *devices)
{
    Location location;
    Error error;
    location_init(&location);
    assert_ok(location_load(&location, frame_path, NULL, &error), error);
    Image frame = read_png(frame_path);
    free(frame.values);
    ExportRequest request = request_for(&location, "frame-as-still.png", frame.width, frame.height, devices);
    request.samples = 16;
    make_still(&request);
    location_clear(&location);
    double difference = png_difference(frame_path, request.path);
    assert_true(platform_remove(request.path));
    return difference;
}

static bool report_until(void *context, const char *activity, double share)
{
    return strcmp(activity, "rendering") != 0 || share < *(double *)context;
}

Progress cancel_at(double *share)
{
    return (Progress){report_until, share};
}
