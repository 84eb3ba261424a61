target_sources(render PRIVATE decimal.c formula.c formula_text.c home.c magnitude.c matrix_parts.c named_formulas.c scene.c view.c)
target_sources(render PRIVATE camera.c pace.c path.c speed_profile.c zoom_text.c)
