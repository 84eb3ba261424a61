add_unit_test(colour_fit fit.c)
add_unit_test(colour_palette palette.c)
add_unit_test(colour_rule rule.c)
