add_unit_test(find find.c)
add_unit_test(find_command command.c)
add_dependencies(test_find_command mandelscope)
add_unit_test(find_points points.c)
