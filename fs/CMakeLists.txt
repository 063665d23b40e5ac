pkg_check_modules(FUSE REQUIRED IMPORTED_TARGET fuse3>=3.12)

mipfs_glob(sources .)
add_library(mipfs_fs STATIC ${sources})
target_link_libraries(mipfs_fs PUBLIC mipfs_cache PRIVATE PkgConfig::FUSE)
