add_unit_test(limits limits.c)

add_unit_test(doctor doctor.c ${PROJECT_SOURCE_DIR}/app/commands/doctor/pictures.c)
target_compile_definitions(test_doctor PRIVATE PROGRAM="$<TARGET_FILE:mandelscope>")
add_dependencies(test_doctor mandelscope)
# Mesa keeps memory until the process ends.
set_tests_properties(doctor PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

add_unit_test(int128 int128.c)
if(NOT MSVC)
  target_include_directories(test_int128 BEFORE PRIVATE msvc)
endif()

if(UNIX AND NOT APPLE)
  add_unit_test(several_cards several_cards.c)
  target_link_options(test_several_cards PRIVATE LINKER:--wrap=devices_link LINKER:--wrap=queue_copy)

  add_unit_test(full_card full_card.c)
  target_link_libraries(test_full_card PRIVATE explorer)
  target_link_options(test_full_card PRIVATE LINKER:--wrap=store_grow)
  set_tests_properties(full_card PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

  if(HAVE_CUDA)
    add_unit_test(cuda_calls cuda_calls.c)
    file(STRINGS cuda_calls.c wrapped REGEX "^WRAP")
    list(TRANSFORM wrapped REPLACE "^WRAP.cudaError_t, ([A-Za-z]+),.*" "LINKER:--wrap=\\1")
    target_link_options(test_cuda_calls PRIVATE ${wrapped})
    set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS cuda_calls.c)
  endif()
endif()
