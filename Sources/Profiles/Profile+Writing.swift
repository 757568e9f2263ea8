import Basics
import CZlib
import Controls

private typealias Members = [(key: String, value: JSONValue)]

extension Profile {
    /// The file format: fields in a readable order, and one control to a line.
    package var exported: String {
        func written(_ members: Members) -> [String] { members.map { "\"\($0.key)\": \($0.value.json)" } }
        func block(_ lines: [String], _ open: String, _ close: String, indent: String) -> String {
            lines.isEmpty
                ? open + close
                : "\(open)\n\(lines.map { "\(indent)  \($0)" }.joined(separator: ",\n"))\n\(indent)\(close)"
        }
        let lines = controls.map { "{\(written(Self.members(of: $0)).joined(separator: ", "))}" }
        let lists = [
            "\"motion\": " + block(written(motion), "{", "}", indent: "  "),
            "\"controls\": " + block(lines, "[", "]", indent: "  "),
        ]
        return block(written(heading) + lists, "{", "}", indent: "")
    }

    /// Its revision is a checksum, so it survives a restart and changes with anything in the profile.
    package var layout: Layout {
        let bytes = Array(exported.utf8)
        return Layout(self, revision: max(UInt32(crc32_z(0, bytes, bytes.count)), 1))
    }

    fileprivate var heading: Members {
        [
            ("version", .number(Double(Self.formatVersion))), ("name", .text(name)),
            ("columns", .number(Double(columns))), ("rows", .number(Double(rows))),
        ]
    }

    /// Only the settings that differ from their defaults.
    fileprivate var motion: Members {
        MotionField.all.filter { $0.value(self) != $0.standard }.map { ($0.key, $0.value(self)) }
    }

    fileprivate static func members(of control: Control) -> Members {
        let area = control.area
        let texts: Members = [
            ("id", .text(control.id)), ("label", .text(control.label)), ("action", .text(control.action)),
        ]
        let cells: Members = [("x", area.x), ("y", area.y), ("width", area.width), ("height", area.height)]
            .map {
                ($0, .number(Double($1)))
            }
        return texts + (control.arguments.map { [("arguments", $0)] } ?? []) + cells
    }
}

extension Layout {
    package var isBuiltIn: Bool { Profile.builtIn.contains { $0.name == profile.name } }

    /// What commands and pages get: the file's fields, `revision` and `builtIn`.
    package var json: JSONValue {
        func object(_ members: Members) -> JSONValue { .object(Dictionary(uniqueKeysWithValues: members)) }
        let rest: Members = [
            ("motion", object(profile.motion)),
            ("controls", .array(profile.controls.map { object(Profile.members(of: $0)) })),
            ("revision", .number(Double(revision))), ("builtIn", .bool(isBuiltIn)),
        ]
        return object(profile.heading + rest)
    }
}
