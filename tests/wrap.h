// Defines the function that the linker's --wrap puts in place of `name`. The original is __real_name.
#pragma once

#define WRAP(result, name, parameters) \
    result __real_##name parameters;   \
    result __wrap_##name parameters;   \
    result __wrap_##name parameters
