# The presets' toolchain file: chooses a vcpkg and hands over to it.
include("${CMAKE_CURRENT_LIST_DIR}/choose_vcpkg.cmake")

# CMake reads this file again for each test that it compiles. The environment carries the choice there.
if(NOT DEFINED ENV{MANDELSCOPE_CHOSEN_VCPKG})
  choose_vcpkg(vcpkg_root)
  avoid_awkward_paths("${vcpkg_root}")
  set(ENV{MANDELSCOPE_CHOSEN_VCPKG} "${vcpkg_root}")
  set(ENV{VCPKG_ROOT} "${vcpkg_root}")
  unset(Z_VCPKG_ROOT_DIR CACHE) # where vcpkg remembers the root of an earlier run
endif()

include("$ENV{MANDELSCOPE_CHOSEN_VCPKG}/scripts/buildsystems/vcpkg.cmake")
