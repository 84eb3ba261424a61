# The presets' toolchain file: finds vcpkg and hands over to it.
#
# Visual Studio points VCPKG_ROOT at a copy of its own, which is often too old to build GMP, so that copy is
# the last choice.
file(TO_CMAKE_PATH "$ENV{VCPKG_ROOT}" vcpkg_root)
if(NOT EXISTS "${vcpkg_root}/.git" AND EXISTS C:/vcpkg/.vcpkg-root)
  set(vcpkg_root C:/vcpkg)
endif()
if(NOT EXISTS "${vcpkg_root}/scripts/buildsystems/vcpkg.cmake")
  message(FATAL_ERROR "vcpkg is missing. Run vs2022\\run.cmd once, or set VCPKG_ROOT to a clone of it.")
endif()

get_property(is_probe GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT is_probe AND "${vcpkg_root}${CMAKE_BINARY_DIR}" MATCHES " ")
  message(WARNING "GMP does not build under a path with a space in it. If it fails, move this checkout, and "
                  "run vs2022\\run.cmd once to get vcpkg in C:\\vcpkg.\n  vcpkg: ${vcpkg_root}\n"
                  "  build: ${CMAKE_BINARY_DIR}")
endif()

include("${vcpkg_root}/scripts/buildsystems/vcpkg.cmake")
