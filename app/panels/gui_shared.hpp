// What the two halves of the shim share.
#pragma once

#include "app/panels/gui.h"

#include <imgui.h>
#include <imgui_internal.h>

struct GuiState {
    GuiScreen screen;
    ImVec2 mouse; // in the window's units
    bool mouse_is_down;
    int clicks;          // SDL counts them, because ImGui misses a double click when frames are slow
    float wheel;         // since the last frame
    ImGuiID layout;      // a hash of where the windows lay
    bool slider_focused; // Enter then types a value
};

extern GuiState gui;

inline float pixels(float points)
{
    return ImFloor(points * gui.screen.scale + 0.5f);
}

inline ImVec4 rgba(uint32_t colour)
{
    return ImGui::ColorConvertU32ToFloat4(
        IM_COL32(colour >> 24, (colour >> 16) & 255, (colour >> 8) & 255, colour & 255));
}

inline GuiRect in_points(ImVec2 corner, ImVec2 size)
{
    float scale = gui.screen.scale;
    return {corner.x / scale, corner.y / scale, size.x / scale, size.y / scale};
}
