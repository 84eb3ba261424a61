add_unit_test(panel_files files.c ${PROJECT_SOURCE_DIR}/app/explorer/history.c)
target_link_libraries(test_panel_files PRIVATE panel_files)

if(UNIX AND NOT APPLE)
  add_library(x_server STATIC x_server.c)
  target_link_libraries(x_server PUBLIC test_support)

  add_unit_test(panels session.c colours.c display.c exports.c go_to.c input.c places.c tours.c)
  target_link_libraries(test_panels PRIVATE window_test_support x_server)
  foreach(watched IN ITEMS gui_begin_frame gui_text gui_paragraph gui_slider gui_tooltip image_decode)
    target_link_options(test_panels PRIVATE LINKER:--wrap=${watched})
  endforeach()
  # Mesa and D-Bus keep memory until the process ends.
  set_tests_properties(panels PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 COST 1)
endif()
