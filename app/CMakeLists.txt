# Each folder uses only those before it.
add_subdirectory(explorer)
add_subdirectory(panels)
add_subdirectory(window)
add_subdirectory(commands)
