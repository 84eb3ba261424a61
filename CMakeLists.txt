cmake_minimum_required(VERSION 3.22)
project(Mandelscope VERSION 0.2.0 LANGUAGES C CXX)

option(MANDELSCOPE_CUDA "Build the CUDA back end when the toolkit is found" ON)
option(MANDELSCOPE_TESTS "Build the tests when cmocka is found" ON)
option(MANDELSCOPE_WERROR "Treat warnings as errors" OFF)
option(MANDELSCOPE_DEVICE_DEBUG "Compile kernels unoptimised, for stepping through in Nsight" OFF)
set(MANDELSCOPE_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set_property(GLOBAL PROPERTY GLOBAL_DEPENDS_NO_CYCLES ON) # no libraries that link each other

set(HAVE_CUDA OFF)
if(MANDELSCOPE_CUDA)
  include(CheckLanguage)
  if(NOT CMAKE_CUDA_COMPILER) # looks again, for a toolkit that was installed since the last time
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
      set(has_default_architectures ON)
    endif()
    enable_language(CUDA)
    # Older toolkits leave RTX 50 cards to the driver, which compiles sm_90's PTX on the first run.
    if(has_default_architectures AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real)
    endif()
    find_package(CUDAToolkit REQUIRED)
    set(HAVE_CUDA ON)
  else()
    message(STATUS "No CUDA toolkit found: building the CPU back end only")
  endif()
endif()

find_package(PkgConfig REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr gmp)

# Include paths and compiler flags that every target shares.
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(settings INTERFACE MANDELSCOPE_CUDA=$<BOOL:${HAVE_CUDA}>
                                              MANDELSCOPE_VERSION="${PROJECT_VERSION}")
# Builds for debugging read their shaders from the source tree. Its path may hold spaces, so nvcc and the
# resource compiler, which quote by rules of their own, do not get it.
set(reads_shaders "$<AND:$<CONFIG:Debug,RelWithDebInfo>,$<COMPILE_LANGUAGE:C,CXX>>")
target_compile_definitions(settings INTERFACE "$<${reads_shaders}:MANDELSCOPE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\">")
# Contraction is off everywhere, so that every device and SIMD tier rounds alike.
if(MSVC)
  include(vs2022/msvc_flags.cmake)
  set(host_flags /W4 /utf-8 /fp:precise $<$<BOOL:${MANDELSCOPE_WERROR}>:/WX>)
  # Valid C17 that /W4 mentions: aggregates with run-time initialisers, nameless unions, padded structs.
  list(APPEND host_flags /wd4201 /wd4204 /wd4221 /wd4324)
  target_compile_definitions(settings INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
  set(host_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 -Wundef -ffp-contract=off
                 -fno-math-errno $<$<BOOL:${MANDELSCOPE_WERROR}>:-Werror>)
  target_compile_options(settings INTERFACE
                         "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
  target_link_libraries(settings INTERFACE m)
  if(MINGW) # whose isinf and isfinite trip this warning
    list(APPEND host_flags -Wno-float-conversion)
  endif()
endif()
target_compile_definitions(settings INTERFACE SDL_MAIN_HANDLED) # our own main serves
if(WIN32)
  # Every thread's stack is as large as on Linux.
  target_link_options(settings INTERFACE "$<IF:$<BOOL:${MSVC}>,LINKER:/STACK:8388608,LINKER:--stack=8388608>")
endif()
if(MANDELSCOPE_SANITIZE)
  list(APPEND host_flags -fsanitize=${MANDELSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(settings INTERFACE -fsanitize=${MANDELSCOPE_SANITIZE})
endif()
set(cuda_flags --fmad=false $<$<BOOL:${MANDELSCOPE_WERROR}>:--Werror=all-warnings>)
if(MANDELSCOPE_DEVICE_DEBUG)
  list(APPEND cuda_flags -G)
else()
  list(APPEND cuda_flags $<$<CONFIG:Debug,RelWithDebInfo>:-lineinfo>)
endif()
target_compile_options(settings INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                                          "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

include(render/base/embed.cmake)
if(WIN32)
  include(vs2022/source_groups.cmake)
endif()

add_subdirectory(kernels)
add_subdirectory(render)
add_subdirectory(app)

if(MANDELSCOPE_TESTS)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(CMOCKA_FOUND)
    # Version 2 deprecates assertions whose successors version 1 lacks. 2.0.1 misspells the switch.
    if(CMOCKA_VERSION VERSION_GREATER_EQUAL 2)
      target_compile_definitions(PkgConfig::CMOCKA INTERFACE CMOCKA_DISABLE_DEPRECATION_WARNINGS
                                                             CMOCKA_DISABLE_DEPRECTATION_WARNINGS)
    endif()
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(WIN32)
  include(vs2022/windows.cmake)
endif()
include(app/package/package.cmake)
