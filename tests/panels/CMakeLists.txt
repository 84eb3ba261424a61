add_unit_test(panel_files files.c)
target_link_libraries(test_panel_files PRIVATE panel_files)
