throng_add_app_library(stage SOURCES clip_chooser.cpp formation.cpp USES throng_render)
