add_executable(mandelscope main.c options.c json.c)
target_sources(mandelscope PRIVATE convert.c find.c info.c)
target_link_libraries(mandelscope PRIVATE render)
target_compile_definitions(mandelscope PRIVATE SDL_MAIN_HANDLED)
