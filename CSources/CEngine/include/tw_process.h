#pragma once

// Returns a descriptor that becomes readable when the process ends, or -1 with errno set.
int tw_process_open(int process);
