target_sources(render PRIVATE cpu_device.c device.c device_list.c planes.c shade_kernels.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE cuda_device.c)
endif()
