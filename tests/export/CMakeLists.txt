find_package(PNG REQUIRED)
add_library(export_support STATIC support.c)
target_link_libraries(export_support PUBLIC test_support PRIVATE PNG::PNG)

add_unit_test(export_ordered_pipeline ordered_pipeline.c)
set_tests_properties(export_ordered_pipeline PROPERTIES LABELS threads)

set(programs stills tours videos)
if(NOT MSVC AND NOT APPLE) # it needs the linker's --wrap
  list(APPEND programs faults)
endif()
foreach(name IN LISTS programs)
  add_unit_test(export_${name} ${name}.c)
  target_link_libraries(test_export_${name} PRIVATE export_support)
  set_tests_properties(export_${name} PROPERTIES LABELS threads)
endforeach()
if(TARGET test_export_faults)
  foreach(function device_open devices_resolve planes_create platform_flush queue_run worker_add worker_close
                   worker_open worker_step)
    target_link_options(test_export_faults PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()

if(TARGET test_export_faults AND HAVE_CUDA)
  add_unit_test(export_drivers drivers.c)
  target_link_libraries(test_export_drivers PRIVATE export_support)
  foreach(function cudaDeviceGetAttribute cudaGetDeviceCount cudaOccupancyMaxActiveBlocksPerMultiprocessor
                   cudaSetDevice)
    target_link_options(test_export_drivers PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()

# The system's Python has Debian's numpy, where another on the PATH may not.
find_program(NUMPY_PYTHON python3 HINTS /usr/bin)
if(UNIX AND NUMPY_PYTHON)
  add_test(NAME export_films COMMAND ${NUMPY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/films.py $<TARGET_FILE:mandelscope>)
  add_test(NAME export_commands
           COMMAND ${NUMPY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/commands.py $<TARGET_FILE:mandelscope>
                   $<IF:$<BOOL:${HAVE_EXR}>,with-exr,without-exr>)
  set_tests_properties(export_commands export_films PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
