// What the dialog needs of a child beyond platform.h.
#pragma once

#include "render/base/platform.h"

// Whether a CHILD_OUTPUT child has written something or has closed its output. Never waits.
bool child_has_output(const Child *child);
