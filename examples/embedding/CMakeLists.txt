# Three programs that use an installed Headwater. -DPARTS=core builds only the one that needs no GDAL.
cmake_minimum_required(VERSION 3.22)
project(headwater_examples LANGUAGES C CXX)

set(PARTS core headwater c CACHE STRING "Any of core, headwater and c")
find_package(headwater 0.1 REQUIRED COMPONENTS ${PARTS})

if(core IN_LIST PARTS)
  add_executable(carve carve.cpp)
  target_link_libraries(carve PRIVATE headwater::core)
endif()

if(headwater IN_LIST PARTS)
  add_executable(bake bake.cpp)
  target_link_libraries(bake PRIVATE headwater::headwater)
endif()

if(c IN_LIST PARTS)
  add_executable(query query.c)
  target_link_libraries(query PRIVATE headwater::c)
endif()
