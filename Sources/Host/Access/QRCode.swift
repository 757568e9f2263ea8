import Basics
import CQRCode

enum QRCode {
    private static let margin = 2
    private static let terminalWidth = 80

    /// "1" is a dark module.
    static func rows(of text: String) throws(Failure) -> [String] {
        guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else {
            throw Failure(.failed, "The link does not fit in a QR code.")
        }
        defer { QRcode_free(code) }
        let width = Int(code.pointee.width)
        return (0..<width).map { y in
            String((0..<width).map { x in code.pointee.data[y * width + x] & 1 == 1 ? "1" : "0" })
        }
    }

    /// Scanners want dark on light. Without colour the terminal's background is unknown, so the code is
    /// drawn both ways, and one of the two is right.
    static func drawing(of rows: [String], inColour: Bool) -> String {
        let forLightTerminals = lines(of: rows, inkIsDark: true)
        if inColour {
            // Themes change the first 16 colours, but not this black and this white.
            return forLightTerminals.map { "\u{1b}[38;5;16;48;5;231m\($0)\u{1b}[0m" }.joined(separator: "\n")
        }
        let forDarkTerminals = lines(of: rows, inkIsDark: false)
        let sideBySide = zip(forDarkTerminals, forLightTerminals).map { $0 + "    " + $1 }
        let fits = sideBySide.allSatisfy { $0.count <= terminalWidth }
        return (fits ? sideBySide : forLightTerminals + [""] + forDarkTerminals).joined(separator: "\n")
    }

    /// A character is about twice as high as wide, so it holds two modules.
    private static func lines(of rows: [String], inkIsDark: Bool) -> [String] {
        let dark = rows.map { $0.map { $0 == "1" } }
        func hasInk(_ x: Int, _ y: Int) -> Bool {
            (dark.indices.contains(x) && dark.indices.contains(y) && dark[y][x]) == inkIsDark
        }
        let blocks: [Character] = [" ", "▄", "▀", "█"]
        let span = -margin..<dark.count + margin
        return stride(from: span.lowerBound, to: span.upperBound, by: 2).map { y in
            String(span.map { x in blocks[(hasInk(x, y) ? 2 : 0) + (hasInk(x, y + 1) ? 1 : 0)] })
        }
    }
}
