option(MANDELSCOPE_EXR "Read and write EXR files when OpenEXR is found" ON)

target_sources(render PRIVATE
  video/frame_assembler.c ordered_pipeline.c worker_group.c ../formats/deflate.c ../formats/exr_encoder.c video/ffmpeg.c ../engine/jitter.c background_export.c video/frame_fits.c band_worker.c ../formats/npy_encoder.c
  ../formats/png_encoder.c processor.c recolour.c video/video_output.c export_context.c screenshot.c shard.c band_plan.c still.c video/segment_file.c video/video.c
  work_folder.c ../formats/picture_writer.c video/zoom_geometry.c ../formats/exr_file.c)

find_package(ZLIB REQUIRED)
target_link_libraries(render PUBLIC ZLIB::ZLIB)
if(HAVE_CUDA)
  target_link_libraries(render PRIVATE export_kernels)
endif()

if(MANDELSCOPE_EXR)
  find_package(OpenEXR 3.1 CONFIG QUIET)
endif()
if(MANDELSCOPE_EXR AND OpenEXR_FOUND)
  target_link_libraries(render PUBLIC OpenEXR::OpenEXRCore)
  target_compile_definitions(render PUBLIC MANDELSCOPE_EXR=1)
else()
  message(STATUS "Building without OpenEXR: no .exr files")
  target_compile_definitions(render PUBLIC MANDELSCOPE_EXR=0)
endif()
