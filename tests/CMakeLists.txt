find_package(GTest REQUIRED)
include(GoogleTest)

sources_in(test_sources .)
add_executable(headwater_tests ${test_sources})
target_include_directories(headwater_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(headwater_tests PRIVATE HEADWATER_PROGRAM="$<TARGET_FILE:headwater_cli>"
                                                   HEADWATER_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(headwater_tests PRIVATE headwater_studio fmt::fmt GDAL::GDAL OpenEXR::OpenEXR
                                              hwy::hwy PkgConfig::httplib GTest::gmock GTest::gtest_main)
if(NOT MSVC)
  # The time goes in the library, so optimising the tests would only slow the build.
  target_compile_options(headwater_tests PRIVATE -O0)
endif()
target_precompile_headers(headwater_tests PRIVATE ${common_headers} <gmock/gmock.h> <gtest/gtest.h>)
set_target_properties(headwater_tests PROPERTIES UNITY_BUILD_MODE GROUP)
add_dependencies(headwater_tests headwater_cli)
gtest_discover_tests(headwater_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# They read the exports with other code than Headwater's.
if(HEADWATER_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME engines COMMAND Python::Interpreter -B -m pytest -p no:cacheprovider
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/engines)
  set_tests_properties(engines PROPERTIES COST 900 ENVIRONMENT "HEADWATER_PROGRAM=$<TARGET_FILE:headwater_cli>")
endif()
