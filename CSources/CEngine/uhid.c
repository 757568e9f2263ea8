#include "tw_uhid.h"

#include <errno.h>
#include <linux/uhid.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// The kernel fills a short message up with zeros.
static int post(int uhid, const struct uhid_event *message, size_t size) {
    return TEMP_FAILURE_RETRY(write(uhid, message, size)) < 0 ? -1 : 0;
}

int tw_uhid_create(int uhid, const char *name, const char *place, const char *address, uint32_t vendor,
                   uint32_t product, const uint8_t *descriptor, size_t size) {
    struct uhid_event message = {.type = UHID_CREATE2};
    struct uhid_create2_req *device = &message.u.create2;
    (void)snprintf((char *)device->name, sizeof device->name, "%s", name);
    (void)snprintf((char *)device->phys, sizeof device->phys, "%s", place);
    (void)snprintf((char *)device->uniq, sizeof device->uniq, "%s", address);
    device->bus = BUS_BLUETOOTH;
    device->vendor = vendor;
    device->product = product;
    device->version = 0x100;
    device->rd_size = (uint16_t)MIN(size, sizeof device->rd_data);
    memcpy(device->rd_data, descriptor, device->rd_size);
    return post(uhid, &message, sizeof message);
}

void tw_uhid_send(int uhid, const void *report, size_t size) {
    // Only the start of its 4 KiB is touched.
    struct uhid_event message;
    message.type = UHID_INPUT2;
    message.u.input2.size = (uint16_t)MIN(size, sizeof message.u.input2.data);
    memcpy(message.u.input2.data, report, message.u.input2.size);
    (void)post(uhid, &message, offsetof(struct uhid_event, u.input2.data) + message.u.input2.size);
}

static void answer(int uhid, struct uhid_get_report_req request, tw_uhid_handlers handlers) {
    struct uhid_event message = {.type = UHID_GET_REPORT_REPLY};
    struct uhid_get_report_reply_req *reply = &message.u.get_report_reply;
    reply->id = request.id;
    if (request.rtype == UHID_FEATURE_REPORT) {
        reply->size = (uint16_t)handlers.on_feature(handlers.context, request.rnum, reply->data, sizeof reply->data);
    }
    reply->err = reply->size == 0 ? EIO : 0;
    (void)post(uhid, &message, sizeof message);
}

void tw_uhid_serve(int uhid, tw_uhid_handlers handlers) {
    struct uhid_event message;
    if (read(uhid, &message, sizeof message) != sizeof message) return;
    if (message.type == UHID_OUTPUT) {
        handlers.on_output(handlers.context, message.u.output.data, MIN(message.u.output.size, UHID_DATA_MAX));
    } else if (message.type == UHID_GET_REPORT) {
        answer(uhid, message.u.get_report, handlers);
    } else if (message.type == UHID_SET_REPORT) {
        const struct uhid_set_report_req *request = &message.u.set_report;
        if (request->rtype == UHID_OUTPUT_REPORT) {
            handlers.on_output(handlers.context, request->data, MIN(request->size, UHID_DATA_MAX));
        }
        struct uhid_event reply = {.type = UHID_SET_REPORT_REPLY, .u.set_report_reply.id = request->id};
        (void)post(uhid, &reply, sizeof reply);
    }
}

void tw_uhid_destroy(int uhid) {
    struct uhid_event message = {.type = UHID_DESTROY};
    (void)post(uhid, &message, sizeof message.type);
}
