target_sources(render PRIVATE no_rebase_radius.c fixed_digits.c fixed_limbs.c orbit.c limb_products.c reference.c ../view/scene.c skip_table.c)
