# One library; each subfolder adds its own sources and dependencies. A subfolder uses only those before it.
add_library(render STATIC)
target_link_libraries(render PUBLIC settings kernels SDL2::SDL2 PkgConfig::MPFR)

foreach(folder base view device reference engine colour find formats tour store display export)
  add_subdirectory(${folder})
endforeach()
