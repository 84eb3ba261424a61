add_library(window STATIC input.c loop.c)
target_link_libraries(window PUBLIC panels)
target_link_libraries(explorer INTERFACE window)
