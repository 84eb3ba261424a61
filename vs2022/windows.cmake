# What the program needs on Windows, and the order that Visual Studio shows it in.
enable_language(RC)
configure_file(vs2022/mandelscope.rc.in mandelscope.rc @ONLY)
target_sources(mandelscope PRIVATE ${PROJECT_BINARY_DIR}/mandelscope.rc vs2022/optimus.c)

# The targets of `folder` and all below it.
function(list_targets folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    list_targets(${child} below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

if(MSVC)
  target_sources(mandelscope PRIVATE vs2022/mandelscope.manifest vs2022/mandelscope.natvis)
endif()

list_targets(${PROJECT_SOURCE_DIR} targets)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  get_target_property(folder ${target} SOURCE_DIR)
  if(type STREQUAL EXECUTABLE)
    set_target_properties(${target} PROPERTIES VS_DEBUGGER_WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    if(MSVC)
      target_link_options(${target} PRIVATE
                          $<$<CONFIG:Debug,RelWithDebInfo>:/NATVIS:${CMAKE_CURRENT_LIST_DIR}/mandelscope.natvis>)
    endif()
  endif()
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(NOT target STREQUAL mandelscope)
    set_target_properties(${target} PROPERTIES FOLDER ${folder})
  endif()
endforeach()

set_property(GLOBAL PROPERTY USE_FOLDERS ON)
set_directory_properties(PROPERTIES VS_STARTUP_PROJECT mandelscope)
