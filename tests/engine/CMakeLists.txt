# The groups that run on any device: here on the CPU, and in tests/gpu on a card.
add_library(engine_suite STATIC exam.c examinations.c family_oracle.c oracle.c orbit_checks.c spots.c
                                statistics_oracle.c stepper_checks.c suite.c)
target_link_libraries(engine_suite PUBLIC test_support)
set(rungs valley seahorse-1e12 spar-1e27 minibrot-1e45 flake-1e157)
list(TRANSFORM rungs REPLACE .+ ${PROJECT_SOURCE_DIR}/assets/ladder/\\0.kfr)
embed_files(engine_suite tested_rungs ${rungs})

foreach(group accuracy determinism extremes family guard orbits overlap statistics survey worker)
  target_sources(engine_suite PRIVATE ${group}.c)
  add_unit_test(engine_${group} main.c)
  target_compile_definitions(test_engine_${group} PRIVATE RUN_GROUP=run_${group}_tests)
  target_link_libraries(test_engine_${group} PRIVATE engine_suite)
endforeach()
set_tests_properties(engine_determinism engine_overlap engine_worker PROPERTIES LABELS threads)

add_executable(measure_averages EXCLUDE_FROM_ALL measure_averages.c)
target_link_libraries(measure_averages PRIVATE engine_suite)

foreach(name camera devices orbit_cache reference steppers tiers view)
  add_unit_test(engine_${name} ${name}.c)
endforeach()
foreach(name orbit_cache reference steppers tiers)
  target_link_libraries(test_engine_${name} PRIVATE engine_suite)
endforeach()
target_compile_definitions(test_engine_devices PRIVATE MANDELSCOPE_PROGRAM="$<TARGET_FILE:mandelscope>")
add_dependencies(test_engine_devices mandelscope)

foreach(type float pair double)
  string(TOUPPER REAL_${type} real_type)
  add_unit_test(engine_${type} numbers.c)
  target_compile_definitions(test_engine_${type} PRIVATE REAL_TYPE=${real_type})
endforeach()
