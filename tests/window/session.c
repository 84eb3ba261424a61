#include "tests/window/session.h"

enum { SKIP = 77 };

const ExplorerOptions options = {.width = WIDTH, .height = HEIGHT, .scheduler.devices = {1, {DEVICE_CPU}}};
Explorer *explorer;

// With no window manager the window stays in the screen's corner, so that their coordinates are the same.
void open_with(ExplorerOptions given, LocationEdit edit)
{
    explorer = driver_open(given, edit);
    SDL_SetWindowPosition(explorer->gl_window.window, 0, 0);
    panels_act(driver_window->panels, ACTION_TOGGLE_PANELS);
    driver_frame();
    x_server_send("mousemove 1 1 mousemove %d %d search --name Mandelscope windowfocus --sync", WIDTH / 2,
                  HEIGHT / 2);
    driver_frame();
}

void open_settled(LocationEdit edit)
{
    open_with(options, edit);
    driver_settle(explorer);
    assert_true(explorer->status.complete);
}

int close_window(void **state)
{
    (void)state;
    driver_close();
    explorer = NULL;
    return 0;
}

void act(const char *command)
{
    x_server_send("%s", command);
    driver_settle(explorer);
}

double depth(void)
{
    return magnitude_log2(explorer->navigation.location.view.zoom);
}

void assert_point_at(const View *point, double x, double y)
{
    double found_x, found_y;
    view_locate(&explorer->navigation.location.view, explorer->gl_window.height, point->re, point->im,
                &found_x, &found_y);
    assert_near(found_x, x, 1e-4);
    assert_near(found_y, y, 1e-4);
}

void point_at_pixel(View *point, int x, int y)
{
    view_init(point);
    view_copy(point, &explorer->navigation.location.view);
    view_pan(point, HEIGHT, x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0);
}

int main(int argc, char **argv)
{
    Child *server = x_server_start();
    if (!server) {
        print_message("skipped: needs Xvfb and xdotool\n");
        return SKIP;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = run_navigation_tests();
    failures += run_agreement_tests();
    failures += run_formulas_tests();
    failures += run_instruments_tests();
    failures += run_stress_tests();
    failures += run_faults_tests();
    child_kill(server);
    return failures;
}
