// The workers of an export. When one fails the others take its work, with a notice; when the last card of an
// automatic choice fails, the CPU does.
#pragma once

#include "render/engine/survey.h"
#include "render/export/ordered_pipeline.h"
#include "render/export/export.h"
#include "render/export/band_plan.h"

typedef struct Crew Crew;

// Opens `workers_a_card` on each card that the request names fewer times than that.
Crew *crew_open(const ExportRequest *request, int workers_a_card, Error *error);
void crew_close(Crew *crew); // accepts NULL

// The devices of the workers that are left, each once.
DeviceList crew_devices(const Crew *crew);
int crew_size(const Crew *crew);
uint64_t crew_samples(const Crew *crew); // started by crew_run so far

// As survey_take.
bool crew_survey(Crew *crew, const Scene *scene, Reference *reuse, Survey *survey, const Progress *progress,
                 Error *error);

// Puts the sheet's bands on the conveyor, each worker on a thread of its own, and waits as conveyor_wait
// does.
bool crew_run(Crew *crew, const Sheet *sheet, Conveyor *conveyor, const Progress *progress, const char *stage,
              Error *error);
