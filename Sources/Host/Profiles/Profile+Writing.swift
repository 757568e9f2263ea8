import Basics
import CZlib
import Commands
import Sessions

typealias Members = [(key: String, value: JSONValue)]

extension Profile {
    /// The file format: fields in a readable order, and one control to a line.
    package var exported: String {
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
    package var layout: Layout { Layout(self, revision: max(checksum(exported), 1)) }

    fileprivate var heading: Members {
        let rest: Members =
            [("name", .text(name))] + Self.cells(of: GridSize(columns: columns, rows: rows))
            + present([
                ("sideways", sideways.map { object(Self.cells(of: $0)) }),
                ("gamepad", gamepadKind == .xbox ? nil : .text(gamepadKind.rawValue)),
            ])
        let isOld = Version1.holds(heading: rest, motion: motion, controls: controls.lazy.map(Self.members))
        return [("version", .number(isOld ? 1 : 2))] + rest
    }

    /// Only the settings that differ from their defaults.
    fileprivate var motion: Members {
        MotionField.all.filter { $0.value(self) != $0.standard }.map { ($0.key, $0.value(self)) }
    }

    fileprivate static func members(of control: Control) -> Members {
        let texts: Members = [
            ("id", .text(control.id)), ("label", .text(control.label)),
        ]
        let rest = present([
            ("sideways", control.sideways.map { object(cells(of: $0)) }),
            ("colour", control.look.colour.map(JSONValue.text)),
            ("shape", control.look.shape.map { .text($0.rawValue) }),
            ("icon", control.look.icon.map(JSONValue.text)),
        ])
        return texts + control.bindings.members + cells(of: control.area) + rest
    }

    private static func cells(of area: Area) -> Members {
        zip(Place.fields, [area.x, area.y, area.width, area.height]).map { ($0, .number(Double($1))) }
    }

    private static func cells(of size: GridSize) -> Members {
        [("columns", .number(Double(size.columns))), ("rows", .number(Double(size.rows)))]
    }
}

func present(_ members: [(key: String, value: JSONValue?)]) -> Members {
    members.compactMap { key, value in value.map { (key, $0) } }
}

func object(_ members: Members) -> JSONValue { .object(Dictionary(uniqueKeysWithValues: members)) }

/// A sideways grid or place has its fields in the order of the upright one's.
private func written(_ members: Members) -> [String] {
    members.map { key, value in
        guard key == "sideways", case .object(let fields) = value else { return "\"\(key)\": \(value.json)" }
        let inner: Members = (["columns", "rows"] + Place.fields).compactMap { name in
            fields[name].map { (name, $0) }
        }
        return "\"\(key)\": {\(written(inner).joined(separator: ", "))}"
    }
}

func checksum(_ file: String) -> UInt32 { UInt32(crc32_z(0, file, file.utf8.count)) }

extension Layout {
    /// Whoever knows the rest of a profile could test guesses at its arguments against a bare checksum, so that of
    /// a profile with arguments is mixed with `disguise`, which is drawn anew for each change.
    convenience init(stored file: String, disguise: UInt32) throws {
        let profile = try Profile(json: JSONValue(file: Array(file.utf8)))
        self.init(profile, revision: max(checksum(file) ^ (profile.holdsArguments ? disguise : 0), 1))
    }

    package var isBuiltIn: Bool { Profile.builtIn.contains(profile) }

    /// What commands and pages get: the file's fields, `revision`, `builtIn` and each control's `kind`.
    /// Arguments may hold secrets, so they are for admins, and others get `argumentsHidden`.
    package func json(for rights: some Collection<Right>) -> JSONValue {
        var profile = profile
        let hides = !rights.allow(.admin) && profile.holdsArguments
        if hides {
            for index in profile.controls.indices {
                profile.controls[index].bindings = profile.controls[index].bindings.withoutArguments
            }
        }
        let controls = profile.controls.map {
            Profile.members(of: $0) + [("kind", .text($0.action.kind.rawValue))]
        }
        let rest: Members = [
            ("motion", object(profile.motion)),
            ("controls", .array(controls.map(object))),
            ("revision", .number(Double(revision))), ("builtIn", .bool(isBuiltIn)),
        ]
        return object(profile.heading + rest + (hides ? [("argumentsHidden", .bool(true))] : []))
    }
}
