import Basics
import FoundationEssentials
import Glibc
import Input
import Posix

extension UinputFacts {
    private static let node = "/dev/uinput"

    /// Opening the node makes no device.
    static func probe() -> UinputFacts {
        let isLoaded = lines(of: "/proc/misc").contains { $0.hasSuffix(" uinput") }
        do {
            try systemCall { Glibc.access(node, R_OK | W_OK) }
            if isLoaded { _ = try Descriptor(path: node, flags: O_RDWR) }
            return UinputFacts(access: isLoaded ? .granted : .grantedButUnloaded, hasScreen: seesScreen)
        } catch {
            return UinputFacts(access: .refused(Failure(openingUinput: error)), hasScreen: seesScreen)
        }
    }

    /// Over ssh there is no session to see, but there may be a monitor.
    private static var seesScreen: Bool {
        let connectors = (try? FileManager.default.contentsOfDirectory(atPath: "/sys/class/drm")) ?? []
        return environment("DISPLAY") != nil || environment("WAYLAND_DISPLAY") != nil
            || connectors.contains { lines(of: "/sys/class/drm/\($0)/status") == ["connected"] }
    }
}
