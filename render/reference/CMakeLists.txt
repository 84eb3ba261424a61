target_sources(render PRIVATE calm.c fixed.c orbit.c products.c reference.c scene.c skip_table.c)
