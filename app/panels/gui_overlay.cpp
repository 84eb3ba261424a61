// What is drawn on the picture itself, and the menu that opens over it.
#include "app/panels/gui_shared.hpp"

namespace
{

const ImU32 SHADOW = IM_COL32(0, 0, 0, 170);

ImVec2 place(GuiPoint point)
{
    return {point.x * gui.screen.scale, point.y * gui.screen.scale};
}

} // namespace

void gui_draw_path(const GuiPoint *points, int count, bool is_in_window)
{
    ImDrawList *list = is_in_window ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
    float scale = gui.screen.scale;
    float opacity = ImClamp(30 / float(count), is_in_window ? 0.08f : 0.25f, 0.9f);
    for (int i = 1; i < count && !is_in_window; i++)
        list->AddLine(place(points[i - 1]), place(points[i]), ImGui::GetColorU32({0, 0, 0, opacity / 2}),
                      3 * scale);
    for (int i = 1; i < count; i++)
        list->AddLine(place(points[i - 1]), place(points[i]), ImGui::GetColorU32({1, 1, 1, opacity}), scale);
    for (int i = 0; i < count && !is_in_window; i++)
        list->AddCircleFilled(place(points[i]), 3.5f * scale, SHADOW, 8);
    for (int i = 0; i < count; i++)
        list->AddCircleFilled(place(points[i]), (is_in_window ? 1.5f : 2.25f) * scale,
                              ImGui::GetColorU32(rgba(GUI_ACCENT)), 8);
}

void gui_draw_mark(GuiPoint point, const char *text, bool is_chosen)
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    ImU32 colour = ImGui::GetColorU32(rgba(is_chosen ? GUI_ACCENT : GUI_TEXT));
    ImVec2 centre = place(point), size = ImGui::CalcTextSize(text), screen = ImGui::GetIO().DisplaySize;
    float radius = pixels(is_chosen ? 11 : 7), padding = pixels(4);
    list->AddCircle(centre, radius, SHADOW, 32, pixels(4));
    list->AddCircle(centre, radius, colour, 32, pixels(is_chosen ? 2.5f : 1.5f));
    float below = centre.y + radius + padding;
    ImVec2 corner = ImFloor(ImVec2(ImClamp(centre.x - size.x / 2, padding, screen.x - size.x - padding),
                                   below + size.y < screen.y ? below : 2 * centre.y - below - size.y));
    list->AddRectFilled({corner.x - padding, corner.y}, {corner.x + size.x + padding, corner.y + size.y},
                        SHADOW, padding);
    list->AddText(corner, colour, text);
}

bool gui_context_menu_begin(const GuiPoint *opens_at, float width)
{
    static const char id[] = "context menu";
    ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (opens_at) {
        ImGui::OpenPopup(id);
        GImGui->OpenPopupStack.back().OpenPopupPos = place(*opens_at); // ImGui then keeps it on the screen
    }
    width = ImMin(pixels(width), screen.x);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - pixels(8)});
    return ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove);
}

bool gui_menu_item(const char *text, const char *key, bool is_ticked, bool is_enabled)
{
    return ImGui::MenuItem(text, key, is_ticked, is_enabled);
}

void gui_menu_divider(void)
{
    ImGui::Separator();
}
