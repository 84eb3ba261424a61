find_package(ZLIB REQUIRED)
target_link_libraries(render PUBLIC ZLIB::ZLIB)
target_sources(render PRIVATE
  colour_settings.c field.c keys.c kf_colours.c kfr_read.c kfr_write.c load.c location.c map.c png_comment.c
  reader.c save.c text.c transform.c view_text.c)
