// libjpeg reports a failure by a callback that may not return. This one fills an Error and jumps.
#pragma once

#include "render/base/error.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
// It needs the header above.
#include <jerror.h>

typedef struct JpegFailure {
    struct jpeg_error_mgr manager;
    jmp_buf jump; // the caller sets it
    ErrorKind kind;
    Error *error;
} JpegFailure;

static inline void jpeg_fail(j_common_ptr codec)
{
    JpegFailure *failure = (JpegFailure *)codec->err;
    char text[JMSG_LENGTH_MAX];
    failure->manager.format_message(codec, text);
    error_set(failure->error, failure->manager.msg_code == JERR_OUT_OF_MEMORY ? ERROR_RUNNING : failure->kind,
              "JPEG: %s", text);
    longjmp(failure->jump, 1);
}

// Of the warnings, only that of a file cut short loses much of the picture.
static inline void jpeg_warn(j_common_ptr codec, int level)
{
    if (level < 0 && codec->err->msg_code == JWRN_JPEG_EOF)
        jpeg_fail(codec);
}

static inline struct jpeg_error_mgr *jpeg_failure_init(JpegFailure *failure, ErrorKind kind, Error *error)
{
    jpeg_std_error(&failure->manager);
    failure->manager.error_exit = jpeg_fail;
    failure->manager.emit_message = jpeg_warn;
    failure->kind = kind;
    failure->error = error;
    return &failure->manager;
}
