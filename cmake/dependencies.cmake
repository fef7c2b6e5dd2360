# Finds only what the chosen parts need. headwater-config.cmake.in repeats this for the libraries' users.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Otherwise its <fmt/core.h> lacks fmt::format. In older versions, that header is much quicker than <fmt/format.h>.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

if(HEADWATER_FILES)
  # CMake's own search for GDAL may pair one installation's headers with another's library.
  find_package(GDAL CONFIG QUIET)
  if(NOT GDAL_FOUND)
    find_package(GDAL REQUIRED)
  endif()
  find_package(meshoptimizer REQUIRED)
  find_package(nlohmann_json REQUIRED)
  # Debian's Imath reports its optional Python bindings as a faulty installation.
  set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
  find_package(OpenEXR REQUIRED)
  unset(CMAKE_MESSAGE_LOG_LEVEL)
  find_package(tomlplusplus REQUIRED)
  find_package(ZLIB REQUIRED)
  pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
endif()

if(HEADWATER_CLI)
  find_package(CLI11 REQUIRED)
  find_package(Threads REQUIRED)
  # conda-forge describes it only to CMake, and Debian only to pkg-config.
  find_package(httplib CONFIG QUIET)
  if(NOT httplib_FOUND)
    pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
    add_library(httplib::httplib ALIAS PkgConfig::httplib)
  endif()
endif()
