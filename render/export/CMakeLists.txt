option(MANDELSCOPE_EXR "Read and write EXR files when OpenEXR is found" ON)

target_sources(render PRIVATE
  assembler.c conveyor.c crew.c deflate.c exr_encoder.c ffmpeg.c jitter.c job.c keyframes.c lane.c npy_encoder.c
  png_encoder.c processor.c recolour.c reel.c run.c screenshot.c shard.c sheet.c still.c stretch_file.c video.c
  work_folder.c writer.c zoom.c ../formats/exr_file.c)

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
