import CAssets
import CZlib
import HTTP

/// Serves the files so that a browser needs few round trips for them, and none the next time.
///
/// A page names one script and one style sheet, in a folder that changes with any file's content. So they can be
/// kept for ever, and an upgrade never mixes old ones with new.
struct PageFiles {
    private static let pages = ["/": "/phone/index.html", "/dashboard": "/dashboard/dashboard.html"]
    private static let folder = "/v/"
    private static let styleLink = #"<link rel="stylesheet""#

    private let version = String(tw_assets_checksum(), radix: 16)
    private var deflated: [String: [UInt8]] = [:]

    /// False if there is no such file.
    mutating func answer(_ request: HTTPRequest, on connection: HTTPConnection) -> Bool {
        let path = request.path
        if let page = Self.pages[path], let file = StaticFile(at: page) {
            let html = prepare(page: page, file.lines)
            connection.respond(200, ["Content-Type": file.type], body: Array(html.utf8))
            return true
        }
        if path.hasPrefix(Self.folder) { return answerJoined(request, on: connection) }
        guard let file = StaticFile(at: path) else { return false }
        let tag = "\"\(version)\""
        connection.respond(
            request.header("If-None-Match") == tag ? 304 : 200,
            ["Content-Type": file.type, "Cache-Control": "no-cache", "ETag": tag], body: file.bytes)
        return true
    }

    private mutating func answerJoined(_ request: HTTPRequest, on connection: HTTPConnection) -> Bool {
        let rest = request.path.dropFirst(Self.folder.count)
        let named = rest.prefix { $0 != "/" }
        let path = String(rest.dropFirst(named.count))
        let page = Self.pages.values.first { $0 + ".css" == path }
        guard let file = StaticFile(at: page ?? path) else { return false }
        func joined() -> [UInt8] {
            guard page == nil else {
                let sheets = file.lines.filter(Self.isStyleLink).compactMap {
                    StaticFile(at: Self.address(in: $0))
                }
                return sheets.flatMap(\.bytes)
            }
            return path.hasSuffix(".js")
                ? Array(JoinedModules(from: path, version: version).text.utf8) : Array(file.bytes)
        }
        let isDeflated =
            request.header("Accept-Encoding")?.split { ", ".contains($0) }.contains("deflate") == true
        let body = isDeflated ? deflated[path] ?? Self.deflate(joined()) : joined()
        if isDeflated { deflated[path] = body }
        let headers: Headers = [
            "Content-Type": page == nil ? file.type : StaticFile.styleType,
            "Content-Encoding": isDeflated ? "deflate" : nil, "Vary": "Accept-Encoding",
            // A page from before an upgrade may yet ask for its editor. It gets today's, which it must not keep.
            "Cache-Control": named == version ? "max-age=31536000, immutable" : "no-store",
        ]
        connection.respond(200, headers, body: body)
        return true
    }

    private func prepare(page: String, _ lines: [String]) -> String {
        let (base, firstStyle) = (Self.folder + version, lines.first(where: Self.isStyleLink))
        return lines.compactMap { line in
            if line == firstStyle { return #"  \#(Self.styleLink) href="\#(base)\#(page).css">"# }
            guard !line.hasPrefix("  <script") else {
                return #"  <script type="module" src="\#(base)\#(Self.address(in: line))"></script>"#
            }
            return Self.isStyleLink(line) ? nil : line
        }.joined(separator: "\n")
    }

    private static func isStyleLink(_ line: String) -> Bool { line.hasPrefix("  " + styleLink) }

    private static func address(in tag: String) -> String {
        String(tag.split(separator: "\"").first { $0.hasPrefix("/") } ?? "")
    }

    private static func deflate(_ bytes: [UInt8]) -> [UInt8] {
        var size = compressBound(uLong(bytes.count))
        var packed = [UInt8](repeating: 0, count: Int(size))
        compress(&packed, &size, bytes, uLong(bytes.count))
        return Array(packed.prefix(Int(size)))
    }
}
