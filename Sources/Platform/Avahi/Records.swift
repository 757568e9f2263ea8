import Basics
import CAvahi

/// An announcement that was handed to the daemon. Releasing it withdraws it.
final class Records {
    private let daemon: AvahiDaemon
    private var group: OpaquePointer?
    private(set) var state = AVAHI_ENTRY_GROUP_UNCOMMITED

    var hasCollided: Bool { state == AVAHI_ENTRY_GROUP_COLLISION }

    init(_ announcement: Announcement, through daemon: AvahiDaemon) throws(Outage) {
        self.daemon = daemon
        group = daemon.avahi.entry_group_new(
            daemon.client, { _, state, context in owner(context, as: Records.self).state = state },
            Unmanaged.passUnretained(self).toOpaque())
        guard group != nil else { throw daemon.lastError }

        var status = addService(announcement)
        // A name that is taken on this machine is refused at once; one on the network, later.
        guard status != AVAHI_ERR_COLLISION else {
            state = AVAHI_ENTRY_GROUP_COLLISION
            return
        }
        if status == AVAHI_OK { status = addAddress(announcement) }
        if status == AVAHI_OK { status = daemon.avahi.entry_group_commit(group) }
        guard status == AVAHI_OK else { throw daemon.lastError }
    }

    deinit { if let group { _ = daemon.avahi.entry_group_free(group) } }

    private func addService(_ announcement: Announcement) -> Int32 {
        let text = announcement.details.entries.reduce(nil) { daemon.avahi.string_list_add($0, $1) }
        defer { daemon.avahi.string_list_free(text) }
        func add(on host: UnsafePointer<CChar>?) -> Int32 {
            daemon.avahi.entry_group_add_service_strlst(
                group, announcement.interface, announcement.transport, AvahiPublishFlags(0),
                announcement.name,
                AnnouncedHost.type, nil, host, announcement.endpoint.port, text)
        }
        return announcement.ownHostName?.withCString(add) ?? add(on: nil)
    }

    private func addAddress(_ announcement: Announcement) -> Int32 {
        guard let host = announcement.ownHostName else { return Int32(AVAHI_OK) }
        var address = AvahiAddress()
        _ = daemon.avahi.address_parse(
            announcement.endpoint.address.description, AvahiProtocol(AVAHI_PROTO_UNSPEC), &address)
        return daemon.avahi.entry_group_add_address(
            group, announcement.interface, announcement.transport, AVAHI_PUBLISH_NO_REVERSE, host, &address)
    }
}
