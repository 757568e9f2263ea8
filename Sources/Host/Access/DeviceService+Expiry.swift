import Basics
import Events

extension DeviceService: Expiring {
    package var nextEnd: Int? { all.compactMap(\.grants.firstEnd).min() }

    /// A device that has no right left is unpaired.
    package func expire(at date: Seconds) {
        let news = state.update { state in
            var news: [String] = []
            for device in state.devices {
                let left = device.grants.at(date)
                guard left != device.grants, let index = state.devices.firstIndex(of: device) else {
                    continue
                }
                let lost = device.rights.subtracting(left.rights)
                if left.rights.isEmpty {
                    state.devices.remove(at: index)
                    news.append("The pairing of \(device.title) has expired.")
                } else {
                    state.devices[index].grants = left
                    news.append("\(device.title) no longer has \(lost.listed.names), which has expired.")
                }
                if lost.contains(.admin) { state.distrust(device.id) }
            }
            return news
        }
        guard let host, !news.isEmpty else { return }
        host.events.publish(.devices)
        for line in news { host.log.write(line) }
        // If this is never saved, the next start drops them again.
        host.workers.submit { [self] in saving.update { _ in _ = try? database.devices(at: date) } }
    }
}
