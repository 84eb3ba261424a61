find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(render PUBLIC ZLIB::ZLIB PRIVATE tomlplusplus::tomlplusplus)
target_sources(render PRIVATE
  colour_settings.c par_entries.c f3.c field.c ggr.c kfr_keys.c kf_colours.c kfr_read.c kfr_write.c load.c location.c
  map.c par.c par_colours.c png_comment.c text_readers.c save.c text.c toml_shim.cpp toml_text.c matrix_parts.c ugr.c
  view_text.c xpf.c)
