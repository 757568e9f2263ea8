import CAssets

/// A file of Sources/Pages.
struct StaticFile {
    static let styleType = "text/css; charset=utf-8"
    private static let types = [
        "html": "text/html; charset=utf-8", "css": styleType,
        "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml", "png": "image/png",
        "webmanifest": "application/manifest+json",
    ]

    let bytes: UnsafeRawBufferPointer
    let type: String

    init?(at path: String) {
        let name = String(path.dropFirst())
        var length = 0
        guard let start = tw_asset_named(name, &length) else { return nil }
        bytes = UnsafeRawBufferPointer(start: start, count: length)
        type =
            name.split(separator: ".").last.flatMap { Self.types[String($0)] } ?? "application/octet-stream"
    }

    var lines: [String] {
        bytes.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).map {
            String(decoding: $0, as: UTF8.self)
        }
    }
}
