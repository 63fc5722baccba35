throng_add_app_library(figure SOURCES body.cpp figure.cpp loft.cpp moves.cpp paint.cpp USES throng::model)
