# A library of its own, so that programs with no window need no OpenGL.
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED)

add_library(display STATIC canvas.c capture.c gl.c painter.c pixel_buffers.c shader_programs.c)
target_link_libraries(display PUBLIC render GLEW::GLEW OpenGL::GL)
if(HAVE_CUDA)
  target_sources(display PRIVATE interop.c)
endif()

set(shade ../../kernels/shade)
embed_files(display shader_files ../../shaders/screen.vert ${shade}/colour_rule.h ${shade}/colour_mapping.h
            ${shade}/colour_layers.h ${shade}/colour.h ../../shaders/picture.frag)
