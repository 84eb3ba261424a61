#include "render/view/matrix_parts.h"

#include <math.h>

Matrix matrix_from_parts(MatrixParts parts)
{
    double scale = exp2(parts.scale_log2);
    Matrix matrix = matrix_multiply((Matrix){scale, 0, 0, parts.mirrored ? -scale : scale},
                                    matrix_rotation(parts.rotation));
    if (parts.stretch_log2 == 0)
        return matrix;
    double factor = exp2(parts.stretch_log2);
    matrix = matrix_multiply(matrix_rotation(parts.stretch_angle), matrix);
    matrix = matrix_multiply((Matrix){factor, 0, 0, 1 / factor}, matrix);
    return matrix_multiply(matrix_rotation(-parts.stretch_angle), matrix);
}

static double determinant(Matrix m)
{
    return m.xx * m.yy - m.xy * m.yx;
}

// The larger singular value.
static double greatest_factor(Matrix m)
{
    return (hypot(m.xx + m.yy, m.yx - m.xy) + hypot(m.xx - m.yy, m.yx + m.xy)) / 2;
}

static double rounded(double value, double units)
{
    return round(value * units) / units + 0.0; // the sum turns -0 into 0
}

// Once the mirror is taken out, a matrix is the sum of a rotation and a reflection, each scaled.
MatrixParts matrix_to_parts(Matrix matrix)
{
    double degrees = 180 / acos(-1);
    bool mirrored = determinant(matrix) < 0;
    Matrix m = matrix_multiply(matrix, (Matrix){1, 0, 0, mirrored ? -1 : 1});
    double turn = atan2(m.yx - m.xy, m.xx + m.yy) * degrees;
    double reflection = atan2(m.yx + m.xy, m.xx - m.yy) * degrees;
    double scale_log2 = log2(determinant(m)) / 2;
    double stretch_log2 = rounded(log2(greatest_factor(m)) - scale_log2, 1e12);
    return (MatrixParts){
        .scale_log2 = rounded(scale_log2, 1e12),
        .stretch_log2 = stretch_log2,
        .stretch_angle = stretch_log2 == 0 ? 0 : rounded((turn + reflection) / 2, 1e10),
        .mirrored = mirrored,
        .rotation = rounded(mirrored ? turn : -turn, 1e10),
    };
}

Magnitude matrix_parts_take_scale(MatrixParts parts, Magnitude zoom)
{
    return magnitude_scale(zoom, exp2(-parts.scale_log2));
}

bool matrix_is_usable(Matrix matrix)
{
    double greatest = greatest_factor(matrix);
    return greatest <= MATRIX_MAX_FACTOR && fabs(determinant(matrix)) / greatest >= 1 / MATRIX_MAX_FACTOR;
}
