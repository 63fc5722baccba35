add_subdirectory(coherence)
add_subdirectory(grid)
add_subdirectory(language)
add_subdirectory(systems)
