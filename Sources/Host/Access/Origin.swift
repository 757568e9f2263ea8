import Basics

/// Where a browser's key is good. A browser shows it to no other name or address.
package struct Origin: Equatable, Sendable {
    /// The host's name or address, as the browser spells it.
    package let host: String
    /// The kind of phone, without versions, so that an iPhone is never asked whether it is an Android.
    let platform: String

    init(host: String, platform: String) { (self.host, self.platform) = (host, platform) }

    package init(host: String, userAgent: String) {
        let system = userAgent.drop { $0 != "(" }.prefix { $0 != ")" }
        self.init(host: host, platform: String(system.filter { $0.isASCII && $0.isLetter }.prefix(64)))
    }

    /// Whether it is an address that the host no longer has.
    func isLost(at place: HostAddress) -> Bool {
        IPAddress(host).map { !place.addresses.contains($0) } ?? false
    }
}

/// A paired phone whose key belongs to an address that the host no longer has.
package struct StrandedDevice: Codable, Sendable {
    package let id: String
    package let name: String
    package let colour: String

    init(_ device: PairedDevice) { (id, name, colour) = (device.idText, device.name, device.colour) }
}
