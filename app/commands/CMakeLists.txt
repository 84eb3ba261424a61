add_executable(mandelscope bench.c bench_dive.c convert.c devices.c explore.c find.c info.c json.c main.c options.c
                           render_and_video.c video_tour.c render_many.c)
target_sources(mandelscope PRIVATE doctor/display.c doctor/doctor.c doctor/iteration.c doctor/machine.c
                                   doctor/pictures.c doctor/report.c doctor/shading.c doctor/steppers.c doctor/times.c doctor/views.c)
set(ladder home valley seahorse-1e12 spar-1e27 minibrot-1e45 dense-1e50 slow-1e82 flake-1e157 trees-1e227
           deep-1e712 deep-1e1086 tip-1e10000)
list(TRANSFORM ladder REPLACE .+ ${PROJECT_SOURCE_DIR}/assets/ladder/\\0.kfr)
embed_files(mandelscope ladder_files ${ladder})
target_link_libraries(mandelscope PRIVATE window)
