target_sources(render PRIVATE blend.c colouring.c fit.c layer.c looks.c palette.c palette_photo.c
               palette_random.c palette_thin.c rule.c texture.c)
