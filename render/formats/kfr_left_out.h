// Names the keys of a .kfr or .kfp that its readers did not use.
#pragma once

#include "render/formats/kfr_keys.h"
#include "render/formats/text_readers.h"

// Call it once the readers have looked up all that they use.
void kfr_list_left_out(const Keys *keys, Reading *reading);
