throng_add_layer(model SOURCES build.cpp clip.cpp label.cpp lanes.cpp transform.cpp validate.cpp USES core)
