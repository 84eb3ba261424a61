// Where a pixel's antialiasing samples lie.
#pragma once

// The first sample lies at the pixel's centre and the rest spread evenly around it. They are balanced, so
// that refined pixels do not shift against the others, and blur exactly as much as the pixel's square would.
void jitter_offset(int pass, int passes, double *x, double *y);
