pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

set(version_script ${PROJECT_SOURCE_DIR}/cmake/index_version.cmake)
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/index_version.cpp)
file(GLOB_RECURSE versioned CONFIGURE_DEPENDS ../formats/*pp *pp)
add_custom_command(
  OUTPUT ${version_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source} -P ${version_script}
  DEPENDS ${versioned} ${version_script}
  VERBATIM)

mipfs_glob(sources .)
add_library(mipfs_cache STATIC ${sources} ${version_source})
target_link_libraries(mipfs_cache PUBLIC mipfs_formats Threads::Threads PRIVATE PkgConfig::UTF8PROC)
# At -O2, GCC leaves these loops over every byte of every name unvectorised.
set_source_files_properties(safe_text.cpp PROPERTIES COMPILE_OPTIONS -O3)
