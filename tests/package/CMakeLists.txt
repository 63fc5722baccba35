# Two of these build Throng again, with every core. `ctest -LE package` leaves them all out.
foreach(way IN ITEMS Installed Components Archives Subdirectory Fetched)
  add_test(NAME package.${way} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_package.py ${way}
           --source ${PROJECT_SOURCE_DIR} --build ${PROJECT_BINARY_DIR} --cmake ${CMAKE_COMMAND})
  set_tests_properties(package.${way} PROPERTIES LABELS package RUN_SERIAL ON TIMEOUT 1800)
endforeach()
