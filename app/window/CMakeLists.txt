add_library(window STATIC input.c main_window.c screen_saver.c)
target_link_libraries(window PUBLIC panels)
