// ImGui's widgets, as the panels use them.
#include "app/panels/gui_shared.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace
{

const float LABEL_WIDTH = 96;
const float PICKER_WIDTH = 170;

#if IMGUI_VERSION_NUM < 19140
const ImGuiButtonFlags TAKES_KEYBOARD = 0;
#else
const ImGuiButtonFlags TAKES_KEYBOARD = ImGuiButtonFlags_EnableNav;
#endif

// Writes a label, and gives the rest of its line to the widget that is made while this lives.
struct LabelledLine {
    explicit LabelledLine(const char *label)
    {
        float left = ImGui::GetCursorPosX();
        ImGui::AlignTextToFramePadding();
        gui_text(GUI_DIM, label);
        ImGui::SameLine(left + pixels(LABEL_WIDTH));
        ImGui::PushID(label);
        ImGui::SetNextItemWidth(-FLT_MIN);
    }
    ~LabelledLine()
    {
        ImGui::PopID();
    }
};

ImRect in_pixels(GuiRect rect)
{
    return {pixels(rect.x), pixels(rect.y), pixels(rect.x + rect.width), pixels(rect.y + rect.height)};
}

ImU32 packed(uint32_t colour)
{
    return ImGui::GetColorU32(rgba(colour));
}

// -1 or 1 when Left or Right is pressed on the last widget, which then keeps the focus.
int arrow_step()
{
    if (!ImGui::IsItemFocused() || ImGui::IsItemActive())
        return 0;
    int step = int(ImGui::IsKeyPressed(ImGuiKey_RightArrow)) - int(ImGui::IsKeyPressed(ImGuiKey_LeftArrow));
    if (step)
        ImGui::NavMoveRequestCancel();
    return step;
}

double nudged(double value, GuiRange range, int step)
{
    double share = step * (ImGui::GetIO().KeyShift ? 0.1 : 0.01);
    double change = range.logarithmic ? value * (std::pow(range.high / range.low, share) - 1)
                                      : (range.high - range.low) * share;
    if (ImParseFormatPrecision(range.format, 3) == 0)
        return std::round(value + step * ImMax(std::fabs(change), 1.0));
    return value + change;
}

bool reserve(GuiText *text, size_t capacity)
{
    if (text->data && capacity <= text->capacity)
        return true;
    char *data = static_cast<char *>(std::realloc(text->data, capacity));
    if (data)
        *text = {data, capacity};
    return data != nullptr;
}

int grow_text(ImGuiInputTextCallbackData *request)
{
    auto *text = static_cast<GuiText *>(request->UserData);
    reserve(text, size_t(request->BufSize));
    request->Buf = text->data;
    request->BufSize = int(text->capacity);
    return 0;
}

// Returns whether the picker is open. It lies in the page, since a popup would cover what is being edited.
bool colour_swatch(const float values[3])
{
    ImGuiStorage *storage = ImGui::GetStateStorage();
    ImGuiID id = ImGui::GetID("picker");
    if (ImGui::ColorButton("swatch", {values[0], values[1], values[2], 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                           {2 * ImGui::GetFrameHeight(), 0}))
        storage->SetBool(id, !storage->GetBool(id));
    return storage->GetBool(id);
}

} // namespace

void gui_same_line(void)
{
    ImGui::SameLine();
}

void gui_gap(void)
{
    ImGui::Spacing();
}

float gui_share_of_width(int columns)
{
    float room = ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x -
                 float(columns - 1) * ImGui::GetStyle().ItemSpacing.x;
    return ImMax(ImFloor(room / float(columns)), 1.0f) / gui.screen.scale;
}

float gui_text_width(const char *text)
{
    return ImGui::CalcTextSize(text).x / gui.screen.scale;
}

void gui_push_id(int id)
{
    ImGui::PushID(id);
}

void gui_pop_id(void)
{
    ImGui::PopID();
}

void gui_focus_next(void)
{
    ImGui::SetKeyboardFocusHere();
}

void gui_scroll_to_top(void)
{
    ImGui::SetScrollY(0);
}

void gui_scroll_to_last(void)
{
    ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
}

void gui_rows(int count, void (*draw_row)(void *context, int row), void *context)
{
    ImGuiListClipper clipper;
    clipper.Begin(count);
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++)
            draw_row(context, row);
}

void gui_text(uint32_t colour, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, rgba(colour));
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void gui_paragraph(uint32_t colour, const char *text)
{
    ImGui::PushTextWrapPos(0);
    gui_text(colour, text);
    ImGui::PopTextWrapPos();
}

void gui_heading(const char *text)
{
    if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY())
        gui_gap();
    gui_text(GUI_ACCENT, text);
}

bool gui_section(const char *title, bool starts_open)
{
    ImGui::Separator();
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void gui_pair(const char *left, const char *right, float left_width)
{
    float start = ImGui::GetCursorPosX();
    ImGui::PushTextWrapPos(start + pixels(left_width - 8));
    gui_text(GUI_TEXT, left);
    ImGui::PopTextWrapPos();
    ImGui::SameLine(start + pixels(left_width));
    gui_paragraph(GUI_DIM, right);
}

void gui_figure(const char *label, const char *value, float label_width)
{
    float left = ImGui::GetCursorPosX();
    gui_text(GUI_DIM, label);
    ImGui::SameLine(left + pixels(label_width));
    gui_text(GUI_TEXT, value);
}

void gui_tooltip(const char *text)
{
    if (!ImGui::IsItemHovered())
        return;
    ImGui::BeginTooltip();
    ImGui::TextUnformatted(text);
    ImGui::EndTooltip();
}

void gui_progress(double share, const char *text)
{
    gui_paragraph(GUI_TEXT, text);
    ImGui::ProgressBar(float(share), {-FLT_MIN, pixels(5)}, "");
}

bool gui_button(const char *text, GuiButton look, float width)
{
    static const uint32_t looks[][3] = {
        // text, face, face under the pointer
        {GUI_TEXT, 0xffffff18, 0xffffff2a},   {0x1a1408ff, GUI_ACCENT, 0xffd083ff},
        {GUI_TEXT, 0xffffff00, 0xffffff1e},   {GUI_ACCENT, 0xf5b95a24, 0xf5b95a34},
        {0x9aa1b290, 0xffffff0a, 0xffffff0a},
    };
    ImGui::PushStyleColor(ImGuiCol_Text, rgba(looks[look][0]));
    ImGui::PushStyleColor(ImGuiCol_Button, rgba(looks[look][1]));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, rgba(looks[look][2]));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, rgba(looks[look][2]));
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {width > 0 ? 0 : padding.x, padding.y});
    bool pressed = ImGui::Button(text, {pixels(width), 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(4);
    return pressed;
}

// The text is drawn apart, since a label would lose whatever follows "##".
bool gui_row(int id, const char *text, bool is_chosen)
{
    float left = ImGui::GetCursorPosX();
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Header, rgba((GUI_ACCENT & ~0xffu) | 0x24));
    bool pressed = ImGui::Selectable("##row", is_chosen);
    ImGui::PopStyleColor();
    ImGui::PopID();
    ImGui::SameLine(left);
    gui_text(is_chosen ? GUI_ACCENT : GUI_TEXT, text);
    return pressed;
}

bool gui_menu_begin(const char *text, float width)
{
    if (gui_button(text, GUI_PLAIN, width))
        ImGui::OpenPopup(text);
    return ImGui::BeginPopup(text);
}

void gui_menu_end(void)
{
    ImGui::EndPopup();
}

bool gui_check(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool gui_choice(const char *label, int *index, const char *const *names, int count)
{
    LabelledLine line(label);
    ImGui::PushStyleColor(ImGuiCol_Header, rgba((GUI_ACCENT & ~0xffu) | 0x40)); // behind the chosen name
    bool changed = ImGui::Combo("", index, names, count, 16);
    ImGui::PopStyleColor();
    int step = gui_has_popup() ? 0 : arrow_step();
    *index = (*index + step + count) % count;
    return changed || step;
}

bool gui_number(const char *label, double *value)
{
    LabelledLine line(label);
    auto comma_is_point = [](ImGuiInputTextCallbackData *data) {
        data->EventChar = data->EventChar == ',' ? '.' : data->EventChar;
        return data->EventChar == '.' || (data->EventChar >= '0' && data->EventChar <= '9') ? 0 : 1;
    };
    char text[32];
    SDL_snprintf(text, sizeof text, "%.2f", *value);
    bool changed = ImGui::InputText(
        "", text, sizeof text, ImGuiInputTextFlags_CallbackCharFilter | ImGuiInputTextFlags_AutoSelectAll,
        comma_is_point);
    *value = changed ? SDL_atof(text) : *value;
    return changed;
}

bool gui_integer(const char *label, int *value, int low, int high)
{
    LabelledLine line(label);
    bool changed = ImGui::InputInt("", value, 0, 0);
    *value = ImClamp(*value, low, high);
    return changed;
}

bool gui_colour(const char *label, uint8_t rgb[3])
{
    LabelledLine line(label);
    float values[3] = {float(rgb[0]) / 255, float(rgb[1]) / 255, float(rgb[2]) / 255};
    const ImGuiColorEditFlags plain = ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoTooltip |
                                      ImGuiColorEditFlags_NoLabel | ImGuiColorEditFlags_NoSmallPreview;
    float left = ImGui::GetCursorPosX();
    bool is_open = colour_swatch(values);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    bool changed = ImGui::ColorEdit3("", values, plain | ImGuiColorEditFlags_DisplayHex);
    if (is_open) {
        ImGui::SetCursorPosX(left);
        ImGui::SetNextItemWidth(pixels(PICKER_WIDTH));
        changed |= ImGui::ColorPicker3(
            "picker", values, plain | ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview);
    }
    for (int i = 0; changed && i < 3; i++)
        rgb[i] = uint8_t(IM_F32_TO_INT8_SAT(values[i]));
    return changed;
}

bool gui_slider(const char *label, double *value, GuiRange range)
{
    LabelledLine line(label);
    double share = range.logarithmic ? std::log(*value / range.low) / std::log(range.high / range.low)
                                     : (*value - range.low) / (range.high - range.low);
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float filled = ImGui::GetContentRegionAvail().x * ImSaturate(float(share));
    if (filled >= 1)
        ImGui::GetWindowDrawList()->AddRectFilled(corner,
                                                  {corner.x + filled, corner.y + ImGui::GetFrameHeight()},
                                                  packed(0xf5b95a48), ImGui::GetStyle().FrameRounding);
    double edited = *value;
    bool changed = ImGui::SliderScalar("", ImGuiDataType_Double, &edited, &range.low, &range.high,
                                       range.format, range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    gui.slider_focused |= ImGui::IsItemFocused();
    if (int step = arrow_step()) {
        edited = nudged(edited, range, step);
        changed = true;
    }
    if (!changed || !std::isfinite(edited))
        return false;
    *value = ImClamp(edited, range.low, range.high);
    return true;
}

bool gui_text_set(GuiText *text, const char *value)
{
    size_t size = std::strlen(value) + 1;
    if (!reserve(text, size))
        return false;
    std::memcpy(text->data, value, size);
    return true;
}

GuiEdit gui_field(const char *label, GuiText *text, const char *hint)
{
    if (!text->data && !gui_text_set(text, ""))
        return GUI_UNTOUCHED;
    LabelledLine line(label);
    if (ImGui::InputTextWithHint("", hint, text->data, int(text->capacity),
                                 ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_EnterReturnsTrue |
                                     ImGuiInputTextFlags_AutoSelectAll,
                                 grow_text, text))
        return GUI_ENTERED;
    return ImGui::IsItemEdited() ? GUI_EDITED : GUI_UNTOUCHED;
}

GuiArea gui_area(float width, float height)
{
    GuiArea area = {};
    ImVec2 size(ImMax(pixels(width), 1.0f), ImMax(pixels(height), 1.0f));
    area.activated = ImGui::InvisibleButton("area", size, TAKES_KEYBOARD);
    ImVec2 corner = ImGui::GetItemRectMin();
    ImGui::RenderNavHighlight({corner, ImGui::GetItemRectMax()}, ImGui::GetItemID());
    area.rect = in_points(corner, size);
    area.pointer_x = (ImGui::GetMousePos().x - corner.x) / size.x;
    area.pointer_y = (ImGui::GetMousePos().y - corner.y) / size.y;
    area.visible = ImGui::IsItemVisible();
    area.hovered = ImGui::IsItemHovered();
    area.pressed = ImGui::IsItemClicked();
    area.dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(0, 2);
    area.double_click = area.pressed && gui.clicks == 2;
    return area;
}

int gui_arrow(void)
{
    return arrow_step();
}

void gui_draw_box(GuiRect rect, uint32_t colour)
{
    ImRect box = in_pixels(rect);
    ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, packed(colour), pixels(3));
}

void gui_draw_crop(GuiRect rect)
{
    ImRect box = in_pixels(rect);
    ImVec2 end = ImGui::GetIO().DisplaySize;
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    box.Floor();
    const ImRect outside[] = {{0, 0, end.x, box.Min.y},
                              {0, box.Max.y, end.x, end.y},
                              {0, box.Min.y, box.Min.x, box.Max.y},
                              {box.Max.x, box.Min.y, end.x, box.Max.y}};
    for (const ImRect &part : outside)
        list->AddRectFilled(part.Min, part.Max, packed(0x000000b0));
    box.Expand(1);
    list->AddRect(box.Min, box.Max, packed(GUI_TEXT));
}

void gui_draw_veil(float opacity)
{
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize,
                                                  ImGui::GetColorU32({0, 0, 0, opacity}));
}

void gui_draw_frame(GuiRect rect, uint32_t colour)
{
    ImRect box = in_pixels(rect);
    ImGui::GetWindowDrawList()->AddRect(box.Min, box.Max, packed(colour), pixels(3), 0, pixels(2));
}

void gui_draw_ramp(GuiRect rect, const uint32_t *colours, int count)
{
    ImRect box = in_pixels(rect);
    float step = box.GetWidth() / float(count - 1);
    for (int i = 0; i + 1 < count; i++) {
        ImU32 left = packed(colours[i]);
        ImU32 right = packed(colours[i + 1]);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({box.Min.x + step * float(i), box.Min.y},
                                                            {box.Min.x + step * float(i + 1), box.Max.y},
                                                            left, right, right, left);
    }
}

void gui_draw_texture(GuiRect rect, unsigned texture)
{
    ImRect box = in_pixels(rect);
    ImGui::GetWindowDrawList()->AddImageRounded(ImTextureID(uintptr_t(texture)), box.Min, box.Max, {0, 0},
                                                {1, 1}, IM_COL32_WHITE, pixels(4));
}

void gui_draw_text(GuiRect rect, uint32_t colour, const char *text)
{
    ImRect box = in_pixels(rect);
    ImVec4 clip = box.ToVec4();
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, box.Min, packed(colour), text, nullptr, 0, &clip);
}
