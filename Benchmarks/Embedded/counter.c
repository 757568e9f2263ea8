// Counts a program's allocations and writes, in a file that others can read while it runs:
//
//   cc -O2 -shared -fPIC -D_GNU_SOURCE -o counter.so counter.c
//   TILTWIRE_COUNTS=FILE LD_PRELOAD=./counter.so PROGRAM
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { DESCRIPTORS = 254, SEGMENTS = 16 };

// The file's layout.
static struct counts {
    // Every allocation but those below: the program's own, the Swift runtime's and libc's.
    _Atomic uint64_t own_allocations;
    // Those that OpenSSL or wslay asked for.
    _Atomic uint64_t library_allocations;
    _Atomic uint64_t writes[DESCRIPTORS];
} *counts;

static struct {
    uintptr_t start, length;
} library_code[SEGMENTS];
static int segments;

static int note_library(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    const char *name = object->dlpi_name;
    if (!strstr(name, "/libssl.") && !strstr(name, "/libcrypto.") && !strstr(name, "/libwslay.")) return 0;
    for (int i = 0; i < object->dlpi_phnum && segments < SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        library_code[segments].start = object->dlpi_addr + segment->p_vaddr;
        library_code[segments++].length = segment->p_memsz;
    }
    return 0;
}

__attribute__((constructor)) static void start_counting(void) {
    const char *path = getenv("TILTWIRE_COUNTS");
    int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file < 0 || ftruncate(file, sizeof *counts) < 0) abort();
    void *shared = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) abort();
    close(file);
    dl_iterate_phdr(note_library, NULL);
    counts = shared;
}

static void count_allocation(const void *caller) {
    if (!counts) return;
    for (int i = 0; i < segments; i++) {
        if ((uintptr_t)caller - library_code[i].start < library_code[i].length) {
            counts->library_allocations++;
            return;
        }
    }
    counts->own_allocations++;
}

// glibc exports its allocator under second names. Looking the first ones up with dlsym could itself allocate.
void *glibc_malloc(size_t) __asm__("__libc_malloc");
void *glibc_calloc(size_t, size_t) __asm__("__libc_calloc");
void *glibc_realloc(void *, size_t) __asm__("__libc_realloc");
void *glibc_memalign(size_t, size_t) __asm__("__libc_memalign");
void *glibc_valloc(size_t) __asm__("__libc_valloc");

#define COUNTED(call) (count_allocation(__builtin_return_address(0)), call)

void *malloc(size_t size) { return COUNTED(glibc_malloc(size)); }
void *calloc(size_t count, size_t size) { return COUNTED(glibc_calloc(count, size)); }
void *realloc(void *block, size_t size) { return COUNTED(glibc_realloc(block, size)); }
void *memalign(size_t alignment, size_t size) { return COUNTED(glibc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return COUNTED(glibc_memalign(alignment, size)); }
void *valloc(size_t size) { return COUNTED(glibc_valloc(size)); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = COUNTED(glibc_memalign(alignment, size));
    return *block ? 0 : ENOMEM;
}

static void count_write(int descriptor) {
    if (counts && descriptor >= 0 && descriptor < DESCRIPTORS) counts->writes[descriptor]++;
}

ssize_t write(int descriptor, const void *bytes, size_t length) {
    count_write(descriptor);
    return syscall(SYS_write, descriptor, bytes, length);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
    count_write(descriptor);
    return syscall(SYS_writev, descriptor, parts, count);
}
