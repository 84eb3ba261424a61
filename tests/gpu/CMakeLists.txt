add_unit_test(gpu main.c devices.c)
set_tests_properties(gpu PROPERTIES LABELS gpu)

target_sources(test_gpu PRIVATE export.c)
target_link_libraries(test_gpu PRIVATE export_support)

if(UNIX)
  target_sources(test_gpu PRIVATE window.c)
  target_compile_definitions(test_gpu PRIVATE WINDOW_TESTS)
  target_link_libraries(test_gpu PRIVATE window_test_support)
  foreach(wrapped cudaGraphicsGLRegisterBuffer cudaGraphicsMapResources cudaMalloc cudaMemcpyAsync glReadPixels)
    target_link_options(test_gpu PRIVATE LINKER:--wrap=${wrapped})
  endforeach()
endif()
