// The view that shows the whole of a set.
#pragma once

#include "render/view/view.h"

// Keeps the formula, the seed and the Julia constant, and sets the rest. Takes about a millisecond.
void view_go_home(View *view);

// The matrix with no rotation or stretch. It has Im pointing down where the formula folds it, which is the
// way that the Burning Ship floats.
Matrix formula_upright_matrix(const Formula *formula);
