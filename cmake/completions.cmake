# The program writes its own completion scripts, and they are installed where each shell looks.
set(completions ${PROJECT_BINARY_DIR}/completions)
file(MAKE_DIRECTORY ${completions})
add_custom_command(OUTPUT ${completions}/headwater ${completions}/_headwater ${completions}/headwater.fish
                   COMMAND headwater_cli completion bash > headwater
                   COMMAND headwater_cli completion zsh > _headwater
                   COMMAND headwater_cli completion fish > headwater.fish
                   DEPENDS headwater_cli WORKING_DIRECTORY ${completions} COMMENT "Writing the shells' completions")
add_custom_target(headwater_completions ALL DEPENDS ${completions}/headwater)
add_dependencies(headwater_installed headwater_completions)

install(FILES ${completions}/headwater DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${completions}/headwater.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks in a folder of its own. The prefix is not known until the install.
install(CODE "
  set(folder site-functions)
  if(EXISTS /etc/debian_version AND CMAKE_INSTALL_PREFIX MATCHES \"(^|/)usr$\")
    set(folder vendor-completions)
  endif()
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_DATADIR}\" zsh \${folder} OUTPUT_VARIABLE folder)
  file(INSTALL \"${completions}/_headwater\" DESTINATION \"\${folder}\")")
