target_sources(render PRIVATE feed.c gather.c helper.c layer.c mover.c plan_layers.c plan_tiles.c probe.c
                              references.c sampler.c scheduler.c store.c surveyor.c)
if(HAVE_CUDA)
  target_sources(render PRIVATE mover_card.c)
  target_link_libraries(render PRIVATE tile_kernels)
endif()
