target_sources(
  render
  PRIVATE big_complex.c big_orbit.c bivariate.c cycle_search.c gmp_products.c gmp_stepper.c no_rebase_radius.c orbit.c orbit_cache.c orbit_file.c orbit_points.c
          period_series.c prefixes.c reference.c reference_settings.c repeat_crossing.c scalar_stepper.c
          series_orbits.c series_steps.c simd_stepper.c
          skip_polynomials.c skip_table.c tensor_stepper.c)
target_sources(render PRIVATE family/big_line.c family/compiled_formula.c family/family_orbit.c
                              family/family_reference.c family/line_stepper.c family/linear_table.c
                              family/linear_terms.c)
