target_sources(render PRIVATE interest.c timeline.c tour.c tour_prose.c tour_read.c tour_write.c)
