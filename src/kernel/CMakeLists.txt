add_subdirectory(language)
add_subdirectory(embed)
add_subdirectory(grid)
