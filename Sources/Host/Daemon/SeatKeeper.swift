import Basics
import EventLoop
import Events
import Input
import Posix
import Sessions
import Store

/// Carries the seats over a restart. It belongs to the loop.
final class SeatKeeper: @unchecked Sendable {
    private let input: InputHub
    private let database: Database
    private let host: HostContext
    private var timer: Watcher!
    private var noted: [SessionTable.Place] = []
    /// What a worker is to save, so that it is the newest whichever worker comes last.
    private let unsaved = Monitor<[SavedSeat]?>(nil)
    private let saving = Monitor(())
    private var isSaving = false

    /// The devices must have been admitted.
    init(input: InputHub, database: Database, host: HostContext) throws {
        (self.input, self.database, self.host) = (input, database, host)
        let (seats, now, date) = (try database.savedSeats(), uptime(), wallClock())
        input.change { sessions in
            for seat in seats {
                // Those who played when the host was killed get the whole time, and a clock set back gives no more.
                let left = min(seat.keptUntil.map { Seconds($0) - date } ?? .infinity, Seat.keptFor)
                sessions.keep(seat: seat.number, for: seat.device, until: now + left)
            }
        }
        noted = input.table.places(at: now)
        timer = Watcher(on: host.loop) { [unowned self] in saveChanges() }
        // This can come between a frame and its acknowledgement, so the work is put off.
        host.events.listen { [self] in if case .sessions = $0, !timer.isActive { timer.watch(timeout: 0) } }
    }

    /// Call it once the sessions have ended, and then wait for the workers.
    func finish() {
        if noteChanges() { host.workers.submit { [self] in save() } }
    }

    /// One worker at a time, however players come and go.
    private func saveChanges() {
        guard !isSaving, noteChanges() else { return }
        isSaving = host.workers.submit { [self] in
            save()
            host.loop.post { [self] in
                isSaving = false
                saveChanges()
            }
        }
    }

    private func noteChanges() -> Bool {
        let (now, date) = (uptime(), wallClock())
        let places = input.table.places(at: now).filter { $0.device != nil }
        guard exchange(&noted, with: places) != places else { return false }
        let seats = places.compactMap { place in
            place.device.map {
                SavedSeat(
                    number: place.number, device: $0, keptUntil: place.keptUntil.map { Int($0 - now + date) })
            }
        }
        unsaved.update { $0 = seats }
        return true
    }

    /// On a full disk the game goes on, and a restart deals the seats anew.
    private func save() {
        saving.update { _ in
            if let seats = unsaved.update({ $0.take() }) { try? database.save(seats: seats) }
        }
    }
}
