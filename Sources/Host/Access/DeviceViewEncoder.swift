import Basics
import Posix
import Sessions

/// Encodes views, and a profile that several share only once. That can take milliseconds, so it is for workers.
package final class DeviceViewEncoder: Sendable {
    private static let profilesKept = 4

    private let recent = Monitor<[(layout: Layout, isForAdmin: Bool, json: [UInt8])]>([])

    package init() {}

    package func json(of view: DeviceView) throws -> [UInt8] {
        guard let profile = view.profile else { return try JSON.bytes(view) }
        var rest = view
        rest.profile = nil
        return try JSON.bytes(rest).dropLast() + #","profile":"#.utf8 + json(of: profile) + "}".utf8
    }

    private func json(of profile: DeviceView.Shown) throws -> [UInt8] {
        let isForAdmin = profile.rights.allow(.admin)
        let known = recent.update { $0.first { $0.layout === profile.layout && $0.isForAdmin == isForAdmin } }
        if let known { return known.json }
        let json = try JSON.bytes(profile)
        recent.update { $0 = $0.suffix(Self.profilesKept - 1) + [(profile.layout, isForAdmin, json)] }
        return json
    }
}
