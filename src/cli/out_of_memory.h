/* Running out of memory is an error like any other: one message, and exit status 1. */
#pragma once

void memory_report_shortage(void);
