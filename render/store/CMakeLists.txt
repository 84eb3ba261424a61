target_sources(render PRIVATE
  background_survey.c gather.c lattice.c overview.c reference_prefetch.c scheduler.c scheduler_thread.c
  secondary_device.c store.c tile_plan_lattices.c tile_plan_requests.c tile_queue.c)
