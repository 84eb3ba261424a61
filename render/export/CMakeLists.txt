target_sources(render PRIVATE
  background_export.c band_plan.c band_worker.c export_context.c ordered_pipeline.c shading.c recolour.c
  screenshot.c shard.c still.c work_folder.c worker_group.c)
target_sources(render PRIVATE
  video/ffmpeg.c video/frame_assembler.c video/frame_fits.c video/segment_file.c video/video.c
  video/video_output.c video/zoom_geometry.c)
