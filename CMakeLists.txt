cmake_minimum_required(VERSION 3.22)
project(headwater VERSION 0.1.0 LANGUAGES C CXX)

include(CMakeDependentOption)
option(HEADWATER_FILES "Build more than the core. It needs GDAL and OpenEXR" ON)
cmake_dependent_option(HEADWATER_CLI "Build the program. It needs CLI11, cpp-httplib and npm" ON HEADWATER_FILES OFF)
cmake_dependent_option(HEADWATER_TESTS "Build the tests" ON HEADWATER_CLI OFF)
cmake_dependent_option(HEADWATER_PYTHON "Build the Python package" OFF HEADWATER_FILES OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The Python module is a shared library. Nothing overrides our functions there, so they may still be inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# The C++ libraries mark nothing for export, so they are static even in a project that asks for shared ones.
set(BUILD_SHARED_LIBS OFF)
# What is installed must still find libraries that lie outside the system's folders, as conda's do.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Otherwise ccache stores nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Fused multiply-add rounds differently, so it would change the output from one processor to the next.
if(MSVC)
  add_compile_options(/W4 /fp:precise /utf-8 /bigobj /Zc:preprocessor)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                      -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It would pack each Vec2 argument into a vector through memory, which stalls the processor.
  add_compile_options(-fno-tree-slp-vectorize)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()

include(cmake/dependencies.cmake)
if(HEADWATER_TESTS)
  enable_testing()
endif()

# With CMAKE_UNITY_BUILD, the sources of a folder are compiled as one, so their private names must differ.
function(sources_in result)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  foreach(source ${found})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Parsing these is a third of the time that a source takes to compile.
set(common_headers <algorithm> <array> <atomic> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
                   <set> <span> <string> <variant> <vector> <fmt/core.h>)
function(compile_by_folder)
  foreach(target ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_precompile_headers(${target} PRIVATE ${common_headers})
  endforeach()
endfunction()

# The stages. They know no file and no GDAL, so an engine's editor can link them alone.
sources_in(core_sources src/core src/drainage src/ground src/solve src/network src/carve src/water src/verify
           src/places src/flood src/terraform src/disks src/planet src/hexes src/engines)
add_library(headwater_core ${core_sources})
target_include_directories(headwater_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_features(headwater_core PUBLIC cxx_std_20)
target_link_libraries(headwater_core PRIVATE fmt::fmt hwy::hwy TBB::tbb PkgConfig::xxhash)
compile_by_folder(headwater_core)

if(NOT HEADWATER_FILES)
  include(cmake/install.cmake)
  return()
endif()

# Files, and the pipeline from a recipe to a baked folder.
sources_in(file_sources src/io src/bake)
# Saved tiles are baked again by another version.
set_source_files_properties(src/bake/tiles/digest.cpp PROPERTIES
                            COMPILE_DEFINITIONS HEADWATER_VERSION="${PROJECT_VERSION}")
add_library(headwater ${file_sources})
target_include_directories(headwater PRIVATE src)
include(cmake/embed.cmake)
file(GLOB engine_files CONFIGURE_DEPENDS engines/*/*.*)
embed_files(headwater engine_files ${PROJECT_SOURCE_DIR}/engines ${engine_files})
target_link_libraries(headwater PUBLIC headwater_core
                      PRIVATE fmt::fmt GDAL::GDAL hwy::hwy meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
                              OpenEXR::OpenEXR PkgConfig::deflate PkgConfig::xxhash tomlplusplus::tomlplusplus
                              ZLIB::ZLIB)
if(WIN32)
  target_link_libraries(headwater PRIVATE bcrypt)
endif()
compile_by_folder(headwater)

add_subdirectory(bindings/c)
if(HEADWATER_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(NOT HEADWATER_CLI)
  include(cmake/install.cmake)
  return()
endif()

# The server behind `studio` and `view`.
sources_in(studio_sources src/studio)
add_library(headwater_studio ${studio_sources})
target_include_directories(headwater_studio PRIVATE src)
target_link_libraries(headwater_studio PUBLIC headwater nlohmann_json::nlohmann_json
                      PRIVATE fmt::fmt httplib::httplib PkgConfig::xxhash Threads::Threads)

# Its page, which the program embeds.
find_program(NPM npm REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
set(page_files ${web}/dist/studio/index.html ${web}/dist/studio/studio.js ${web}/dist/studio/studio.css)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(OUTPUT ${page_files}
                   COMMAND ${CMAKE_COMMAND} -DNPM=${NPM} -DWEB=${web} -P ${PROJECT_SOURCE_DIR}/cmake/bundle_page.cmake
                   COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${page_files}
                   DEPENDS ${page_sources} ${web}/package.json ${web}/package-lock.json
                   COMMENT "Bundling the studio's page" VERBATIM)

sources_in(cli_sources apps/cli)
add_executable(headwater_cli ${cli_sources})
set_target_properties(headwater_cli PROPERTIES OUTPUT_NAME headwater)
target_include_directories(headwater_cli PRIVATE src)
embed_files(headwater_cli studio_page_files ${web}/dist/studio ${page_files})
target_compile_definitions(headwater_cli PRIVATE HEADWATER_VERSION="${PROJECT_VERSION}")
target_link_libraries(headwater_cli PRIVATE headwater_studio CLI11::CLI11 fmt::fmt)
if(NOT MSVC)
  # It only parses and prints, and CLI11 is slow to optimise.
  target_compile_options(headwater_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

compile_by_folder(headwater_studio headwater_cli)
if(MSVC)
  target_sources(headwater_cli PRIVATE apps/cli/utf8.manifest)
endif()

include(cmake/install.cmake)

if(HEADWATER_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench/speed)
  add_subdirectory(bench/soak)
endif()
