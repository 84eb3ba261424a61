add_library(window STATIC actions.c autopilot.c errands.c explorer.c history.c input.c journey.c julia.c loop.c
                          motion.c shell.c shots.c status.c)
# The panels call back into the window, so each needs the other.
target_link_libraries(window PUBLIC display panels)
target_link_libraries(panels INTERFACE window)

target_sources(mandelscope PRIVATE command.c dive.c)
target_link_libraries(mandelscope PRIVATE window)
