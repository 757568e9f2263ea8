import Foundation
import Testing

/// Real iPhone recordings at 100 Hz, whose licence does not let them be shipped.
enum RealRecordings {
    static let names = ["iphone-sitting.csv", "iphone-stairs.csv"]
    static let arePresent = ConditionTrait.enabled(
        if: FileManager.default.fileExists(atPath: folder.path), "the recordings are not part of the project")

    private static let folder = URL(filePath: #filePath).deletingLastPathComponent().appending(
        path: "../../../../shared/recordings")

    /// Column 1 is the time, 2 to 4 are roll, pitch and yaw, and 12 to 14 are the rates.
    static func rows(of name: String) throws -> [[Double]] {
        try Data(contentsOf: folder.appending(path: name)).split(separator: 10).dropFirst().map { line in
            line.split(separator: 44).map { Double(String(decoding: $0, as: UTF8.self)) ?? 0 }
        }
    }
}
