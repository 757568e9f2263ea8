#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

static int become_root(const char *map, unsigned outer) {
    int file = open(map, O_WRONLY | O_CLOEXEC);
    if (file < 0) return -errno;
    int status = dprintf(file, "0 %u 1", outer) < 0 ? -errno : 0;
    close(file);
    return status;
}

static int raise_loopback(void) {
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (handle < 0) return -errno;
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    int status = ioctl(handle, SIOCSIFFLAGS, &request) < 0 ? -errno : 0;
    close(handle);
    return status;
}

// The kernel asks for this before it lets an ordinary user map a group.
static int give_up_groups(void) {
    int file = open("/proc/self/setgroups", O_WRONLY | O_CLOEXEC);
    if (file < 0) return -errno;
    int status = write(file, "deny", 4) < 0 ? -errno : 0;
    close(file);
    return status;
}

int process_isolate(void) {
    if (geteuid() == 0 && unshare(CLONE_NEWNET) == 0) return raise_loopback();
    unsigned user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) < 0) return -errno;
    int status = become_root("/proc/self/uid_map", user);
    if (status == 0) status = give_up_groups();
    if (status == 0) status = become_root("/proc/self/gid_map", group);
    return status == 0 ? raise_loopback() : status;
}
