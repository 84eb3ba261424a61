# embed_files(TARGET SYMBOL FILE...) compiles the files into TARGET. Code reaches them by declaring
#
#     extern const EmbeddedFiles SYMBOL; // render/base/embed.h
#
# They become byte arrays, because MSVC limits the length of a string literal.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files target symbol)
    set(files "")
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file NORMALIZE)
      list(APPEND files ${file})
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(
      OUTPUT ${source}
      COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${source}
              "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${symbol}"
      VERBATIM)
    # A rule belongs to the folder that declares it, and TARGET may come from another.
    add_library(embed_${symbol} OBJECT ${source})
    target_link_libraries(embed_${symbol} PRIVATE settings)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:embed_${symbol}>)
  endfunction()
  return()
endif()

set(arrays "")
set(rows "")
set(count 0)
string(REPEAT "." 64 line_of_digits)
foreach(file IN LISTS FILES)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(${line_of_digits})" "\\1\n" digits "${digits}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
  cmake_path(GET file FILENAME name)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE path)
  string(APPEND arrays "static const unsigned char data${count}[] = {\n${bytes}0};\n")
  string(APPEND rows "{\"${name}\", \"${path}\", (const char *)data${count}, sizeof data${count} - 1},\n")
  math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "// Written by embed.cmake.\n#include \"render/base/embed.h\"\n${arrays}"
                     "static const EmbeddedFile files[] = {\n${rows}};\n"
                     "const EmbeddedFiles ${SYMBOL} = {files, ${count}};\n")
