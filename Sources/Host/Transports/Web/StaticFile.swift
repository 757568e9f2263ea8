import CAssets

/// A file of Sources/Pages.
struct StaticFile {
    private static let types = [
        "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8",
        "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml", "png": "image/png",
        "webmanifest": "application/manifest+json",
    ]

    let bytes: UnsafeRawBufferPointer
    let type: String
    private let name: String

    init?(at path: String) {
        name = String(path.dropFirst())
        var length = 0
        guard let start = tw_asset_named(name, &length) else { return nil }
        bytes = UnsafeRawBufferPointer(start: start, count: length)
        type =
            name.split(separator: ".").last.flatMap { Self.types[String($0)] } ?? "application/octet-stream"
    }

    var text: String { String(decoding: bytes, as: UTF8.self) }

    /// The paths of the modules that it imports at once. Each such statement ends in `from "PATH";`.
    var imports: [String] {
        bytes.split(separator: UInt8(ascii: "\n")).compactMap { line in
            guard line.starts(with: "import ".utf8) || line.starts(with: "} from ".utf8),
                let quoted = line.split(separator: UInt8(ascii: "\"")).dropFirst().first
            else { return nil }
            let steps = String(decoding: quoted, as: UTF8.self).split(separator: "/")
            let start = steps.first == "." ? name.split(separator: "/").dropLast() : []
            return "/" + (start + steps.dropFirst()).joined(separator: "/")
        }
    }
}
