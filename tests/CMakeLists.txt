find_package(GTest REQUIRED)
include(GoogleTest)

sources_in(test_sources .)
add_executable(headwater_tests ${test_sources})
target_include_directories(headwater_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(headwater_tests PRIVATE HEADWATER_PROGRAM="$<TARGET_FILE:headwater_cli>"
                                                   HEADWATER_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(headwater_tests PRIVATE headwater_studio headwater_c fmt::fmt GDAL::GDAL OpenEXR::OpenEXR
                                              hwy::hwy httplib::httplib PkgConfig::deflate PkgConfig::xxhash
                                              GTest::gmock GTest::gtest_main)
if(NOT MSVC)
  # The time goes in the library, so optimising the tests would only slow the build.
  target_compile_options(headwater_tests PRIVATE -O0)
endif()
target_precompile_headers(headwater_tests PRIVATE ${common_headers} <gmock/gmock.h> <gtest/gtest.h>)
set_target_properties(headwater_tests PROPERTIES UNITY_BUILD_MODE GROUP)
add_dependencies(headwater_tests headwater_cli)
gtest_discover_tests(headwater_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# Outside projects are built against an installed copy, with this build's compilers and flags.
set(check_install ${PROJECT_SOURCE_DIR}/scripts/check-install)
set(installed ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install COMMAND sh -c [[rm -rf "$2" && "$0" --install "$1" --prefix "$2/usr" && "$3" "$2/usr" "$2/work"]]
                              ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${installed} ${check_install})
set_tests_properties(install PROPERTIES COST 500 ENVIRONMENT
                     "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CFLAGS=${CMAKE_CXX_FLAGS};CXXFLAGS=${CMAKE_CXX_FLAGS}")

# They read the exports with other code than Headwater's.
if(HEADWATER_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME engines COMMAND Python::Interpreter -B -m pytest -p no:cacheprovider
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/engines)
  set_tests_properties(engines PROPERTIES COST 900 ENVIRONMENT "HEADWATER_PROGRAM=$<TARGET_FILE:headwater_cli>")
endif()
