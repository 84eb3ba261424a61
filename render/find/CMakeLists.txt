target_sources(render PRIVATE critical_orbit.c family_nucleus.c minibrot.c nucleus.c perturbed_orbit.c)
