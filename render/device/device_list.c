#include "render/device/backend.h"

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

void devices_cuda_versions(int *runtime, int *driver)
{
#if MANDELSCOPE_CUDA
    cuda_versions(runtime, driver);
#else
    *runtime = *driver = 0;
#endif
}

bool devices_check_card(int device, Error *error)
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
    return devices_check_card(device, error) && cuda_device_describe(device, info, error);
#else
    return devices_check_card(device, error);
#endif
}

bool devices_link(int device, int other)
{
#if MANDELSCOPE_CUDA
    if (device != other && device != DEVICE_CPU && other != DEVICE_CPU)
        return cuda_devices_link(device, other);
#endif
    return device == other;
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
        if (list->devices[i] != DEVICE_CPU && !devices_check_card(list->devices[i], error))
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

void devices_remove(DeviceList *list, int device)
{
    int index = 0;
    while (index < list->count && list->devices[index] != device)
        index++;
    if (index == list->count)
        return;
    list->count--;
    memmove(&list->devices[index], &list->devices[index + 1], (size_t)(list->count - index) * sizeof(int));
}

void devices_put_first(DeviceList *list, int device)
{
    for (int i = 1; i < list->count && list->devices[0] != device; i++) {
        if (list->devices[i] == device) {
            list->devices[i] = list->devices[0];
            list->devices[0] = device;
        }
    }
}

void devices_put_card_first(DeviceList *list)
{
    for (int i = 1; i < list->count && list->devices[0] == DEVICE_CPU; i++)
        devices_put_first(list, list->devices[i]);
}

Fallback devices_fall_back(DeviceList *list, int failed, bool cpu_in_reserve)
{
    devices_remove(list, failed);
    devices_put_card_first(list);
    if (list->count > 0)
        return FALLBACK_OTHERS;
    if (failed == DEVICE_CPU || !cpu_in_reserve)
        return FALLBACK_NONE;
    *list = (DeviceList){1, {DEVICE_CPU}};
    return FALLBACK_CPU;
}
