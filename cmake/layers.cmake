include(GNUInstallDirs)
set(throng_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)

# throng_strict(TARGET): the warnings that Throng's own code is held to. Consumers do not inherit them.
function(throng_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Leaving members out of a designated initialiser is how option structs are meant to be used.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${THRONG_WERROR}>:-Werror>)
  endif()
endfunction()

# throng_add_layer(NAME SOURCES file... [USES layer...]): defines throng::NAME, and installs it as a component.
function(throng_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(throng_${name} ${arg_SOURCES})
  add_library(throng::${name} ALIAS throng_${name})
  set_target_properties(throng_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        THRONG_USES "${arg_USES}" VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH $ORIGIN)
  set_property(GLOBAL APPEND PROPERTY THRONG_LAYERS ${name})
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # With its default growth, GCC stops inlining part of the way through a unity file, and leaves calls in hot paths.
  target_compile_options(throng_${name} PRIVATE
                         $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition --param=inline-unit-growth=200>)
  list(TRANSFORM arg_USES PREPEND throng::)
  target_link_libraries(throng_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt)
  throng_strict(throng_${name})
  if(THRONG_INSTALL)
    install(TARGETS throng_${name} EXPORT Throng-${name} COMPONENT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/throng/${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/throng
            COMPONENT ${name})
    install(EXPORT Throng-${name} NAMESPACE throng:: DESTINATION ${throng_package_folder} COMPONENT ${name})
  endif()
endfunction()

# throng_install_program(TARGET COMPONENT [argument of install...]): it finds shared layers wherever the prefix is moved.
function(throng_install_program target component)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
  endif()
  install(TARGETS ${target} ${ARGN} COMPONENT ${component})
endfunction()
