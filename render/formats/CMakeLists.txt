option(MANDELSCOPE_EXR "Read and write EXR files when OpenEXR is found" ON)

find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(render PUBLIC ZLIB::ZLIB PRIVATE tomlplusplus::tomlplusplus)
target_sources(render PRIVATE
  colour_settings.c exr_reader.c f3.c field.c ggr.c kf_colours.c kfr_keys.c kfr_read.c kfr_write.c load.c
  location.c map.c matrix_parts.c par.c par_colours.c par_entries.c png_comment.c save.c text.c text_readers.c
  toml_shim.cpp toml_text.c ugr.c view_text.c xpf.c)
target_sources(render PRIVATE deflate.c exr_encoder.c npy_encoder.c picture_writer.c pixel_layout.c png_encoder.c)

if(MANDELSCOPE_EXR)
  find_package(OpenEXR 3.1 CONFIG QUIET)
endif()
if(MANDELSCOPE_EXR AND OpenEXR_FOUND)
  set(HAVE_EXR ON CACHE INTERNAL "")
  target_link_libraries(render PUBLIC OpenEXR::OpenEXRCore)
  target_compile_definitions(render PUBLIC MANDELSCOPE_EXR=1)
else()
  set(HAVE_EXR OFF CACHE INTERNAL "")
  message(STATUS "Building without OpenEXR: no .exr files")
  target_compile_definitions(render PUBLIC MANDELSCOPE_EXR=0)
endif()
