add_unit_test(colour_fit fit.c)
add_unit_test(colour_palette palette.c)
add_unit_test(colour_rule rule.c)

find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)
add_unit_test(colour_shader shader.c)
target_link_libraries(test_colour_shader PRIVATE GLEW::GLEW OpenGL::GL)
# Mesa keeps memory until the process ends.
set_tests_properties(colour_shader PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
