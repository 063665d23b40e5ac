pkg_check_modules(FORMAT_LIBRARIES REQUIRED IMPORTED_TARGET
                  libdeflate libhwy liblz4 libmspack libxxhash libzip libzstd lzo2 zlib)

mipfs_glob(sources .)
add_library(mipfs_formats STATIC ${sources})
target_link_libraries(mipfs_formats PUBLIC fmt::fmt PkgConfig::FORMAT_LIBRARIES)
