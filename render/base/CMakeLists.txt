target_sources(render PRIVATE embed.c error.c)
