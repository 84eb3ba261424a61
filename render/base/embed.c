#include "render/base/embed.h"

#include <string.h>

const EmbeddedFile *embedded_find(const EmbeddedFiles *files, const char *name)
{
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->files[i].name, name) == 0)
            return &files->files[i];
    return NULL;
}
