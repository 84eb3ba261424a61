# One library; each subfolder adds its own sources and dependencies.
add_library(render STATIC)
target_link_libraries(render PUBLIC settings kernels SDL2::SDL2 PkgConfig::MPFR)

add_subdirectory(base)
add_subdirectory(colour)
add_subdirectory(engine)
add_subdirectory(export)
add_subdirectory(formats)
add_subdirectory(reference)
add_subdirectory(view)
add_subdirectory(find)
add_subdirectory(store)
add_subdirectory(display)
