import Basics
import Motion

/// A controller: a grid of controls, what each one does, and how motion is read.
package struct Profile: Equatable, Sendable {
    package struct Control: Equatable, Sendable {
        package var id: String
        package var label: String
        package let action: Action
        /// The action, as `Action.read` spells it.
        package let spelling: String
        /// For a command.
        package var arguments: JSONValue?
        package var area: Area

        package init(
            _ id: String, _ label: String, _ read: (action: Action, spelling: String), _ area: Area,
            arguments: JSONValue? = nil
        ) {
            self.id = id
            self.label = label
            (action, spelling) = read
            self.area = area
            self.arguments = arguments
        }
    }

    /// In cells, from the top left.
    package struct Area: Equatable, Sendable {
        package var x: Int
        package var y: Int
        package var width: Int
        package var height: Int

        package init(_ x: Int, _ y: Int, _ width: Int, _ height: Int) {
            self.x = x
            self.y = y
            self.width = width
            self.height = height
        }
    }

    package var name: String
    package var columns: Int
    package var rows: Int
    /// Where these are nil, the host's apply.
    package var mode: MotionMode?
    package var sensitivity: Double?
    package var tuning: Tuning
    package var controls: [Control]

    package init(
        _ name: String, columns: Int = 12, rows: Int = 12, mode: MotionMode? = nil, tuning: Tuning = Tuning(),
        controls: [Control]
    ) {
        self.name = name
        self.columns = columns
        self.rows = rows
        self.mode = mode
        self.tuning = tuning
        self.controls = controls
    }
}
