add_library(headwater_c SHARED headwater.cpp)
target_include_directories(headwater_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(headwater_c PRIVATE HEADWATER_VERSION="${PROJECT_VERSION}")
target_link_libraries(headwater_c PRIVATE headwater fmt::fmt)
set_target_properties(headwater_c PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 DEFINE_SYMBOL HEADWATER_EXPORTS)

# Hidden visibility would still export the standard library's templates, which could clash with a host's own.
if(APPLE)
  target_link_options(headwater_c PRIVATE "LINKER:-exported_symbol,_headwater_*")
elseif(UNIX)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(headwater_c PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(headwater_c PROPERTIES LINK_DEPENDS ${exports})
endif()
