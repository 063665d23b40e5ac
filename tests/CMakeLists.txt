find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(IMAGE_READERS REQUIRED IMPORTED_TARGET libpng OpenEXR)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

set(MIPFS_SAMPLES "${PROJECT_SOURCE_DIR}/../shared/samples" CACHE PATH
    "Folder of real game files; the tests that need them are skipped without it")

# The helpers that tests share.
mipfs_glob(support_sources support)
add_library(mipfs_test_support STATIC ${support_sources})
target_link_libraries(mipfs_test_support PUBLIC mipfs_fixtures mipfs_cache GTest::gmock
                      PRIVATE OpenSSL::Crypto PkgConfig::IMAGE_READERS)
set_source_files_properties(support/samples.cpp PROPERTIES COMPILE_DEFINITIONS MIPFS_SAMPLES="${MIPFS_SAMPLES}")
set_source_files_properties(support/mount.cpp PROPERTIES COMPILE_DEFINITIONS MIPFS_PROGRAM="$<TARGET_FILE:mipfs>")

# One program for each folder that holds a *_test.cpp: tests/forza/ becomes tests/forza_test.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  mipfs_glob(sources ${suite})
  add_executable(${suite}_test ${sources})
  set_target_properties(${suite}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(${suite}_test PRIVATE -O0)
  target_link_libraries(${suite}_test PRIVATE mipfs_test_support GTest::gmock_main)
  # The program sets TZ too. Without it, libzip's calls of mktime reallocate under a lock that TSan cannot see.
  gtest_discover_tests(${suite}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT TZ=UTC0)
endforeach()

# Mesa is the independent decoder that ours are compared with. Those tests are skipped without it.
pkg_check_modules(OSMESA IMPORTED_TARGET osmesa)
if(OSMESA_FOUND)
  target_link_libraries(pixels_test PRIVATE PkgConfig::OSMESA)
  target_compile_definitions(pixels_test PRIVATE MIPFS_HAS_MESA)
endif()

target_link_libraries(fs_test PRIVATE mipfs_fs)
target_link_libraries(cli_test PRIVATE mipfs_cli nlohmann_json::nlohmann_json)
add_dependencies(cli_test mipfs)
target_compile_definitions(package_test PRIVATE MIPFS_ROOT="${PROJECT_SOURCE_DIR}" MIPFS_BUILD="${PROJECT_BINARY_DIR}"
                           MIPFS_CMAKE="${CMAKE_COMMAND}" MIPFS_WRITE_SAMPLE="$<TARGET_FILE:write_sample>")
add_dependencies(package_test mipfs write_sample)
add_dependencies(mount_test mipfs)

# fuzz_test replays the targets' seeds in every build. The fuzz preset also links them with libFuzzer.
target_link_libraries(fuzz_test PRIVATE mipfs_cli)
if(MIPFS_SANITIZE MATCHES fuzzer)
  mipfs_glob(sources fuzz)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  add_executable(fuzzer ${sources} ../cli/steam.cpp)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(fuzzer PRIVATE mipfs_fixtures mipfs_fs -fsanitize=fuzzer)
endif()

target_link_libraries(promises_test PRIVATE mipfs_fs)
target_compile_definitions(promises_test PRIVATE "MIPFS_SANITIZE=\"${MIPFS_SANITIZE}\"")
add_dependencies(promises_test mipfs)
