target_sources(render PRIVATE decimal.c magnitude.c view.c)
