// Opening and closing the explorer.
#include "app/explorer/explorer_state.h"

#include <stdlib.h>

#define DEFAULT_FLIGHT_SPEED 2.0
enum { DEFAULT_SAMPLES = 16 };

bool explorer_open_canvas(Explorer *explorer, Error *error)
{
    SchedulerOptions scheduler = explorer->options.scheduler;
    Canvas *canvas = canvas_choose_devices(&scheduler, error) ? canvas_open(&scheduler, error) : NULL;
    if (!canvas)
        return false;
    canvas_close(explorer->canvas);
    explorer->canvas = canvas;
    return true;
}

Explorer *explorer_open(const ExplorerOptions *options, const Location *location, Error *error)
{
    Explorer *explorer = calloc(1, sizeof *explorer);
    if (!explorer) {
        error_no_memory(error, "the window");
        return NULL;
    }
    explorer->options = *options;
    explorer->preferences = (ExplorerPreferences){DEFAULT_FLIGHT_SPEED, DEFAULT_SAMPLES, false, 0.5};
    explorer->status.method = "";
    navigation_init(&explorer->navigation);
    view_init(&explorer->inset.view);
    view_init(&explorer->unskewer.overview_view);
    previews_init(&explorer->previews);
    background_tasks_init(explorer);
    marks_init(&explorer->marks);
    pointer_readout_init(&explorer->readout);
    for (int i = 0; i < MOST_SCREENSHOTS; i++)
        location_init(&explorer->screenshots[i].location);
    explorer_jump(explorer, location);
    if (options->limit_by_hand && location->limit != LOCATION_AUTOMATIC_LIMIT)
        explorer->navigation.limit_source = LIMIT_BY_HAND;
    if (options->scheduler.synchronous)
        SDL_setenv("CUDA_LAUNCH_BLOCKING", "1", true);
    if (gl_window_open(&explorer->gl_window, options->width, options->height, options->debug, error) &&
        explorer_open_canvas(explorer, error))
        return explorer;
    explorer_close(explorer);
    return NULL;
}

void explorer_close(Explorer *explorer)
{
    if (!explorer)
        return;
    screenshots_destroy(explorer);
    previews_destroy(&explorer->previews);
    background_tasks_destroy(explorer);
    marks_destroy(&explorer->marks);
    pointer_readout_destroy(&explorer->readout);
    canvas_close(explorer->inset.canvas);
    canvas_close(explorer->canvas);
    gl_window_close(&explorer->gl_window);
    view_clear(&explorer->inset.view);
    view_clear(&explorer->unskewer.overview_view);
    navigation_clear(&explorer->navigation);
    free(explorer);
}
