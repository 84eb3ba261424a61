// A zoom as it is shown to people.
#pragma once

#include "render/view/magnitude.h"

#include <stddef.h>

void zoom_describe(Magnitude zoom, char *text, size_t capacity); // such as "250" or "2.6e157"
