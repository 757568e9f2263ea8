import Basics
import Commands
import DTLS
import Events
import Glibc
import Posix
import Store

/// The paired devices and the open links. Keys are checked against memory, so any thread may ask. The
/// functions that change a device wait for the disk, and belong on a worker.
package final class DeviceService: Sendable {
    static let deviceLimit = 256
    static let dashboardLimit = 16

    private struct State {
        var devices: [PairedDevice]
        var invitations = Invitations()
        var connected: Set<CallerID> = []
        var connectedNatively: Set<CallerID> = []

        /// A link or a dashboard must not outlast the rights of whoever could have opened it.
        mutating func distrust(_ id: CallerID) {
            invitations.voidAll()
            devices.removeAll { $0.purpose == .dashboard(sponsor: id) }
        }
    }

    private let database: Database
    /// Never held while waiting for the disk.
    private let state: Monitor<State>
    /// Makes changes take turns, so that memory and disk end up alike.
    private let saving = Monitor(())
    let host: HostContext?

    package init(database: Database, host: HostContext? = nil) throws {
        (self.database, self.host) = (database, host)
        state = Monitor(State(devices: try database.savedDevices()))
    }

    package var all: [PairedDevice] { state.update { $0.devices } }

    package func device(_ id: CallerID) -> PairedDevice? { all.first { $0.id == id } }

    /// By the id that a user has given.
    package func device(spelt text: String) throws(Failure) -> PairedDevice {
        guard let device = all.first(where: { $0.idText == text }) else { throw unknown(text) }
        return device
    }

    package func device(withKey key: String) -> PairedDevice? {
        let hash = Secret.hash(key)
        return all.first { $0.keyHash == hash }
    }

    package func note(connected ids: Set<CallerID>) { state.update { $0.connected = ids } }

    package func note(connectedNatively ids: Set<CallerID>) { state.update { $0.connectedNatively = ids } }

    /// Nil for a device that may not send input, since a native client can do nothing else.
    package func nativeClient(identifiedAs identity: String, at now: Seconds) -> NativeClient? {
        state.update { state in
            if let invitation = state.invitations.find(identity: identity, at: now) {
                return .invited(invitation, secret: invitation.credential.secret)
            }
            let device = state.devices.first { $0.nativeKey?.identity == identity }
            guard let id = device?.inputID, let key = device?.nativeKey else { return nil }
            return .device(id, secret: key.secret)
        }
    }

    var listed: [ListedDevice] {
        let connected = state.update { $0.connected.union($0.connectedNatively) }
        return all.filter { $0.purpose == .device }.map {
            ListedDevice(
                id: $0.idText, name: $0.name, rights: $0.rights.listed, pairedAt: $0.pairedAt,
                connected: connected.contains($0.id))
        }
    }

    func invite(_ rights: Set<Right>, for purpose: Invitation.Purpose, at now: Seconds) -> Invitation {
        state.update { $0.invitations.add(rights: rights, purpose: purpose, at: now) }
    }

    /// Looks, without using the invitation up.
    package func invitation(for proof: Proof, at now: Seconds) throws -> Invitation {
        try state.update { try $0.invitations.find(proof, at: now) }
    }

    /// A browser that is `known` keeps its key and gains the rights; any other gets a new key. The link is
    /// used up only once the device is saved.
    package func redeem(
        _ invitation: Invitation, name: String?, known: CallerID?, from address: IPAddress, at now: Seconds
    ) throws -> (device: PairedDevice, key: String?) {
        let name = try name.map(PairedDevice.checked(name:))
        let before = known.flatMap(self.device(_:))
        let outcome = try saving.update { _ -> (device: PairedDevice, key: String?) in
            _ = try self.invitation(for: .secret(invitation.secret), at: now)
            let outcome: (device: PairedDevice, key: String?)
            if invitation.purpose == .device, let known, self.device(known)?.purpose == .device {
                outcome = (try save(known) { $0.rights.formUnion(invitation.rights) }, nil)
            } else {
                let key = Secret.hexadecimal(bytes: 32)
                outcome = (try enrol(invitation, name: name, keyHash: Secret.hash(key)), key)
            }
            state.update { $0.invitations.use(invitation) }
            return outcome
        }
        host?.events.publish(.devices)
        let device = outcome.device
        if device.purpose != .device {
            host?.log.write("A dashboard was opened from \(address).")
        } else if device != before {
            announce(device, from: address)
        }
        return outcome
    }

    /// Pairs a native client under the key that it has drawn, and returns its id. Asking again
    /// with the same key finds the same device, even once the link is used up.
    package func redeem(
        _ invitation: Invitation, key: [UInt8], name: String, from address: IPAddress, at now: Seconds
    ) throws -> DeviceID {
        let noControl = Failure(
            .unauthenticated,
            "A native client needs the control right, which this link does not grant. "
                + "Run 'tiltwire pair' on the host for one that does.")
        guard invitation.rights.allow(.control) else { throw noControl }
        let (name, key) = (try PairedDevice.checked(name: name), Credential(.key, secret: key))
        let device = try saving.update { _ in
            if let same = all.first(where: { $0.nativeKey?.identity == key.identity }) { return same }
            _ = try self.invitation(for: .secret(invitation.secret), at: now)
            let device = try enrol(invitation, name: name, nativeKey: key)
            state.update { $0.invitations.use(invitation) }
            announce(device, from: address)
            return device
        }
        host?.events.publish(.devices)
        guard let id = device.inputID else { throw noControl }
        return id
    }

    @discardableResult
    package func change(_ id: CallerID, _ edit: (inout PairedDevice) -> Void) throws -> PairedDevice {
        let changed = try saving.update { _ in try save(id, edit) }
        host?.events.publish(.devices)
        return changed
    }

    /// Reads the devices again once `replace` has changed them on the disk. The open links and dashboards end.
    package func reload(after replace: () throws -> Void) throws {
        try saving.update { _ in
            try replace()
            let saved = try database.savedDevices()
            // An id may now be another device's, so its connections must end before that one appears.
            state.update { state in
                state.invitations.voidAll()
                state.devices.removeAll { old in
                    !saved.contains {
                        $0.id == old.id && $0.keyHash == old.keyHash && $0.nativeKey == old.nativeKey
                    }
                }
            }
            host?.events.publish(.devices)
            state.update { $0.devices = saved }
        }
        host?.events.publish(.devices)
    }

    /// For an admin that is no device, and has lost its right: ends the links and dashboards it may have opened.
    package func distrust(_ id: CallerID) {
        state.update { $0.distrust(id) }
        host?.events.publish(.devices)
    }

    func grant(_ id: String, _ rights: Set<Right>, for caller: Caller) throws {
        let device = try change(self.device(spelt: id).id) { $0.rights = rights }
        host?.log.write("\(device.title) now has \(rights.listed.names)\(caller.attribution).")
    }

    /// Cuts the device off before it turns to the disk, which may be slow or full.
    func revoke(_ id: String, for caller: Caller) throws {
        let revoked = state.update { state -> PairedDevice? in
            guard let index = state.devices.firstIndex(where: { $0.idText == id }) else { return nil }
            let revoked = state.devices.remove(at: index)
            state.distrust(revoked.id)
            return revoked
        }
        if let revoked {
            host?.events.publish(.devices)
            host?.log.write(
                "Revoked \(revoked.title), and voided the open links\(caller.attribution)."
            )
        }
        let wasSaved: Bool
        do {
            wasSaved = try database.removeDevice(id)
        } catch {
            throw Failure(.failed, "\(error) Then revoke \(id.quoted) again, or a restart brings it back.")
        }
        guard wasSaved || revoked != nil else { throw unknown(id) }
    }

    private func announce(_ device: PairedDevice, from address: IPAddress) {
        let rights = device.rights.listed.names
        host?.log.write("Paired \(device.title) from \(address), with \(rights).")
    }

    private func enrol(
        _ invitation: Invitation, name: String?, keyHash: [UInt8]? = nil, nativeKey: Credential? = nil
    ) throws -> PairedDevice {
        let isDashboard = invitation.purpose != .device
        var device = PairedDevice(
            id: .dashboard(Secret.hexadecimal(bytes: 8)),
            name: isDashboard ? "Dashboard" : name ?? "Phone",
            rights: invitation.rights, purpose: invitation.purpose, pairedAt: time(nil),
            keyHash: keyHash, nativeKey: nativeKey)
        if !isDashboard {
            guard listed.count < Self.deviceLimit else {
                throw Failure(
                    .busy,
                    "The host has \(Self.deviceLimit) paired devices, which is its limit. "
                        + "Remove one with 'tiltwire devices revoke'.")
            }
            device.id = .device(try database.add(device))
        }
        state.update { state in
            state.devices.append(device)
            let stale = state.devices.filter { $0.purpose != .device }.dropLast(Self.dashboardLimit)
            state.devices.removeAll(where: stale.contains)
        }
        return device
    }

    private func save(_ id: CallerID, _ edit: (inout PairedDevice) -> Void) throws -> PairedDevice {
        guard let before = device(id) else { throw unknown("\(id)") }
        var after = before
        edit(&after)
        guard after != before else { return after }
        try database.update(after)
        state.update { state in
            state.devices = state.devices.map { $0.id == id ? after : $0 }
            if before.rights.contains(.admin), !after.rights.contains(.admin) { state.distrust(id) }
        }
        return after
    }

    private func unknown(_ id: String) -> Failure {
        Failure(.notFound, "No paired device has the id \(id.quoted). 'tiltwire devices list' shows them.")
    }
}
