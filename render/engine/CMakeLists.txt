target_sources(render PRIVATE baseline.c device_tables.c guard.c iteration_plan.c jitter.c patch_grid.c survey.c
                              timing.c walk_set.c worker.c)
