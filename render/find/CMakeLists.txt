target_sources(render PRIVATE critical_orbit.c family_nucleus.c minibrot.c misiurewicz.c nearby.c nucleus.c
                             perturbed_orbit.c point_orbit.c readout.c)
