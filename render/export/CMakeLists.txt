target_sources(render PRIVATE
  background_export.c band_plan.c band_worker.c export_context.c ordered_pipeline.c shading.c recolour.c
  screenshot.c shard.c still.c work_folder.c worker_group.c)
target_sources(render PRIVATE
  video/encoding.c video/exponential_map.c video/ffmpeg.c video/film.c video/frame_assembler.c video/frame_fits.c
  video/map_shot.c video/overlay.c video/plain_zoom.c video/segment_file.c video/shots.c video/video.c
  video/video_choices.c video/video_format.c video/video_output.c video/whole_shot.c video/sound_length.c)
