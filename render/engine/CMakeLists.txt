target_sources(render PRIVATE baseline.c bench_timing.c device_tables.c family_plan.c guard.c iteration_plan.c
                              jitter.c overlapped_picture.c patch_grid.c polynomial_plan.c skip_sums.c
                              statistics_plan.c survey.c walk_set.c worker.c yield.c)
