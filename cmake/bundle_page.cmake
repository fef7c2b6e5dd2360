# Usage: cmake -DNPM=PROGRAM -DWEB=FOLDER -P bundle_page.cmake
# Build folders share web/node_modules, so its age decides whether to install, not each folder's own record.
if("${WEB}/package-lock.json" IS_NEWER_THAN "${WEB}/node_modules/.package-lock.json")
  execute_process(COMMAND "${NPM}" ci --include=dev WORKING_DIRECTORY "${WEB}" COMMAND_ERROR_IS_FATAL ANY)
endif()
execute_process(COMMAND "${NPM}" run --silent build:studio WORKING_DIRECTORY "${WEB}" COMMAND_ERROR_IS_FATAL ANY)
