#include "render/colour/looks.h"

#include <SDL_stdinc.h>

// In both recipes, a member that is 0 leaves the default.
typedef struct LayerRecipe {
    int source;
    PaletteRecipe palette; // a built-in one, if it has a name
    int blend_mode, mapping;
    double opacity, density, offset;
    Wave waves[8]; // up to the first that is all 0
} LayerRecipe;

typedef struct LookRecipe {
    const char *name;
    int layer_count;
    LayerRecipe layers[COLOUR_MAX_LAYERS];
    uint32_t interior, outline_colour;
    int stripes;
    double trap_x, trap_y, trap_radius;
    double outline, outline_width, light, light_depth, shine, gloss, saturation, contrast;
} LookRecipe;

static const LookRecipe recipes[] = {
#include "assets/looks.inc"
};

int look_count(void)
{
    return (int)SDL_arraysize(recipes);
}

const char *look_name(int index)
{
    return recipes[index].name;
}

int look_index(const char *name)
{
    for (int i = 0; i < look_count(); i++)
        if (SDL_strcasecmp(name, recipes[i].name) == 0)
            return i;
    return -1;
}

static void set_if_given(double *setting, double value)
{
    if (value != 0)
        *setting = value;
}

static void make_layer(const LayerRecipe *recipe, const char *name, Layer *layer)
{
    layer->source = recipe->source;
    layer->mapping = recipe->mapping;
    layer->blend_mode = recipe->blend_mode;
    layer->offset = recipe->offset;
    set_if_given(&layer->opacity, recipe->opacity);
    set_if_given(&layer->density, recipe->density);
    for (int i = 0;
         i < (int)SDL_arraysize(recipe->waves) && recipe->waves[i].length + recipe->waves[i].level > 0; i++) {
        layer->uses_waves = true;
        layer->waves[i] = recipe->waves[i];
        layer->wave_count = i + 1;
    }
    PaletteRecipe palette = recipe->palette;
    if (palette.name) {
        palette_builtin(palette_builtin_index(palette.name), &layer->palette);
    } else if (palette.stops[1].percent > 0) {
        palette.name = name;
        palette_from_recipe(&palette, &layer->palette);
    }
}

void look_apply(int index, Colouring *colouring)
{
    const LookRecipe *recipe = &recipes[index];
    Colouring look;
    colouring_init(&look);
    look.layer_count = recipe->layer_count;
    for (int i = 0; i < recipe->layer_count; i++)
        make_layer(&recipe->layers[i], recipe->name, &look.layers[i]);
    look.interior = srgb_from_hex(recipe->interior);
    look.outline_has_colour = recipe->outline_colour != 0;
    look.outline_colour = srgb_from_hex(recipe->outline_colour);
    look.stripes = recipe->stripes ? recipe->stripes : look.stripes;
    look.trap_x = recipe->trap_x;
    look.trap_y = recipe->trap_y;
    look.outline = recipe->outline;
    look.light = recipe->light;
    look.shine = recipe->shine;
    set_if_given(&look.trap_radius, recipe->trap_radius);
    set_if_given(&look.outline_width, recipe->outline_width);
    set_if_given(&look.light_depth, recipe->light_depth);
    set_if_given(&look.gloss, recipe->gloss);
    set_if_given(&look.saturation, recipe->saturation);
    set_if_given(&look.contrast, recipe->contrast);
    look.dither = colouring->dither;
    colouring_inherit_fit(&look, colouring);
    *colouring = look;
}

int look_of(const Colouring *colouring)
{
    for (int i = 0; i < look_count(); i++) {
        Colouring look = *colouring;
        look_apply(i, &look);
        if (colouring_equal(&look, colouring))
            return i;
    }
    return -1;
}
