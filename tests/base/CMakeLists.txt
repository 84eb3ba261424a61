add_unit_test(files files.c)
embed_files(test_files embedded_for_test files.c CMakeLists.txt)
add_unit_test(process process.c)
set_tests_properties(process PROPERTIES LABELS threads)
