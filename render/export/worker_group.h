// The workers of an export. When one fails the others take its work, with a notice; when the last card of an
// automatic choice fails, the CPU does.
#pragma once

#include "render/engine/survey.h"
#include "render/export/band_plan.h"
#include "render/export/export.h"
#include "render/export/ordered_pipeline.h"

typedef struct WorkerGroup WorkerGroup;

// Opens `workers_a_card` on each card that the request names fewer times than that.
WorkerGroup *worker_group_open(const ExportRequest *request, int workers_a_card, Error *error);
void worker_group_close(WorkerGroup *group); // accepts NULL

// The devices of the workers that are left, each once.
DeviceList worker_group_devices(const WorkerGroup *group);
int worker_group_size(const WorkerGroup *group);
uint64_t worker_group_samples(const WorkerGroup *group); // started by worker_group_run so far

// As survey_take.
bool worker_group_survey(WorkerGroup *group, const Scene *scene, Reference *reuse, Survey *survey,
                         const Progress *progress, Error *error);

// Puts the band plan's bands on the pipeline, each worker on a thread of its own, and waits as pipeline_wait
// does.
bool worker_group_run(WorkerGroup *group, const BandPlan *plan, OrderedPipeline *pipeline,
                      const Progress *progress, const char *activity, Error *error);
