add_library(explorer STATIC actions.c autopilot.c background_tasks.c explorer.c frame.c gl_window.c history.c
                            julia.c motion.c navigation.c open_close.c screenshots.c skew.c status.c transition.c
                            playback.c previews.c unskew.c
                            finder.c marks.c pointer_readout.c)
target_sources(explorer PRIVATE course/approach.c course/course.c course/dive.c course/flight.c course/leg.c
                                course/planner.c course/sketch.c)
target_link_libraries(explorer PUBLIC display)
