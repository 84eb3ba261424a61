# Corrects CMake's default flags for MSVC.

# RelWithDebInfo should run as fast as Release. By default it inlines only what is marked inline, and its
# incremental link sends every call through a jump.
foreach(language C CXX CUDA)
  string(REPLACE Ob1 Ob2 CMAKE_${language}_FLAGS_RELWITHDEBINFO "${CMAKE_${language}_FLAGS_RELWITHDEBINFO}")
endforeach()
string(REGEX REPLACE "/INCREMENTAL(:[A-Z]+)?" /INCREMENTAL:NO CMAKE_EXE_LINKER_FLAGS_RELWITHDEBINFO
                     "${CMAKE_EXE_LINKER_FLAGS_RELWITHDEBINFO}")

# CUDA's static runtime asks for the static C runtime, beside the shared one that all else uses.
if(HAVE_CUDA AND NOT CMAKE_MSVC_RUNTIME_LIBRARY)
  add_link_options(/NODEFAULTLIB:LIBCMT)
endif()
