add_library(test_support STATIC scratch.c)
target_link_libraries(test_support PUBLIC render PkgConfig::CMOCKA)

# add_unit_test(NAME SOURCE...) builds a cmocka program against the library and registers it.
# Exit code 77 reports a skip.
function(add_unit_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support)
  target_compile_definitions(test_${name} PRIVATE SDL_MAIN_HANDLED SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(MANDELSCOPE_SANITIZE MATCHES thread)
    target_sources(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/visible_atomics.c)
  endif()
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()
add_subdirectory(base)
add_subdirectory(find)
add_subdirectory(formats)
add_subdirectory(colour)
