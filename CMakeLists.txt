cmake_minimum_required(VERSION 3.25)
project(mipfs VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Mount a game install and read its textures as files")

option(MIPFS_TESTS "Build the tests, which need further packages" ON)
set(MIPFS_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Werror)
if(MIPFS_SANITIZE)
  add_compile_options(-fsanitize=${MIPFS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${MIPFS_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# Every source below a folder belongs to its target, so a new game family needs no change here.
function(mipfs_glob variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(formats)
add_subdirectory(cache)
add_subdirectory(fs)
add_subdirectory(cli)

include(cmake/package.cmake)

# The demo needs these two, so they may use no package beyond those that mipfs itself needs.
add_subdirectory(tests/fixtures EXCLUDE_FROM_ALL)
add_subdirectory(tests/sample EXCLUDE_FROM_ALL)

if(MIPFS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
