import Basics
import Posix
import Sessions

/// A profile as the profile set holds it. A saved one is parsed when first needed, since hundreds take seconds.
final class LazyProfile: Sendable {
    let name: String
    let controls: Int
    private let read: @Sendable () -> Layout?
    private let known = Monitor<Layout?>(.unread)

    /// `read` gives nil for a damaged profile.
    init(_ name: String, controls: Int, read: @escaping @Sendable () -> Layout?) {
        self.name = name
        self.controls = controls
        self.read = read
    }

    convenience init(_ layout: Layout) {
        self.init(layout.profile.name, controls: layout.profile.controls.count) { layout }
        known.update { $0 = layout }
    }

    var isBuiltIn: Bool { ProfileSet.builtIn.contains { $0 === self } }

    /// Never waits, so it may be `Layout.unread`.
    var layoutSoFar: Layout? { known.update { $0 } }

    func layout() throws(Failure) -> Layout {
        if layoutSoFar === Layout.unread {
            let layout = read()
            known.update { if $0 === Layout.unread { $0 = layout } }
        }
        // The cause may quote a command's arguments, so only the log has it.
        guard let layout = layoutSoFar else {
            throw Failure(
                .failed, "The saved profile \(name.quoted) is damaged. Import it again, or delete it.")
        }
        return layout
    }
}
