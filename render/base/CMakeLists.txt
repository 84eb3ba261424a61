target_sources(render PRIVATE error.c)
