find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
# Otherwise pybind11 asks for link-time optimisation, which only slows the build.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
find_package(pybind11 2.10 CONFIG REQUIRED)

sources_in(python_sources src)
Python_add_library(headwater_python MODULE WITH_SOABI ${python_sources})
target_include_directories(headwater_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(headwater_python PRIVATE HEADWATER_VERSION="${PROJECT_VERSION}")
target_link_libraries(headwater_python PRIVATE headwater pybind11::headers)
if(NOT MSVC)
  # The time goes in the library, and pybind11 is slow to optimise.
  target_compile_options(headwater_python PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

set(package ${PROJECT_BINARY_DIR}/python/headwater)
set_target_properties(headwater_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                                                  UNITY_BUILD_MODE GROUP)

install(TARGETS headwater_python LIBRARY DESTINATION headwater COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION headwater COMPONENT python EXCLUDE_FROM_ALL
        PATTERN embedding EXCLUDE)
if(SKBUILD)
  return()
endif()

# The whole package gathers in build/python. Its Python files are links, so an edit needs no build.
file(GLOB old_links ${package}/*.py ${package}/*.pyi)
file(REMOVE ${old_links} ${package}/py.typed ${package}/examples)
file(MAKE_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS headwater/*.py headwater/*.pyi headwater/py.typed)
foreach(file ${package_files} ${PROJECT_SOURCE_DIR}/examples)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(HEADWATER_TESTS)
  # Without -P, Python would find the sources in the working folder, which lack the extension.
  add_test(NAME python COMMAND Python::Interpreter -P -m pytest WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # The cost starts it first, so that it ends with the other tests.
  set_tests_properties(python PROPERTIES COST 1000 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HEADWATER_PROGRAM=$<TARGET_FILE:headwater_cli>")
endif()
