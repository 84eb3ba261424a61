target_sources(render PRIVATE cpu_device.c device.c device_list.c peer_copy.c planes.c shade_kernels.c
                              spare_cards.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE cuda_device.c)
endif()
