add_library(window STATIC ../explorer/actions.c ../explorer/autopilot.c ../explorer/background_tasks.c ../explorer/explorer.c ../explorer/history.c input.c ../explorer/transition.c ../explorer/julia.c loop.c
                          ../explorer/motion.c ../explorer/gl_window.c ../explorer/screenshots.c ../explorer/status.c)
# The panels call back into the window, so each needs the other.
target_link_libraries(window PUBLIC display panels)
target_link_libraries(panels INTERFACE window)

target_sources(mandelscope PRIVATE ../commands/explore.c ../commands/bench_dive.c)
target_link_libraries(mandelscope PRIVATE window)
