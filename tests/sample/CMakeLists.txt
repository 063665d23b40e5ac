mipfs_glob(sources .)
add_executable(write_sample ${sources})
target_link_libraries(write_sample PRIVATE mipfs_fixtures)
