option(MANDELSCOPE_EXR "Read and write EXR files when OpenEXR is found" ON)

find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
# Debian and vcpkg name ISA-L's folder and library differently.
find_path(ISAL_INCLUDE_DIR igzip_lib.h PATH_SUFFIXES isa-l isal REQUIRED)
find_library(ISAL_LIBRARY NAMES isal isa-l isa-l_static REQUIRED)
target_include_directories(render SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
target_link_libraries(render PUBLIC ZLIB::ZLIB
                             PRIVATE JPEG::JPEG PNG::PNG tomlplusplus::tomlplusplus
                                     PkgConfig::UTF8PROC ${ISAL_LIBRARY})
target_sources(render PRIVATE
  colour_settings.c compress.c entry_list.c entry_readers.c exr_encoder.c exr_reader.c f3.c fdn.c field.c
  file_formats.c ggr.c jpeg_comment.c jpeg_encoder.c kf_colours.c kf_hybrid.c kfr_formula.c kfr_keys.c
  kfr_left_out.c kfr_read.c kfr_write.c left_out.c load.c location.c map.c native_colours.c npy_encoder.c
  par.c par_colours.c par_entries.c par_formula.c par_palette.c photo.c picture_writer.c pixel_layout.c
  png_comment.c png_encoder.c print_size.c rust_fractal.c save.c text.c text_decode.c text_readers.c
  texture_file.c toml_shim.cpp toml_text.c ugr.c upr.c upr_packed.c view_text.c xpf.c)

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
