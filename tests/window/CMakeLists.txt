add_library(window_test_support STATIC driver.c pictures.c)
target_link_libraries(window_test_support PUBLIC test_support window)

add_unit_test(store store.c pictures.c)
set_tests_properties(store PROPERTIES LABELS threads)

add_unit_test(motion motion.c)
target_link_libraries(test_motion PRIVATE window_test_support)

add_unit_test(course course.c)
target_link_libraries(test_course PRIVATE window_test_support)

if(UNIX AND NOT APPLE)
  add_unit_test(window session.c agreement.c faults.c formulas.c instruments.c navigation.c random_input.c stress.c)
  target_link_libraries(test_window PRIVATE window_test_support x_server)
  target_link_options(test_window PRIVATE LINKER:--wrap=worker_step LINKER:--wrap=planes_create
                                          LINKER:--wrap=glGetError)
  foreach(watched IN ITEMS gui_begin_frame gui_text gui_figure gui_draw_mark gui_draw_path)
    target_link_options(test_window PRIVATE LINKER:--wrap=${watched})
  endforeach()
  target_compile_definitions(test_window PRIVATE PROGRAM="$<TARGET_FILE:mandelscope>")
  add_dependencies(test_window mandelscope)
  # Mesa and D-Bus leak, and are unloaded before LeakSanitizer could tell their leaks from ours.
  set_tests_properties(window PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(window PROPERTIES COST 2) # the longest tests start first

  add_unit_test(signals signals.c program.c)
  target_link_libraries(test_signals PRIVATE x_server)
  target_compile_definitions(test_signals PRIVATE PROGRAM="$<TARGET_FILE:mandelscope>")
  add_dependencies(test_signals mandelscope)

  add_executable(test_monkey monkey.c program.c random_input.c)
  target_link_libraries(test_monkey PRIVATE x_server explorer)
  add_dependencies(test_monkey mandelscope)
  add_test(NAME monkey COMMAND test_monkey $<TARGET_FILE:mandelscope> 15 1 --devices cpu)
  set_tests_properties(monkey PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
