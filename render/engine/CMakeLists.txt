target_sources(render PRIVATE ../device/cpu_device.c ../device/device_list.c guard.c patch_grid.c iteration_plan.c ../device/planes.c walk_queue.c survey.c device_tables.c
                              timing.c worker.c baseline.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE ../device/cuda_device.c)
endif()
