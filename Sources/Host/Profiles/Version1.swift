import Basics
import Sessions

/// All that version 1 of the file can say, which never changes. A profile is written as version 2 only if it says
/// more, so a new field or action needs no entry here: it only has to be left out while it has its default.
enum Version1 {
    private static let headingFields: Set = ["name", "columns", "rows"]
    private static let controlFields: Set = [
        "id", "label", "action", "arguments", "x", "y", "width", "height",
    ]
    private static let motionFields: Set = [
        "mode", "sensitivity", "predictMotion", "gyroSensitivity", "countsPerTurn", "gyroAcceleration",
        "gyroAccelerationFrom", "gyroAccelerationTo", "gyroSmoothing", "pointerFilter", "pointerCutoff",
        "pointerBeta", "pointerWidth", "pointerHeight", "regionX", "regionY", "regionWidth", "regionHeight",
        "tiltStick", "tiltRange", "tiltDeadZone", "tiltVertical",
    ]
    private static let motionChoices: Set = ["aim", "pointer", "gyro", "off", "left", "right"]
    private static let namedActions: Set = [
        "none", "recentre", "clutch", "touchpad", "scroll:up", "scroll:down", "scroll:left", "scroll:right",
        "stick:left", "stick:right", "trigger:left", "trigger:right", "dpad",
    ]
    /// The keys, three mouse buttons, and the gamepad's buttons and d-pad.
    private static let keys: [ClosedRange<UInt16>] = [
        1...248, 0x110...0x112, 0x130...0x131, 0x133...0x134, 0x136...0x13e, 0x220...0x223,
    ]

    static func holds(heading: Members, motion: Members, controls: some Sequence<Members>) -> Bool {
        heading.allSatisfy { headingFields.contains($0.key) } && motion.allSatisfy(holdsSetting)
            && controls.allSatisfy { members in
                members.allSatisfy {
                    controlFields.contains($0.key) && ($0.key != "action" || holdsAction($0.value))
                }
            }
    }

    private static func holdsSetting(_ key: String, _ value: JSONValue) -> Bool {
        if case .text(let choice) = value, !motionChoices.contains(choice) { return false }
        return motionFields.contains(key)
    }

    private static func holdsAction(_ value: JSONValue) -> Bool {
        guard case .text(let action) = value else { return false }
        if namedActions.contains(action) { return true }
        if action.hasPrefix("command:") {
            return action.dropFirst("command:".count).allSatisfy { $0.isLetter || $0 == "." }
        }
        let names =
            action.hasPrefix("stick:")
            ? action.dropFirst("stick:".count).split(separator: ",") : action.split(separator: "+")
        return names.allSatisfy { name in
            KeyCode(name: String(name)).map { key in keys.contains { $0.contains(key.raw) } } ?? false
        }
    }
}
