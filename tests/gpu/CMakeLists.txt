add_unit_test(gpu main.c devices.c)
set_tests_properties(gpu PROPERTIES LABELS gpu)
