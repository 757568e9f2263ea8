import Basics
import Sessions
import Wire

extension Profile {
    package static let formatVersion = 2
    package static let sizeLimit = 256 << 10
    /// So that a page can send it in one request.
    static let contentLimit = 60 << 10
    static let controlLimit = 256
    static let columnLimit = 64
    static let rowLimit = 256
    static let textLimit = 100
    static let idLimit = 40

    /// Reads a file as people save it.
    package init(file bytes: [UInt8]) throws {
        guard bytes.count <= Self.sizeLimit else { throw Self.tooLarge }
        try self.init(json: JSONValue(file: bytes))
        _ = try exportedWithinLimit()
    }

    package static var tooLarge: Failure {
        Failure(.badArguments, "The profile is larger than the limit of 256 KiB.")
    }

    /// Checks everything but the size, and names the place of the first fault. The fields that the host adds
    /// for the pages are ignored.
    package init(json: JSONValue) throws {
        let top = JSONField(path: "", value: json)
        if case .object(let given) = json, case .number(let version) = given["version"],
            version > Double(Self.formatVersion)
        {
            throw top.refusal(
                "its version is \(JSONValue.number(version).json), from a newer Tiltwire. Upgrade to read it."
            )
        }
        let fields = try top.members([
            "version", "name", "controls", "columns", "rows", "sideways", "motion", "revision", "builtIn",
            "argumentsHidden", "gamepad",
        ])
        // Version 1 may hold newer fields too, since an older page saves them under the version that it was given.
        _ = try top.required("version", among: fields).integer(in: 1...Self.formatVersion)
        let name = try top.required("name", among: fields)
        self.init(try name.text(length: 1...Self.textLimit).trimmed, controls: [])
        guard !self.name.isEmpty else { throw name.wrong(expected: "a name") }

        let settings = try fields["motion"]?.members(MotionField.all.map(\.key)) ?? [:]
        for field in MotionField.all {
            if let place = settings[field.key] { try field.read(place, &self) }
        }
        try checkMotion()
        if let kind = try fields["gamepad"]?.choice(GamepadKind.allCases.map(\.rawValue)) {
            gamepadKind = GamepadKind(rawValue: kind) ?? .xbox
        }

        let stated = try StatedSize(fields)
        let statedSideways = try StatedSize(fields["sideways"]?.members(["columns", "rows"]) ?? [:])
        let drafts = try Self.drafts(
            in: top.required("controls", among: fields), grid: stated, sidewaysGrid: statedSideways)
        controls = drafts.map(\.control)
        try checkBindings()
        let grid = try Grid(drafts.map(\.place), stated: stated)
        (columns, rows) = (grid.size.columns, grid.size.rows)
        for (index, area) in grid.areas.enumerated() { controls[index].area = area }
        if fields["sideways"] != nil || drafts.contains(where: \.hasSideways) {
            let grid = try Grid(drafts.map(\.sideways), stated: statedSideways)
            sideways = grid.size
            for (index, area) in grid.areas.enumerated() { controls[index].sideways = area }
        }
    }

    /// Only what comes in is held to the limit: an earlier release has stored copies that are a name larger.
    func exportedWithinLimit() throws(Failure) -> String {
        let file = exported
        guard file.utf8.count <= Self.contentLimit else {
            throw Failure(
                .badArguments,
                "The profile: without its spaces and comments it is still larger than the limit of 60 KiB.")
        }
        return file
    }

    var holdsCommand: Bool { controls.contains(where: \.bindings.runsCommand) }
    var holdsArguments: Bool { controls.flatMap(\.bindings.all).contains { $0.arguments != nil } }

    private func checkMotion() throws(Failure) {
        let problems = [
            (
                tuning.gyroAccelerationFrom > tuning.gyroAccelerationTo,
                "gyroAccelerationFrom is above gyroAccelerationTo."
            ),
            (tuning.tiltDeadZone >= tuning.tiltRange, "tiltDeadZone leaves nothing of tiltRange."),
            (tuning.regionX + tuning.regionWidth > 1.001, "regionX and regionWidth add up to more than 1."),
            (tuning.regionY + tuning.regionHeight > 1.001, "regionY and regionHeight add up to more than 1."),
        ]
        if let problem = problems.first(where: \.0) { throw Failure(.badArguments, "motion: \(problem.1)") }
    }

    private static func drafts(in list: JSONField, grid: StatedSize, sidewaysGrid: StatedSize) throws(Failure)
        -> [ControlDraft]
    {
        guard case .array(let items) = list.value else { throw list.wrong(expected: "an array of controls") }
        guard items.count <= controlLimit else {
            throw list.refusal("there are \(items.count), and the limit is \(controlLimit).")
        }
        var drafts: [ControlDraft] = []
        var ids: [String: Int] = [:]
        for (index, item) in items.enumerated() {
            let place = JSONField(path: "\(list.path)[\(index)]", value: item)
            let draft = try ControlDraft(place, grid: grid, sidewaysGrid: sidewaysGrid)
            if let other = ids.updateValue(index, forKey: draft.control.id.uppercased()) {
                throw place.refusal("the id \(draft.control.id.quoted) is taken by \(list.path)[\(other)].")
            }
            drafts.append(draft)
        }
        guard drafts.count(where: { $0.control.action.kind != .button }) <= Frame.axisLimit else {
            throw list.refusal("the limit for sticks, triggers and touchpads is \(Frame.axisLimit) in all.")
        }
        return drafts
    }
}
