target_sources(render PRIVATE decimal.c formula.c magnitude.c scene.c view.c)
