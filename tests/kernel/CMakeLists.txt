add_subdirectory(grid)
add_subdirectory(language)
