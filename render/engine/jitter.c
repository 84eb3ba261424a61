#include "render/engine/jitter.h"

#include <math.h>

#define GOLDEN_ANGLE 2.39996322972865332

typedef struct Offset {
    double x, y;
} Offset;

static Offset sunflower_seed(int index)
{
    return (Offset){sqrt(index + 0.5) * cos(index * GOLDEN_ANGLE),
                    sqrt(index + 0.5) * sin(index * GOLDEN_ANGLE)};
}

void jitter_offset(int pass, int passes, double *x, double *y)
{
    if (pass == 0 || passes == 2) { // nothing balances a single sample
        *x = *y = pass * 0.35;
        return;
    }
    Offset mean = {0, 0};
    double squares = 0;
    for (int i = 1; i < passes; i++) {
        Offset seed = sunflower_seed(i);
        mean.x += seed.x / (passes - 1);
        mean.y += seed.y / (passes - 1);
        squares += seed.x * seed.x + seed.y * seed.y;
    }
    double spread = (squares - (mean.x * mean.x + mean.y * mean.y) * (passes - 1)) / passes;
    double scale = sqrt(1.0 / 6 / spread);
    Offset seed = sunflower_seed(pass);
    *x = (seed.x - mean.x) * scale;
    *y = (seed.y - mean.y) * scale;
}
