target_sources(
  render
  PRIVATE big_complex.c big_orbit.c cycle_search.c gmp_products.c gmp_stepper.c no_rebase_radius.c orbit.c orbit_cache.c orbit_file.c orbit_points.c
          period_series.c prefixes.c reference.c reference_settings.c repeat_crossing.c scalar_stepper.c simd_stepper.c
          skip_table.c tensor_stepper.c)
