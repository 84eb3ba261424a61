#include "app/explorer/skew.h"

#include "render/view/matrix_parts.h"

#include <math.h>

// In picture heights. Far from the set, distance vectors only point away from the whole.
#define NEAR_SET 0.02
#define FARTHEST 0.3
#define LEAST_DRAG_RADIUS 8 // pixels from the centre
enum { LEAST_SAMPLES = 32, ENOUGH_SAMPLES = 256, ROUNDS = 10 };

static const Matrix identity = {1, 0, 0, 1};

static Matrix stretch_of(Matrix matrix)
{
    MatrixParts parts = matrix_to_parts(matrix);
    return matrix_from_parts(
        (MatrixParts){.stretch_log2 = parts.stretch_log2, .stretch_angle = parts.stretch_angle});
}

Matrix stretch_between(Matrix from, Matrix to)
{
    Matrix change = matrix_multiply(matrix_inverse(from), to);
    return matrix_is_usable(change) ? stretch_of(change) : identity;
}

Matrix matrix_share(Matrix change, double share)
{
    MatrixParts parts = matrix_to_parts(change);
    parts.scale_log2 *= share;
    parts.stretch_log2 *= share;
    parts.rotation *= share;
    return matrix_from_parts(parts);
}

// With p and q the two points, and r across q, (p p' + r r') / (p . q) is symmetric, keeps areas, and takes
// q to p.
Matrix stretch_by_drag(double from_x, double from_y, double to_x, double to_y)
{
    double dot = from_x * to_x + from_y * to_y;
    if (dot < LEAST_DRAG_RADIUS * LEAST_DRAG_RADIUS)
        return identity;
    double shear = (to_x * to_y - from_x * from_y) / dot;
    return (Matrix){(from_x * from_x + to_y * to_y) / dot, shear, shear,
                    (from_y * from_y + to_x * to_x) / dot};
}

void view_stretch_about(View *view, int height, double x, double y, Matrix stretch)
{
    Matrix stretched = matrix_multiply(view->matrix, stretch);
    if (matrix_equal(stretch, identity) || !matrix_is_usable(stretched))
        return;
    view_pan(view, height, x, y);
    view->matrix = stretched;
    view_pan(view, height, -x, -y);
}

// The covariance of the vectors' directions once the view is stretched. Returns how many there were.
static int sum_directions(const Sample *samples, int count, double longest, Matrix stretch, Matrix *sum)
{
    int used = 0;
    *sum = (Matrix){0};
    for (int i = 0; i < count; i++) {
        double right = samples[i].distance_x, up = -samples[i].distance_y;
        double square = right * right + up * up;
        if (!(square > 0 && square < longest * longest))
            continue;
        double x = stretch.xx * right + stretch.yx * up, y = stretch.xy * right + stretch.yy * up;
        double weight = 1 / (x * x + y * y);
        sum->xx += weight * x * x;
        sum->xy += weight * x * y;
        sum->yy += weight * y * y;
        used++;
    }
    sum->yx = sum->xy;
    return used;
}

// Tyler's estimate of scatter, which heeds directions alone: the lengths span many orders of magnitude. Each
// round stretches by the inverse root of the covariance, and about halves the logarithm of the error.
bool skew_measure(const Sample *samples, int count, int height, Matrix *stretch)
{
    *stretch = identity;
    Matrix sum;
    double reach = NEAR_SET;
    while (reach < FARTHEST &&
           sum_directions(samples, count, reach * height, identity, &sum) < ENOUGH_SAMPLES)
        reach *= 2;
    for (int round = 0; round < ROUNDS; round++) {
        int used = sum_directions(samples, count, reach * height, *stretch, &sum);
        if (used < LEAST_SAMPLES)
            return false;
        sum.xx += 1e-6 * used; // so that parallel vectors still give a finite stretch
        sum.yy += 1e-6 * used;
        Matrix next = matrix_multiply(*stretch, matrix_share(stretch_of(sum), -0.5));
        if (!matrix_is_usable(next))
            break;
        *stretch = stretch_of(next);
    }
    return true;
}
