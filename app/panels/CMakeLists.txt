find_package(PNG REQUIRED)
find_package(GLEW REQUIRED)

# What the panels store. It needs no window, so tests link it alone.
add_library(panel_files STATIC export_records.c gallery.c image.c user_library.c settings_files.c)
target_link_libraries(panel_files PUBLIC render PRIVATE PNG::PNG)

file(GLOB places CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/gallery/*.kfr)
set(gallery "")
foreach(place IN LISTS places)
  cmake_path(REPLACE_EXTENSION place .png OUTPUT_VARIABLE thumbnail)
  list(APPEND gallery ${place} ${thumbnail})
endforeach()
embed_files(panel_files gallery_files ${gallery})

add_library(panels STATIC
  colour_page.c io_queue.c export_page.c file_dialogs.c go_to_page.c gradient_editor.c gui.cpp gui_widgets.cpp
  event_routing.c persistence.c panels.c places_page.c scale_and_font.c settings_page.c status_line.c
  export_run.c picture_controls.c thumbnails.c thumbnail_grid.c video_controls.c
  entries_tab.c entry_pictures.c
  context_menu.c gui_overlay.cpp instruments.c stored_history.c
  tour_bar.c tour_editing.c tour_files.c tour_page.c
  formula_page.c formula_picture.c hybrid_editor.c
  colour_history.c finish_tab.c layers_tab.c looks_tab.c palette_tab.c)
target_link_libraries(panels PUBLIC explorer panel_files PRIVATE GLEW::GLEW ${CMAKE_DL_LIBS})
embed_files(panels icon_files ${PROJECT_SOURCE_DIR}/assets/icon.png)

# vcpkg has a CMake package. Debian has a pkg-config file, and keeps the back ends' headers in a subfolder.
find_package(imgui CONFIG QUIET)
if(imgui_FOUND)
  target_link_libraries(panels PRIVATE imgui::imgui)
else()
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
  list(TRANSFORM IMGUI_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
  target_include_directories(panels SYSTEM PRIVATE ${backends})
  target_link_libraries(panels PRIVATE PkgConfig::IMGUI)
endif()
