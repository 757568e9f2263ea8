import Access
import Basics

/// The authority as a configuration profile. An iPhone offers to install that, where it only saves a certificate.
struct AppleProfile {
    static let file = "authority.mobileconfig"
    static let type = "application/x-apple-aspen-config"

    let bytes: [UInt8]

    /// Takes PEM text, whose body is the Base64 that a property list wants.
    init(authority: String, machine: String?) {
        let body = authority.split(separator: "\n").filter { !$0.hasPrefix("-----") }.joined()
        // A host name holds nothing that XML would have to escape.
        let title = "Tiltwire on \(machine ?? "Linux")"
        func fields(ofType type: String) -> String {
            // The same authority gives the same ids, so installing it again replaces it.
            var digits = Secret.hash(type + body).hexadecimal.uppercased()[...]
            let id = [8, 4, 4, 4, 12].map { count in
                defer { digits = digits.dropFirst(count) }
                return digits.prefix(count)
            }.joined(separator: "-")
            return """
                <key>PayloadType</key><string>\(type)</string>
                <key>PayloadVersion</key><integer>1</integer>
                <key>PayloadIdentifier</key><string>tiltwire.\(id)</string>
                <key>PayloadUUID</key><string>\(id)</string>
                <key>PayloadDisplayName</key><string>\(title)</string>
                """
        }
        let text = """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
            <plist version="1.0"><dict>
            \(fields(ofType: "Configuration"))
            <key>PayloadDescription</key><string>Ends the certificate warnings of Tiltwire's pages.</string>
            <key>PayloadContent</key><array><dict>
            \(fields(ofType: "com.apple.security.root"))
            <key>PayloadCertificateFileName</key><string>\(OwnCertificate.authorityFile)</string>
            <key>PayloadContent</key><data>\(body)</data>
            </dict></array>
            </dict></plist>

            """
        bytes = Array(text.utf8)
    }
}
