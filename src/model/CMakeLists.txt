throng_add_layer(model SOURCES transform.cpp USES core)
