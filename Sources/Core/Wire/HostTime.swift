/// A reading of the host's clock, as acknowledgements and frames carry it. It wraps around.
package struct HostTime: Equatable, Sendable {
    package let milliseconds: UInt32

    package init(milliseconds: UInt32) { self.milliseconds = milliseconds }
    package init(seconds: Double) { milliseconds = UInt32(truncatingIfNeeded: Int64(seconds * 1e3)) }

    package func adding(seconds: Double) -> HostTime {
        HostTime(milliseconds: milliseconds &+ HostTime(seconds: seconds).milliseconds)
    }

    package func seconds(since other: HostTime) -> Double {
        Double(Int32(truncatingIfNeeded: milliseconds &- other.milliseconds)) * 1e-3
    }
}
