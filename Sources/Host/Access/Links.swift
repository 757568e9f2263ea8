import Basics
import Commands

/// Where devices find the host.
package struct HostAddress: Sendable {
    package let address: IPAddress
    package let name: String
    /// Nil if no pages are served.
    let webPort: UInt16?
    let udpPort: UInt16

    package init(address: IPAddress, name: String, webPort: UInt16?, udpPort: UInt16) {
        self.address = address
        self.name = name
        self.webPort = webPort
        self.udpPort = udpPort
    }

    /// The secret is in the fragment, which browsers never send. `garage` tells the page not to ask for
    /// sensors, and `udp` is for native clients.
    func link(for invitation: Invitation, byName: Bool = false) -> String {
        let webPort = webPort ?? udpPort
        var query: [String] = []
        if !invitation.rights.contains(.control) { query.append("garage") }
        if udpPort != webPort { query.append("udp=\(udpPort)") }
        let page = query.isEmpty ? "" : "?" + query.joined(separator: "&")
        let place = HostAndPort(host: byName ? name : "\(address)", port: webPort)
        return "https://\(place)/\(invitation.purpose == .device ? page : "dashboard")#\(invitation.secret)"
    }
}

/// The result of `pair`.
package struct PairingOffer: Codable, Sendable {
    package let url: String
    package let nameUrl: String
    package let code: String
    package let rights: [Right]
    package let expiresIn: Seconds
    package let worksOnce: Bool
    /// False if the host serves no pages, so that only native clients can use the link.
    package let servesPages: Bool
    /// The QR code of `url`: a row of "0" and "1" for each line of modules, without a margin.
    package let qr: [String]

    init(_ invitation: Invitation, at place: HostAddress) throws(Failure) {
        url = place.link(for: invitation)
        nameUrl = place.link(for: invitation, byName: true)
        code = invitation.code
        rights = invitation.rights.listed
        expiresIn = invitation.lifetime
        worksOnce = invitation.worksOnce
        servesPages = place.webPort != nil
        qr = try QRCode.rows(of: url)
    }

    package func text(inColour: Bool) -> String {
        let terms =
            "It grants \(rights.names), and works \(worksOnce ? "once, within" : "for") \(Int(expiresIn / 60)) minutes."
        guard servesPages else {
            return "The host runs with --no-web, so this link is for native clients only. \(terms)\n  \(url)"
        }
        let details = table(
            [["Link", url], ["By name", nameUrl], ["Code", code]], indent: "  ")
        return """
            \(QRCode.drawing(of: qr, inColour: inColour))
            Scan this with a phone on the same network. \(terms)
            \(details)
            """
    }
}

/// The result of `dashboard`.
package struct DashboardOffer: Codable, Sendable {
    package let url: String
    package let nameUrl: String
    package let expiresIn: Seconds
}
