# The groups that run on any device: here on the CPU, and in tests/gpu on a card.
add_library(engine_suite STATIC accuracy.c exam.c oracle.c spots.c suite.c)
target_link_libraries(engine_suite PUBLIC test_support)
set(rungs valley seahorse-1e12 spar-1e27 minibrot-1e45 flake-1e157)
list(TRANSFORM rungs REPLACE .+ ${PROJECT_SOURCE_DIR}/assets/ladder/\\0.kfr)
embed_files(engine_suite tested_rungs ${rungs})

foreach(group accuracy)
  add_unit_test(engine_${group} main.c)
  target_compile_definitions(test_engine_${group} PRIVATE RUN_GROUP=run_${group}_tests)
  target_link_libraries(test_engine_${group} PRIVATE engine_suite)
endforeach()
