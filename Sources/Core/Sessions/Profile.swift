import Basics
import Motion

/// A controller: a grid of controls, what each one does, and how motion is read.
package struct Profile: Equatable, Sendable {
    package struct Control: Equatable, Sendable {
        package var id: String
        package var label: String
        package var bindings: Bindings
        package var area: Area
        /// Set exactly if the profile has a sideways grid.
        package var sideways: Area?
        package var look: Look

        package init(
            _ id: String, _ label: String, _ read: (action: Action, spelling: String), _ area: Area,
            sideways: Area? = nil, look: Look = Look(), arguments: JSONValue? = nil
        ) {
            self.id = id
            self.label = label
            bindings = Bindings(Assignment(Binding(read)))
            self.area = area
            self.sideways = sideways
            self.look = look
            bindings.base.main.arguments = arguments
        }

        /// What it does outside any layer, which decides its kind.
        package var action: Action { bindings.base.main.action }
        package var spelling: String { bindings.base.main.spelling }
    }

    /// How a page draws a control. What is nil follows from the action.
    package struct Look: Equatable, Sendable {
        package enum Shape: String, CaseIterable, Sendable {
            case round, pill, square
        }

        /// As in `#5cf2b0`.
        package var colour: String?
        package var shape: Shape?
        /// A name from the pages' icons.js. They draw the label for one that they lack.
        package var icon: String?

        package init(colour: String? = nil, shape: Shape? = nil, icon: String? = nil) {
            self.colour = colour
            self.shape = shape
            self.icon = icon
        }
    }

    package struct GridSize: Equatable, Sendable {
        package var columns: Int
        package var rows: Int

        package init(columns: Int, rows: Int) {
            self.columns = columns
            self.rows = rows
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
    /// A second grid, for a phone held sideways. The first is then for one held upright.
    package var sideways: GridSize?
    /// Where these are nil, the host's apply.
    package var mode: MotionMode?
    package var sensitivity: Double?
    package var tuning: Tuning
    package var gamepadKind = GamepadKind.xbox
    package var controls: [Control]

    package init(
        _ name: String, columns: Int = 12, rows: Int = 12, sideways: GridSize? = nil, mode: MotionMode? = nil,
        tuning: Tuning = Tuning(), controls: [Control]
    ) {
        self.name = name
        self.columns = columns
        self.rows = rows
        self.sideways = sideways
        self.mode = mode
        self.tuning = tuning
        self.controls = controls
    }
}
