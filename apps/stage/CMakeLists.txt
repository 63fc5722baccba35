throng_add_app_library(stage SOURCES casting.cpp formation.cpp USES throng_render)
