import Basics
import Glibc

package enum MotionMode: String, CaseIterable, Codable, Sendable {
    /// Relative, like a mouse: for games.
    case aim
    /// Absolute, like a laser pointer.
    case pointer
    /// Relative, by the gyroscope, in the game's own degrees.
    case gyro
    /// The cursor stays where it is.
    case off
}

/// The pixels that pointer mode's gain refers to. It need not be the real screen's size.
package struct Screen: Equatable, Sendable, CustomStringConvertible {
    package static let sideLimits = 16...65535
    package static let standard = Screen(width: 1920, height: 1080)

    package let width: Double
    package let height: Double

    private init(width: Int, height: Int) {
        self.width = Double(width)
        self.height = Double(height)
    }

    /// Reads `1920x1080`.
    package init?(_ text: String) {
        let sides = text.lowercased().split(omittingEmptySubsequences: false) { $0 == "x" || $0 == "×" }
        guard sides.count == 2, let width = Int(sides[0]), let height = Int(sides[1]),
            Self.sideLimits.contains(width), Self.sideLimits.contains(height)
        else { return nil }
        self.init(width: width, height: height)
    }

    package var description: String { "\(Int(width))x\(Int(height))" }
}

package struct MotionSettings: Equatable, Sendable {
    package static let sensitivityLimits = 0.0...1.0

    package var mode: MotionMode
    package var sensitivity: Double
    package var screen: Screen
    package var tuning = Tuning()

    package init(mode: MotionMode = .aim, sensitivity: Double = 0.5, screen: Screen = .standard) {
        self.mode = mode
        self.sensitivity = sensitivity
        self.screen = screen
    }

    package static func checked(sensitivity: Double) throws(Failure) -> Double {
        guard sensitivityLimits.contains(sensitivity) else {
            throw Failure(.badArguments, "The sensitivity is a number from 0 to 1, not \(sensitivity).")
        }
        return sensitivity
    }

    /// Counts, or pixels, per radian.
    package var gain: Double { 500 + 3000 * sensitivity }

    /// What the sensitivity multiplies all that has no gain by: from a half to two.
    var scale: Double { sensitivity == 0.5 ? 1 : exp2(2 * sensitivity - 1) }
}
