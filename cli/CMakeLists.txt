find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

mipfs_glob(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(mipfs_cli STATIC ${sources})
target_link_libraries(mipfs_cli PUBLIC mipfs_fs PRIVATE nlohmann_json::nlohmann_json PkgConfig::SYSTEMD)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS MIPFS_VERSION="${PROJECT_VERSION}")

add_executable(mipfs main.cpp)
target_link_libraries(mipfs PRIVATE mipfs_cli CLI11::CLI11)
