add_unit_test(decimal decimal.c)
# A locale with a decimal comma, where the system has the sources to make one.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING AND NOT MANDELSCOPE_SANITIZE)
  add_custom_command(TARGET test_decimal POST_BUILD
                     COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
  set_tests_properties(decimal PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

foreach(name colours entries locations formulas fractint photos palettes spellings left_out native fixtures tours
             commands)
  add_unit_test(formats_${name} ${name}.c reading.c)
endforeach()
target_link_libraries(test_formats_fixtures PRIVATE export_support)
target_link_libraries(test_formats_fractint PRIVATE export_support)
add_dependencies(test_formats_commands mandelscope)
target_compile_definitions(test_formats_commands PRIVATE MANDELSCOPE_PROGRAM="$<TARGET_FILE:mandelscope>")

# libFuzzer programs, where the library is instrumented for them; docs/building.md has the commands.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_library(fuzz-targets STATIC fuzz_stored.c fuzz_targets.c ${PROJECT_SOURCE_DIR}/app/commands/options.c
                                  ${PROJECT_SOURCE_DIR}/app/explorer/history.c)
  target_link_libraries(fuzz-targets PUBLIC panel_files test_support)
  foreach(name kfr toml par upr xpf fdn palettes containers arguments stored tour)
    add_executable(fuzz_${name} fuzz_main.c)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz-targets)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
