import CAssets
import HTTP

/// Serves the files so that a browser needs few round trips for them, and none the next time.
///
/// A page names its scripts and styles under a folder that changes with any file's content. So they can be kept
/// for ever, and an upgrade never mixes old ones with new.
struct PageFiles {
    private static let pages = ["/": "/phone/index.html", "/dashboard": "/dashboard/dashboard.html"]
    private static let folder = "/v/"

    private let version = String(tw_assets_checksum(), radix: 16)
    private var prepared: [String: [UInt8]] = [:]

    /// False if there is no such file.
    mutating func answer(_ request: HTTPRequest, on connection: HTTPConnection) -> Bool {
        var path = request.path
        if let page = Self.pages[path], let file = StaticFile(at: page) {
            let html = prepared[page] ?? Array(prepare(page: file.text).utf8)
            prepared[page] = html
            connection.respond(200, ["Content-Type": file.type], body: html)
            return true
        }
        var caching = "no-cache"
        if path.hasPrefix(Self.folder) {
            let rest = path.dropFirst(Self.folder.count)
            let named = rest.prefix { $0 != "/" }
            // A page from before an upgrade may yet ask for its editor. It gets today's, which it must not keep.
            caching = named == version ? "max-age=31536000, immutable" : "no-store"
            path = String(rest.dropFirst(named.count))
        }
        guard let file = StaticFile(at: path) else { return false }
        let tag = "\"\(version)\""
        connection.respond(
            request.header("If-None-Match") == tag ? 304 : 200,
            ["Content-Type": file.type, "Cache-Control": caching, "ETag": tag], body: file.bytes)
        return true
    }

    /// Also names every module that the page imports, which a browser would else find one level at a time.
    private func prepare(page: String) -> String {
        let base = Self.folder + version
        return page.split(separator: "\n", omittingEmptySubsequences: false).flatMap { line -> [String] in
            var parts = line.split(separator: "\"", omittingEmptySubsequences: false).map(String.init)
            let named = parts.firstIndex {
                $0.hasPrefix("/") && ($0.hasSuffix(".js") || $0.hasSuffix(".css"))
            }
            guard let named else { return [String(line)] }
            let imported = Self.modules(from: parts[named]).dropFirst()
            parts[named] = base + parts[named]
            return [parts.joined(separator: "\"")]
                + imported.map { #"  <link rel="modulepreload" href="\#(base)\#($0)">"# }
        }.joined(separator: "\n")
    }

    /// The file, and all that it imports at once, however indirectly.
    private static func modules(from first: String) -> [String] {
        var (found, next) = ([first], 0)
        while next < found.count {
            for path in StaticFile(at: found[next])?.imports ?? [] where !found.contains(path) {
                found.append(path)
            }
            next += 1
        }
        return found
    }
}
