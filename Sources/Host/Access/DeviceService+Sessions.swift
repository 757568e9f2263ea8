import Basics
import Commands
import Events
import Input
import Sessions

extension DeviceService {
    /// Keeps the sessions in step with the devices. Call it on the loop, before anything else listens for them.
    package func admit(to input: InputHub, following events: HostEvents) {
        func update() {
            let wanted = all.compactMap { device in
                device.inputID.map {
                    DeviceSettings(
                        id: $0, name: device.name, mode: device.mode, sensitivity: device.sensitivity,
                        pointerFit: device.pointerFit, colour: device.colour,
                        isPadsOnly: device.rights.isPadsOnly)
                }
            }
            let ids = Set(wanted.map(\.id))
            input.change { sessions in
                for id in sessions.devices.keys where !ids.contains(id) { sessions.dismiss(device: id) }
                for device in wanted where sessions.devices[device.id] != device { sessions.admit(device) }
            }
        }
        update()
        events.listen { [self] event in
            if case .adminRevoked(let id) = event { distrust(id) }
            if case .devices = event { update() }
        }
    }

    /// Lets the settings of a device's profile apply again.
    package func forget(of id: DeviceID, mode: Bool, sensitivity: Bool) throws {
        try change(.device(id)) {
            if mode { $0.mode = nil }
            if sensitivity { $0.sensitivity = nil }
        }
    }
}
