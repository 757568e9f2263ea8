/// A module and all that it imports, as one module. Each becomes a function that runs once and returns its exports,
/// so a module that is loaded later shares the instances. The lint rules keep the pages to the forms understood here.
struct JoinedModules {
    private(set) var text: String
    private var joined: Set<String> = []

    /// A page that outlives an upgrade gets new instances, since `version` names their table.
    init(from path: String, version: String) {
        let table = #"self["modules \#(version)"]"#
        text = "const $modules = (\(table) = \(table) || {});\n"
        let exports = join(path)
        text += "export const { \(exports) } = \(Self.instance(of: path));\n"
    }

    private static func instance(of path: String) -> String { #"$modules["\#(path)"]"# }

    /// Whole lines of them, which are a third of what a phone would fetch.
    private static func withoutComments(_ lines: [String]) -> [String] {
        var isInComment = false
        return lines.filter { line in
            let text = line.drop { $0 == " " }
            if text == "/**" { isInComment = true }
            defer { if text == "*/" { isInComment = false } }
            return !isInComment && !text.hasPrefix("//") && !(text.hasPrefix("/**") && text.hasSuffix("*/"))
        }
    }

    /// Appends it after what it imports, and returns the names that it exports.
    private mutating func join(_ path: String) -> String {
        guard joined.insert(path).inserted, let file = StaticFile(at: path) else { return "" }
        let folder = path.dropFirst().prefix { $0 != "/" }
        var (body, exports) = ("", [Substring]())
        for line in Self.withoutComments(file.lines) {
            let parts = line.split(separator: "\"", omittingEmptySubsequences: false)
            if line.hasPrefix("import {") || line.hasPrefix("} from ") {
                var statement = parts[0].hasPrefix("import") ? "const" + parts[0].dropFirst(6) : parts[0]
                if parts.count > 1 {
                    let imported =
                        (parts[1].hasPrefix("./") ? "/" + folder : "") + parts[1].drop { $0 == "." }
                    _ = join(String(imported))
                    statement =
                        statement.dropLast("from ".count) + "= \(Self.instance(of: String(imported)));"
                }
                body += statement + "\n"
            } else if line.hasPrefix("export ") {
                let words = line.split { " (*".contains($0) }
                exports.append(words[words[1] == "async" ? 3 : 2])
                body += line.dropFirst("export ".count) + "\n"
            } else {
                body += line + "\n"
            }
        }
        let (names, instance) = (exports.joined(separator: ", "), Self.instance(of: path))
        text += "\(instance) = \(instance) || (() => {\n\(body)return { \(names) };\n})();\n"
        return names
    }
}
