add_unit_test(find find.c)
