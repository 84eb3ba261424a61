// JSON on stdout.
#pragma once

// Prints any bytes as a quoted string. The first 4 KiB are kept.
void json_print_string(const char *text);
