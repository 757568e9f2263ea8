import Basics
import Daemon

package struct UinputFacts: Sendable {
    package enum Access: Sendable {
        case granted
        /// The node is there and open to us. Opening it would make the kernel load the module.
        case grantedButUnloaded
        /// The host's own words: one sentence of cause, then the cure.
        case refused(Failure)
    }

    let access: Access
    /// Whether there is a graphical session or a monitor.
    let hasScreen: Bool

    package init(access: Access, hasScreen: Bool) {
        self.access = access
        self.hasScreen = hasScreen
    }

    package func finding(in situation: Situation) -> Finding {
        let setup = situation.setup
        if [.preview, .file].contains(setup.output) {
            let place = setup.output == .file ? "a file" : "the preview"
            return .ok(.uinput, "Not needed: events go to \(place), and are not injected.")
        }
        if situation.running?.injects == true { return .ok(.uinput, "The host has its virtual devices.") }
        if setup.isService, setup.output == .auto {
            return .ok(.uinput, "Not needed: the system service injects no input. Relays work without it.")
        }
        switch access {
        case .refused(let failure):
            let end = failure.message.indices.first { failure.message[..<$0].hasSuffix(". ") }
            let cause = failure.message[..<(end ?? failure.message.endIndex)].trimmed
            let cure = failure.message.dropFirst(cause.count).trimmed
            guard hasScreen || setup.output == .uinput else {
                return .note(
                    .uinput,
                    "\(cause) This machine shows no screen, and only playing needs uinput: relays, pairing and "
                        + "the pages work without it.", fix: "Only if you play here: \(cure)")
            }
            return .problem(.uinput, "\(cause) Phones can move and press nothing.", fix: cure)
        case .grantedButUnloaded:
            return .note(
                .uinput, "The uinput module is not loaded. The kernel should load it when the host starts.",
                fix: "To be sure, now and at every boot:",
                run: ["sudo modprobe uinput", "echo uinput | sudo tee /etc/modules-load.d/tiltwire.conf"])
        case .granted where situation.running?.output == .auto:
            let message = "The host could not use /dev/uinput when it started, so it only shows events."
            guard !situation.isRoot else {
                return .problem(
                    .uinput, message, fix: "Run 'tiltwire doctor' as the host's user, then restart the host.")
            }
            return .problem(.uinput, message, fix: "It can be used now: restart the host.")
        case .granted:
            return .ok(.uinput, "/dev/uinput is open to \(situation.isRoot ? "root" : "you").")
        }
    }
}
