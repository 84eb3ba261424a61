target_sources(render PRIVATE child_failure.c error.c file.c log.c output_file.c thread_pool.c task.c terminal.c)

if(WIN32)
  add_library(platform OBJECT win32/child.c win32/clipboard.c win32/dialog.c win32/files.c
                              win32/lock.c win32/system.c win32/utf16.c)
  target_link_libraries(render PUBLIC comdlg32 ole32 psapi shell32 uuid)
else()
  add_library(platform OBJECT posix/child.c posix/clipboard.c posix/dialog.c posix/files.c
                              posix/lock.c posix/system.c)
  target_compile_definitions(platform PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  find_package(Threads REQUIRED)
  target_link_libraries(render PRIVATE Threads::Threads)
endif()
target_link_libraries(platform PRIVATE settings SDL2::SDL2)
target_sources(render PRIVATE $<TARGET_OBJECTS:platform>)

target_sources(render PRIVATE control_groups.c nvtx.c)
if(HAVE_CUDA)
  find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
  if(NVTX_INCLUDE_DIR)
    target_compile_definitions(render PRIVATE HAVE_NVTX)
    target_link_libraries(render PRIVATE ${CMAKE_DL_LIBS})
  endif()
endif()
