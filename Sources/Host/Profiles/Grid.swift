import Basics
import Sessions

/// Finds room for the controls that were written without a position, adding rows as needed.
struct Grid {
    let columns: Int
    private(set) var rows: Int
    /// A bit for each cell that is taken.
    private var taken = [UInt64](repeating: 0, count: Profile.rowLimit)

    /// Without a stated size, the grid is as large as its controls need.
    init(_ drafts: [ControlDraft], columns: Int?, rows: Int?) {
        let placed = drafts.filter(\.isPlaced).map(\.control.area)
        let widest = drafts.map { $0.control.area.x + $0.control.area.width }.max() ?? 0
        self.columns = columns ?? (!placed.isEmpty && placed.count == drafts.count ? widest : max(widest, 12))
        self.rows = rows ?? placed.map { $0.y + $0.height }.max() ?? 1
        for area in placed { take(area) }
    }

    mutating func place(_ draft: ControlDraft) throws(Failure) -> Profile.Control {
        var control = draft.control
        guard !draft.isPlaced else { return control }
        let (width, height) = (control.area.width, control.area.height)
        for y in 0...Profile.rowLimit - height {
            let blocked = taken[y..<y + height].reduce(0, |)
            guard let x = (0...columns - width).first(where: { blocked & Self.cells($0, width) == 0 }) else {
                continue
            }
            control.area = Profile.Area(x, y, width, height)
            take(control.area)
            rows = max(rows, y + height)
            return control
        }
        throw draft.source.refusal("there is no room for it within the limit of \(Profile.rowLimit) rows.")
    }

    private mutating func take(_ area: Profile.Area) {
        for y in area.y..<area.y + area.height { taken[y] |= Self.cells(area.x, area.width) }
    }

    private static func cells(_ x: Int, _ width: Int) -> UInt64 { ~(UInt64.max << width) << x }
}
