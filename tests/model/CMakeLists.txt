throng_add_tests(model SOURCES label_test.cpp transform_test.cpp validate_test.cpp LINK throng::model)
