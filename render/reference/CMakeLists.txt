target_sources(render PRIVATE calm.c digits.c limbs.c orbit.c products.c reference.c scene.c skip_table.c)
