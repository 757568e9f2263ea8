import Basics
import Glibc

/// The time since boot, sleep included. It never jumps, and every process reads the same.
package func uptime() -> Seconds {
    var time = timespec()
    clock_gettime(CLOCK_BOOTTIME, &time)
    return time.seconds
}

/// In seconds since 1970. It jumps when the date is set, so it is only for what must outlast the process.
package func wallClock() -> Seconds {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return time.seconds
}

extension timespec {
    package init(_ seconds: Seconds) {
        let bounded = min(max(seconds, 0), Seconds(Int32.max))
        self.init(tv_sec: Int(bounded), tv_nsec: Int((bounded - bounded.rounded(.down)) * 1e9))
    }

    package var seconds: Seconds { Seconds(tv_sec) + Seconds(tv_nsec) / 1e9 }
}
