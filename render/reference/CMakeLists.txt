target_sources(render PRIVATE fixed_digits.c fixed_limbs.c limb_products.c no_rebase_radius.c orbit.c reference.c
                              skip_table.c)
