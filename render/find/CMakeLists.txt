target_sources(render PRIVATE critical_orbit.c minibrot.c nucleus.c perturbed_orbit.c)
