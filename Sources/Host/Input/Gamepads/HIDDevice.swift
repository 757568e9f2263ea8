import Basics
import CEngine
import DualSense
import FoundationEssentials
import Glibc
import Posix

/// A DualSense's device in the kernel. Making one may load a module, so that belongs on a worker.
struct HIDDevice: Sendable {
    let descriptor: Descriptor
    let identity: DualSenseIdentity

    init(gamepad number: UInt8) throws(Errno) {
        let variants = (0...UInt8.max).lazy.map { DualSenseIdentity(gamepad: number, variant: $0) }
        guard let identity = variants.first(where: { access(Self.folder(of: $0), F_OK) != 0 }) else {
            throw Errno(EADDRINUSE)
        }
        let descriptor = try Descriptor(path: UHID.node, flags: O_RDWR | O_NONBLOCK)
        try systemCall {
            tw_uhid_create(
                descriptor.raw, identity.name, identity.place, identity.address, DualSenseIdentity.vendor,
                DualSenseIdentity.product, DualSenseIdentity.descriptor, DualSenseIdentity.descriptor.count)
        }
        (self.descriptor, self.identity) = (descriptor, identity)
    }

    /// The node from which games read its reports, once the driver has taken it on.
    var hidraw: String? {
        (try? FileManager.default.contentsOfDirectory(atPath: Self.folder(of: identity) + "/hidraw"))?.first
            .map {
                "/dev/" + $0
            }
    }

    /// The driver names each gamepad's battery by its address.
    private static func folder(of identity: DualSenseIdentity) -> String {
        "/sys/class/power_supply/ps-controller-battery-\(identity.address)/device"
    }
}
