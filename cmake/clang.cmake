# Finds Clang's library, which throng-embed alone links. If it is there, this defines the target throng_clang,
# THRONG_CLANG_VERSION, and THRONG_CLANG_RESOURCES, the folder that has Clang's own headers under include/.
#
# Clang's CMake package is of no use here: it fails unless every one of LLVM's tools and libraries is installed.

set(THRONG_CLANG_ROOT "" CACHE PATH "The prefix of the Clang that reads kernels. If it is empty, one is looked for")

function(throng_try_clang root)
  set(version_file ${root}/include/clang/Basic/Version.inc)
  if(TARGET throng_clang OR NOT EXISTS ${version_file} OR NOT EXISTS ${root}/include/llvm/Config/llvm-config.h)
    return()
  endif()
  file(STRINGS ${version_file} version REGEX "define CLANG_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" version "${version}")
  set(here PATHS ${root}/lib ${root}/lib64 NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  find_library(throng_clang_library clang-cpp ${here})
  find_library(throng_llvm_library NAMES LLVM-${version} LLVM ${here})
  find_path(throng_clang_headers clang/${version}/include/stddef.h ${here})
  if(version LESS 19 OR NOT throng_clang_library OR NOT throng_llvm_library OR NOT throng_clang_headers)
    return()
  endif()

  # Debian's are links into the system's own folder, which needs no run path.
  file(REAL_PATH ${throng_clang_library} throng_clang_library)
  file(REAL_PATH ${throng_llvm_library} throng_llvm_library)
  add_library(throng_clang INTERFACE IMPORTED GLOBAL)
  target_include_directories(throng_clang INTERFACE ${root}/include)
  target_link_libraries(throng_clang INTERFACE ${throng_clang_library} ${throng_llvm_library})
  # conda-forge's need the newer libstdc++ that lies beside them, which the run path finds and the linker does not.
  target_link_options(throng_clang INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
  cmake_path(APPEND throng_clang_headers clang ${version})
  set(THRONG_CLANG_RESOURCES ${throng_clang_headers} PARENT_SCOPE)
  set(THRONG_CLANG_VERSION ${version} PARENT_SCOPE)
endfunction()

if(THRONG_CLANG_ROOT)
  throng_try_clang(${THRONG_CLANG_ROOT})
else()
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST throng_prefixes)
  file(GLOB throng_other_clangs /usr/lib/llvm-[2-9][0-9])
  foreach(root IN LISTS CMAKE_PREFIX_PATH throng_prefixes
          ITEMS $ENV{CONDA_PREFIX} /usr/lib/llvm-19 ${throng_other_clangs} /usr/local /usr)
    throng_try_clang(${root})
  endforeach()
endif()
