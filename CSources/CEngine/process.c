#include "tw_process.h"

#include <sys/syscall.h>
#include <unistd.h>

// C libraries before glibc 2.36 have no function for it.
int tw_process_open(int process) { return (int)syscall(SYS_pidfd_open, process, 0); }
