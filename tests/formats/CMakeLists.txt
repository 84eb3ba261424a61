# libFuzzer programs, where the library is instrumented for them; docs/files.md has the commands.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  foreach(name kfr f3 par xpf palettes containers)
    add_executable(fuzz_${name} fuzz_main.c fuzz_targets.c)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE render)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
