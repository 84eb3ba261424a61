#include "render/device/device.h"

#include <string.h>

int devices_count_cards(Error *why_none)
{
#if MANDELSCOPE_CUDA
    return cuda_device_count(why_none);
#else
    error_set(why_none, ERROR_RUNNING,
              "this build has no CUDA; install the CUDA toolkit and build again to use a card");
    return 0;
#endif
}

static bool card_exists(int device, Error *error)
{
    Error why_none;
    int cards = devices_count_cards(&why_none);
    if (cards == 0)
        return error_set(error, ERROR_RUNNING, "cannot use device %d: %s", device, why_none.text);
    return device < cards ||
           error_set(error, ERROR_BAD_INPUT, "there is no device %d: the cards are numbered 0 to %d", device,
                     cards - 1);
}

bool devices_describe(int device, DeviceInfo *info, Error *error)
{
    if (device == DEVICE_CPU) {
        cpu_device_describe(info);
        return true;
    }
#if MANDELSCOPE_CUDA
    return card_exists(device, error) && cuda_device_describe(device, info, error);
#else
    return card_exists(device, error);
#endif
}

Device *device_open(const WorkerOptions *options, Error *error)
{
    if (options->device == DEVICE_CPU)
        return cpu_device_open(options, error);
#if MANDELSCOPE_CUDA
    return card_exists(options->device, error) ? cuda_device_open(options, error) : NULL;
#else
    card_exists(options->device, error);
    return NULL;
#endif
}

// Reads one device and the blanks around it. NULL if there is none.
static const char *read_device(const char *text, int *device)
{
    text += strspn(text, " ");
    size_t length = strspn(text, "0123456789");
    if (SDL_strncasecmp(text, "cpu", 3) == 0) {
        *device = DEVICE_CPU;
        length = 3;
    } else if (length >= 1 && length <= 4) {
        *device = SDL_atoi(text);
    } else {
        return NULL;
    }
    return text + length + strspn(text + length, " ");
}

bool devices_parse(const char *text, DeviceList *list, Error *error)
{
    *list = (DeviceList){0};
    if (SDL_strcasecmp(text, "auto") == 0)
        return true;
    for (const char *rest = text;; rest++) {
        if (list->count == MAX_DEVICES)
            return error_set(error, ERROR_BAD_INPUT, "at most %d devices can be named", MAX_DEVICES);
        rest = read_device(rest, &list->devices[list->count++]);
        if (!rest || (*rest != ',' && *rest != '\0'))
            return error_set(error, ERROR_BAD_INPUT, "expected auto, cpu or a list such as 0,1,cpu");
        if (*rest == '\0')
            return true;
    }
}

bool devices_resolve(DeviceList *list, Error *notice, Error *error)
{
    *notice = (Error){ERROR_NONE, ""};
    for (int i = 0; i < list->count; i++) {
        if (list->devices[i] != DEVICE_CPU && !card_exists(list->devices[i], error))
            return false;
    }
    if (list->count > 0)
        return true;
    Error why_none;
    int cards = devices_count_cards(&why_none);
    for (int card = 0; card < cards && card < MAX_DEVICES; card++)
        list->devices[list->count++] = card;
    if (cards == 0) {
        *list = (DeviceList){1, {DEVICE_CPU}};
        error_set(notice, ERROR_RUNNING, "using the CPU: %s", why_none.text);
    }
    return true;
}
