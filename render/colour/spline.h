// Slopes for a cubic spline that never overshoots its points (Fritsch and Butland, 1984).
#pragma once

// The slope at a point, from the runs and rises of the segments before and after it.
static inline double spline_slope(double run_before, double rise_before, double run_after, double rise_after)
{
    if (run_before <= 0 || run_after <= 0 || rise_before * rise_after <= 0)
        return 0;
    double weight_before = run_before + 2 * run_after;
    double weight_after = 2 * run_before + run_after;
    return (weight_before + weight_after) /
           (weight_before * run_before / rise_before + weight_after * run_after / rise_after);
}
