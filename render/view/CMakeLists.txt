target_sources(render PRIVATE decimal.c magnitude.c scene.c view.c)
