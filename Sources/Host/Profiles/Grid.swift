import Basics
import Sessions

/// A grid's size as it was written, where either side may be missing.
struct StatedSize {
    let columns: Int?
    let rows: Int?

    init(_ fields: [String: JSONField]) throws(Failure) {
        columns = try fields["columns"]?.integer(in: 1...Profile.columnLimit)
        rows = try fields["rows"]?.integer(in: 1...Profile.rowLimit)
    }
}

/// A control's cells in one grid as they were written, which may be a size without a position.
struct Place {
    static let fields = ["x", "y", "width", "height"]

    let source: JSONField
    let area: Profile.Area
    let hasPosition: Bool

    init(
        _ source: JSONField, _ fields: [String: JSONField], in grid: StatedSize,
        standard: (width: Int, height: Int)
    ) throws(Failure) {
        guard (fields["x"] == nil) == (fields["y"] == nil) else {
            throw source.refusal("give both x and y, or neither.")
        }
        self.source = source
        hasPosition = fields["x"] != nil
        let (columns, rows) = (grid.columns ?? Profile.columnLimit, grid.rows ?? Profile.rowLimit)
        let x = try fields["x"]?.integer(in: 0...columns - 1) ?? 0
        let y = try fields["y"]?.integer(in: 0...rows - 1) ?? 0
        area = Profile.Area(
            x, y, try fields["width"]?.integer(in: 1...columns - x) ?? min(standard.width, columns - x),
            try fields["height"]?.integer(in: 1...rows - y) ?? min(standard.height, rows - y))
    }
}

/// Finds room for the controls that were written without a position, adding rows as needed.
struct Grid {
    private(set) var size: Profile.GridSize
    /// In the order of the places.
    private(set) var areas: [Profile.Area] = []
    /// A bit for each cell that is taken.
    private var taken = [UInt64](repeating: 0, count: Profile.rowLimit)

    /// Without a stated size, the grid is as large as its controls need.
    init(_ places: [Place], stated: StatedSize) throws(Failure) {
        let placed = places.filter(\.hasPosition).map(\.area)
        let widest = places.map { $0.area.x + $0.area.width }.max() ?? 0
        size = Profile.GridSize(
            columns: stated.columns
                ?? (!placed.isEmpty && placed.count == places.count ? widest : max(widest, 12)),
            rows: stated.rows ?? placed.map { $0.y + $0.height }.max() ?? 1)
        for area in placed { take(area) }
        for place in places {
            let area = place.hasPosition ? place.area : try findRoom(for: place)
            areas.append(area)
        }
    }

    private mutating func findRoom(for place: Place) throws(Failure) -> Profile.Area {
        let (width, height) = (place.area.width, place.area.height)
        for y in 0...Profile.rowLimit - height {
            let blocked = taken[y..<y + height].reduce(0, |)
            guard let x = (0...size.columns - width).first(where: { blocked & Self.cells($0, width) == 0 })
            else {
                continue
            }
            let area = Profile.Area(x, y, width, height)
            take(area)
            size.rows = max(size.rows, y + height)
            return area
        }
        throw place.source.refusal("there is no room for it within the limit of \(Profile.rowLimit) rows.")
    }

    private mutating func take(_ area: Profile.Area) {
        for y in area.y..<area.y + area.height { taken[y] |= Self.cells(area.x, area.width) }
    }

    private static func cells(_ x: Int, _ width: Int) -> UInt64 { ~(UInt64.max << width) << x }
}
