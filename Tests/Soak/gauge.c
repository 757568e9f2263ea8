// Preloaded into a host, it keeps the bytes that the heap has in use in the file that HEAP_GAUGE names.
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PERIOD_MICROSECONDS = 100000 };

static void *measure(void *gauge) {
    for (;;) {
        struct mallinfo2 heap = mallinfo2();
        *(volatile uint64_t *)gauge = heap.uordblks + heap.hblkhd;
        usleep(PERIOD_MICROSECONDS);
    }
}

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("HEAP_GAUGE");
    int file = path ? open(path, O_RDWR) : -1;
    void *gauge = mmap(NULL, sizeof(uint64_t), PROT_WRITE, MAP_SHARED, file, 0);
    if (gauge == MAP_FAILED) abort();
    close(file);

    // Signals are for the host's own loop.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, measure, gauge)) abort();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
