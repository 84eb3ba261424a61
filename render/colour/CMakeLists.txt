target_sources(render PRIVATE colouring.c fit.c palette.c)
