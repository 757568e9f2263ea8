import CAssets

/// A file of Sources/Pages.
struct StaticFile {
    private static let pages = ["/": "index.html", "/dashboard": "dashboard.html"]
    private static let types = [
        "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8",
        "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml", "png": "image/png",
        "webmanifest": "application/manifest+json",
    ]

    let bytes: UnsafeRawBufferPointer
    let type: String

    init?(at path: String) {
        let name = Self.pages[path] ?? String(path.dropFirst())
        var length = 0
        guard let start = tw_asset_named(name, &length) else { return nil }
        bytes = UnsafeRawBufferPointer(start: start, count: length)
        type =
            name.split(separator: ".").last.flatMap { Self.types[String($0)] } ?? "application/octet-stream"
    }
}
