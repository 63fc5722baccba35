add_subdirectory(grid)
