target_sources(render PRIVATE tile_queue.c gather.c secondary_device.c lattice.c mover.c tile_plan_lattices.c tile_plan_requests.c overview.c
                              reference_prefetch.c scheduler_thread.c scheduler.c store.c background_survey.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE mover_card.c)
  target_link_libraries(render PRIVATE tile_kernels)
endif()
