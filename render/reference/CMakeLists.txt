target_sources(render PRIVATE fixed.c orbit.c reference.c scene.c skip_table.c)
