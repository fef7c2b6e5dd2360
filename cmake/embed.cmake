# embed_files(TARGET NAME FOLDER FILE...) gives a target the function `std::vector<EmbeddedFile> headwater::NAME()`.
# Each file is named by its path from FOLDER. The build runs this file as a script to write the source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files target name folder)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    add_custom_command(OUTPUT ${source}
                       COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder} "-DFILES=${ARGN}" -DSOURCE=${source}
                               -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                       DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                       COMMENT "Embedding ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  endfunction()
  return()
endif()

# Arrays, since MSVC limits the length of a string.
set(number 0)
foreach(file ${FILES})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(RELATIVE_PATH path ${FOLDER} ${file})
  string(APPEND arrays "static const unsigned char file_${number}[] = {${bytes}0};\n")
  string(APPEND entries "{\"${path}\", {reinterpret_cast<const char*>(file_${number}), sizeof file_${number} - 1}},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE ${SOURCE} "#include \"io/embedded_file.hpp\"\n${arrays}namespace headwater {\n"
                     "std::vector<EmbeddedFile> ${NAME}() { return {\n${entries}}; }\n}\n")
