target_sources(render PRIVATE magnitude.c view.c)
