add_library(window_test_support STATIC driver.c pictures.c)
target_link_libraries(window_test_support PUBLIC test_support window)

add_unit_test(store store.c pictures.c)
set_tests_properties(store PROPERTIES LABELS threads)

add_unit_test(motion motion.c)
target_link_libraries(test_motion PRIVATE window_test_support)

if(UNIX AND NOT APPLE)
  add_unit_test(window window.c)
  target_link_libraries(test_window PRIVATE window_test_support x_server)
  target_link_options(test_window PRIVATE LINKER:--wrap=worker_step LINKER:--wrap=planes_create)
  target_compile_definitions(test_window PRIVATE PROGRAM="$<TARGET_FILE:mandelscope>")
  add_dependencies(test_window mandelscope)
  # Mesa and D-Bus leak, and are unloaded before LeakSanitizer could tell their leaks from ours.
  set_tests_properties(window PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
