throng_add_layer(model SOURCES label.cpp transform.cpp validate.cpp USES core)
