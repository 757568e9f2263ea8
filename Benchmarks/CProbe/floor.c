// The least that any host must do: wake for a datagram, and write one report.
#include "probe.h"

#include <errno.h>
#include <libevdev/libevdev-uinput.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

int floor_serve(int socket, int output) {
    static const struct input_event report[] = {
        {.type = EV_REL, .code = REL_X, .value = 1},
        {.type = EV_REL, .code = REL_Y, .value = 1},
        {.type = EV_SYN, .code = SYN_REPORT},
    };
    for (;;) {
        char packet[64];
        struct sockaddr_in6 sender;
        socklen_t size = sizeof sender;
        if (recvfrom(socket, packet, sizeof packet, 0, (struct sockaddr *)&sender, &size) < 0) return -errno;
        if (write(output, report, sizeof report) < 0) return -errno;
    }
}

int floor_create_mouse(void) {
    struct libevdev *shape = libevdev_new();
    if (!shape) return -ENOMEM;
    libevdev_set_name(shape, "Floor Mouse");
    libevdev_enable_event_code(shape, EV_REL, REL_X, NULL);
    libevdev_enable_event_code(shape, EV_REL, REL_Y, NULL);
    libevdev_enable_event_code(shape, EV_KEY, BTN_LEFT, NULL);
    struct libevdev_uinput *device = NULL;
    int status = libevdev_uinput_create_from_device(shape, LIBEVDEV_UINPUT_OPEN_MANAGED, &device);
    libevdev_free(shape);
    return status < 0 ? status : libevdev_uinput_get_fd(device);
}
