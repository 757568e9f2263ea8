/// The JSON that the relay commands take. What a command has no use for may be left out.
package enum RelayArguments {
    struct Scan: Decodable {
        let host: String
        let port: Int?
        let secret: String?
    }

    package struct Add: Codable, Sendable {
        package let name: String
        package let host: String
        package let uid: String
        package var port: Int?
        package var channel: Int?
        package var ms: Int?
        package var cooldownMs: Int?
        /// Empty for none. Left out, a replaced relay's secret is kept if the daemon is the same.
        package var secret: String?
        package var replace: Bool?

        package init(name: String, host: String, uid: String) {
            (self.name, self.host, self.uid) = (name, host, uid)
        }
    }

    struct Name: Codable {
        let name: String
    }

    /// For `relay.pulse`, `relay.status` and `relay.set`.
    package struct Use: Codable, Sendable {
        package let name: String?
        package let on: Bool?
        /// In place of the saved values, for admins.
        package let channel: Int?
        package let ms: Int?
        /// Read only to be refused: ignoring them would move the saved relay's door instead.
        var host: String?
        var uid: String?

        package init(name: String?, on: Bool?, channel: Int?, ms: Int?) {
            (self.name, self.on, self.channel, self.ms) = (name, on, channel, ms)
        }
    }
}
