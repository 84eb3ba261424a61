target_sources(render PRIVATE cpu_device.c devices.c guard.c picture.c plan.c planes.c pool.c survey.c tables.c
                              timing.c worker.c yardstick.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE cuda_device.c)
endif()
