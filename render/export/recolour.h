// Pictures from the raw channels of an EXR, with no iterating.
#pragma once

#include "render/export/band_plan.h"
#include "render/export/ordered_pipeline.h"
#include "render/formats/exr_reader.h"

// Fits the colours to the file's counts, as a survey would.
bool recolour_fit(ExrFile *file, Colouring *colouring, Error *error);

// Puts the band plan's bands on the pipeline, and waits as pipeline_wait does. A band holds whole chunks.
bool recolour_run(ExrFile *file, const BandPlan *band_plan, OrderedPipeline *pipeline,
                  const Progress *progress, Error *error);
