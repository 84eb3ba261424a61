target_sources(render PRIVATE minibrot.c nucleus.c orbit.c)
