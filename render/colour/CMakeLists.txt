target_sources(render PRIVATE colouring.c fit.c palette.c)
target_sources(render PRIVATE palette_photo.c palette_random.c palette_thin.c)
