// The groups of the GPU test program. Each returns its number of failures, and may count on card 0.
#pragma once

#include "tests/check.h"

int run_device_tests(void);
int run_kernel_tests(void);
int run_agreement_tests(void);
int run_large_tests(void);
int run_export_tests(void);
int run_window_tests(void);
