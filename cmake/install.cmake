# What `cmake --install` copies, of the parts that are built. The target `headwater_installed` builds just those.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/headwater)
set(installed_components "")
add_custom_target(headwater_installed)

# Each has a file of its own, so that a user of one does not need the others' dependencies.
function(install_library target component)
  add_library(headwater::${component} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component})
  install(TARGETS ${target} EXPORT ${component}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${component}-targets NAMESPACE headwater:: DESTINATION ${config_folder})
  add_dependencies(headwater_installed ${target})
  set(installed_components ${installed_components} ${component} PARENT_SCOPE)
endfunction()

install_library(headwater_core core)
install(DIRECTORY include/headwater TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/headwater)

if(HEADWATER_FILES)
  install_library(headwater headwater)
  install_library(headwater_c c)
  # Relative paths, so that the installed tree may move.
  file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  configure_file(cmake/headwater.pc.in headwater.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/headwater.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

configure_file(cmake/headwater-config.cmake.in headwater-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/headwater-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/headwater-config.cmake ${PROJECT_BINARY_DIR}/headwater-config-version.cmake
        DESTINATION ${config_folder})

if(HEADWATER_CLI)
  install(TARGETS headwater_cli)
  add_dependencies(headwater_installed headwater_cli)
  if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    include(cmake/completions.cmake)
  endif()
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    include(cmake/debian.cmake)
  endif()
endif()
