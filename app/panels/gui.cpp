// The ImGui context: its look, its input and its windows.
#include "app/panels/gui_shared.hpp"

#include <SDL_clipboard.h>
#include <imgui_impl_opengl3.h>

GuiState gui;

namespace
{

const struct {
    ImGuiKey key;
    SDL_Keycode code;
} key_codes[] = {
    {ImGuiKey_Tab, SDLK_TAB},
    {ImGuiKey_LeftArrow, SDLK_LEFT},
    {ImGuiKey_RightArrow, SDLK_RIGHT},
    {ImGuiKey_UpArrow, SDLK_UP},
    {ImGuiKey_DownArrow, SDLK_DOWN},
    {ImGuiKey_PageUp, SDLK_PAGEUP},
    {ImGuiKey_PageDown, SDLK_PAGEDOWN},
    {ImGuiKey_Home, SDLK_HOME},
    {ImGuiKey_End, SDLK_END},
    {ImGuiKey_Insert, SDLK_INSERT},
    {ImGuiKey_Delete, SDLK_DELETE},
    {ImGuiKey_Backspace, SDLK_BACKSPACE},
    {ImGuiKey_Space, SDLK_SPACE},
    {ImGuiKey_Enter, SDLK_RETURN},
    {ImGuiKey_Escape, SDLK_ESCAPE},
    {ImGuiKey_A, SDLK_a},
    {ImGuiKey_C, SDLK_c},
    {ImGuiKey_V, SDLK_v},
    {ImGuiKey_X, SDLK_x},
    {ImGuiKey_Y, SDLK_y},
    {ImGuiKey_Z, SDLK_z},
};

const struct {
    ImGuiCol role;
    uint32_t colour;
} theme[] = {
    {ImGuiCol_Text, GUI_TEXT},
    {ImGuiCol_TextDisabled, 0x767d8eff},
    {ImGuiCol_WindowBg, 0x12141cf2},
    {ImGuiCol_PopupBg, 0x1d202cff},
    {ImGuiCol_Border, 0xffffff1c},
    {ImGuiCol_FrameBg, 0xffffff12},
    {ImGuiCol_FrameBgHovered, 0xffffff1e},
    {ImGuiCol_FrameBgActive, 0xffffff26},
    {ImGuiCol_Button, 0xffffff18},
    {ImGuiCol_ButtonHovered, 0xffffff2a},
    {ImGuiCol_ButtonActive, 0xffffff3a},
    {ImGuiCol_Header, 0xffffff00},
    {ImGuiCol_HeaderHovered, 0xffffff1a},
    {ImGuiCol_HeaderActive, 0xffffff28},
    {ImGuiCol_CheckMark, GUI_ACCENT},
    {ImGuiCol_SliderGrab, 0x00000000},
    {ImGuiCol_SliderGrabActive, 0xf5b95a90},
    {ImGuiCol_PlotHistogram, GUI_ACCENT},
    {ImGuiCol_Separator, 0xffffff1a},
    {ImGuiCol_ScrollbarBg, 0x00000000},
    {ImGuiCol_ScrollbarGrab, 0xffffff38},
    {ImGuiCol_TextSelectedBg, 0xf5b95a55},
    {ImGuiCol_NavHighlight, 0x8fc7ffff},
};

// ImGui 1.87 replaced its arrays of input with events, and 1.91.4 renamed the focus mark.
#if IMGUI_VERSION_NUM < 18700
void set_key(ImGuiKey key, bool down)
{
    ImGui::GetIO().KeyMap[key] = key;
    ImGui::GetIO().KeysDown[key] = down;
}

void set_modifiers(bool control, bool shift)
{
    ImGui::GetIO().KeyCtrl = control;
    ImGui::GetIO().KeyShift = shift;
}

void set_mouse(ImVec2 position, bool down, float wheel)
{
    ImGui::GetIO().MousePos = position;
    ImGui::GetIO().MouseDown[0] = down;
    ImGui::GetIO().MouseWheel = wheel;
}
#else
void set_key(ImGuiKey key, bool down)
{
    ImGui::GetIO().AddKeyEvent(key, down);
}

void set_modifiers(bool control, bool shift)
{
    set_key(ImGuiMod_Ctrl, control);
    set_key(ImGuiMod_Shift, shift);
}

void set_mouse(ImVec2 position, bool down, float wheel)
{
    ImGuiIO &io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false; // the panels pace their input already
    io.AddMousePosEvent(position.x, position.y);
    io.AddMouseButtonEvent(0, down);
    io.AddMouseWheelEvent(0, wheel);
}
#endif

void show_focus(bool shown)
{
#if IMGUI_VERSION_NUM < 19140
    GImGui->NavDisableHighlight = !shown;
#else
    GImGui->NavCursorVisible = shown;
#endif
}

char *clipboard;

const char *get_clipboard(void *)
{
    SDL_free(clipboard);
    return clipboard = SDL_GetClipboardText();
}

void set_clipboard(void *, const char *text)
{
    SDL_SetClipboardText(text);
}

void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.WindowMinSize = {8, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {GUI_SPACING, GUI_SPACING};
    style.WindowRounding = 8;
    style.FrameRounding = style.PopupRounding = 5;
    style.GrabRounding = 2;
    style.GrabMinSize = 3;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    for (const auto &entry : theme)
        style.Colors[entry.role] = rgba(entry.colour);
}

void load_font(const char *path)
{
    // Latin, Greek, Cyrillic and punctuation.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0x2212, 0x2212, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    atlas->Clear();
    if (!path || !atlas->AddFontFromFileTTF(path, pixels(16), &config, ranges) || !atlas->Build()) {
        config.SizePixels = pixels(13);
        atlas->Clear();
        atlas->AddFontDefault(&config);
    }
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

void feed_key(const SDL_KeyboardEvent &event)
{
    bool down = event.state == SDL_PRESSED;
    set_modifiers(event.keysym.mod & KMOD_CTRL, event.keysym.mod & KMOD_SHIFT);
    SDL_Keycode code = event.keysym.sym == SDLK_KP_ENTER ? SDL_Keycode(SDLK_RETURN) : event.keysym.sym;
    // ImGui 1.86 presses widgets with Space alone.
    if (code == SDLK_RETURN && (!down || !(gui_is_typing() || gui.slider_focused))) {
        set_key(ImGuiKey_Space, down);
        if (down)
            return;
    }
    for (const auto &entry : key_codes)
        if (entry.code == code)
            set_key(entry.key, down);
}

} // namespace

bool gui_open(void)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigFlags = ImGuiConfigFlags_NavEnableKeyboard;
    io.GetClipboardTextFn = get_clipboard;
    io.SetClipboardTextFn = set_clipboard;
    for (const auto &entry : key_codes)
        set_key(entry.key, false);
    gui = GuiState{};
    gui.mouse = {-1e6f, -1e6f};
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
        ImGui::DestroyContext();
        return false;
    }
    ImGui_ImplOpenGL3_NewFrame();
    return true;
}

void gui_close(void)
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    SDL_free(clipboard);
    clipboard = nullptr;
}

void gui_feed(const SDL_Event *event)
{
    switch (event->type) {
    case SDL_MOUSEMOTION:
        gui.mouse = {float(event->motion.x), float(event->motion.y)};
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        gui.mouse = {float(event->button.x), float(event->button.y)};
        if (event->button.button == SDL_BUTTON_LEFT)
            gui.mouse_is_down = event->button.state == SDL_PRESSED;
        gui.clicks = event->button.clicks;
        break;
    case SDL_MOUSEWHEEL:
        gui.wheel += event->wheel.preciseY;
        break;
    case SDL_TEXTINPUT:
        ImGui::GetIO().AddInputCharactersUTF8(event->text.text);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        feed_key(event->key);
        break;
    default:
        break;
    }
}

void gui_begin_frame(const GuiScreen *screen)
{
    bool rescaled = screen->scale != gui.screen.scale;
    gui.screen = *screen;
    gui.slider_focused = false;
    if (rescaled) {
        set_style(screen->scale);
        load_font(screen->font);
    }
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {float(screen->width), float(screen->height)};
    io.DeltaTime = ImMax(float(screen->seconds), 1e-4f);
    set_mouse({gui.mouse.x * screen->pixel_ratio, gui.mouse.y * screen->pixel_ratio}, gui.mouse_is_down,
              gui.wheel);
    gui.wheel = 0;
    ImGui::NewFrame();
    show_focus(screen->shows_focus);
}

bool gui_end_frame(void)
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    ImGuiID layout = 0;
    for (const ImGuiWindow *window : GImGui->Windows) {
        const ImVec2 shape[] = {window->Pos, window->Size, window->ContentSize, window->Scroll,
                                window->DC.CursorMaxPos};
        if (window->Active)
            layout = ImHashData(shape, sizeof shape, layout);
    }
    ImSwap(layout, gui.layout);
    return layout != gui.layout;
}

bool gui_covers(int mouse_x, int mouse_y)
{
    ImVec2 point(float(mouse_x) * gui.screen.pixel_ratio, float(mouse_y) * gui.screen.pixel_ratio);
    for (const ImGuiWindow *window : GImGui->Windows)
        if (window->Active && !(window->Flags & ImGuiWindowFlags_NoMouseInputs) &&
            window->Rect().Contains(point))
            return true;
    return gui_has_popup();
}

bool gui_is_typing(void)
{
    return GImGui->ActiveId != 0 && GImGui->ActiveId == GImGui->InputTextState.ID &&
           GImGui->WantTextInputNextFrame == 1;
}

bool gui_has_popup(void)
{
    return !GImGui->OpenPopupStack.empty();
}

bool gui_is_held(void)
{
    for (const auto &entry : key_codes)
        if (ImGui::IsKeyDown(entry.key))
            return true;
    return gui.mouse_is_down;
}

void gui_drop_focus(void)
{
    ImGui::ClearActiveID();
    GImGui->OpenPopupStack.clear();
}

void gui_begin(const GuiWindow *window)
{
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing;
    if (window->kind != GUI_PAGE)
        flags |= ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoScrollbar;
    if (window->kind == GUI_NOTE)
        flags |= ImGuiWindowFlags_NoMouseInputs;
    float width = pixels(window->width);
    ImGui::SetNextWindowPos({pixels(window->x), pixels(window->y)}, ImGuiCond_Always,
                            {window->pivot_x, window->pivot_y});
    ImGui::SetNextWindowSizeConstraints(
        {width, 0},
        {width > 0 ? width : FLT_MAX, window->max_height > 0 ? pixels(window->max_height) : FLT_MAX});
    if (window->take_focus)
        ImGui::SetNextWindowFocus();
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, ImMax(1 - window->faded, 0.01f));
    ImVec2 padding = window->kind == GUI_BAR    ? ImVec2(pixels(5), pixels(5))
                     : window->kind == GUI_NOTE ? ImVec2(pixels(10), pixels(6))
                                                : ImGui::GetStyle().WindowPadding;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::Begin(window->id, nullptr, flags);
    ImGui::PopStyleVar();
    if (window->take_focus && (window->focuses_first || GImGui->NavId == 0))
        ImGui::NavInitWindow(ImGui::GetCurrentWindow(), true);
}

GuiRect gui_end(void)
{
    GuiRect rect = in_points(ImGui::GetWindowPos(), ImGui::GetWindowSize());
    ImGui::End();
    ImGui::PopStyleVar();
    return rect;
}
