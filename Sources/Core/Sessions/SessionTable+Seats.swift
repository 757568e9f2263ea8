import Basics

/// Who has which number. A kept seat lapses when it is next looked at, so none needs a timer.
extension SessionTable {
    /// A seat that is taken, or kept for a player who is away.
    package struct Place: Equatable, Sendable {
        package let number: Int
        /// Nil for a classic client.
        package let device: DeviceID?
        /// Nil while they play.
        package let keptUntil: Seconds?

        package init(number: Int, device: DeviceID?, keptUntil: Seconds?) {
            (self.number, self.device, self.keptUntil) = (number, device, keptUntil)
        }
    }

    /// By number.
    package func places(at now: Seconds) -> [Place] {
        output.seats.indices.compactMap { index in
            let seat = output.seats[index]
            guard seat.isTaken || isKept(index, at: now) else { return nil }
            return Place(
                number: index + 1, device: seat.claim?.device,
                keptUntil: seat.isTaken ? nil : seat.claim?.keptUntil)
        }
    }

    /// For a host that has just started.
    package mutating func keep(seat number: Int, for device: DeviceID, until time: Seconds) {
        guard (1...Self.limit).contains(number), !output.seats[number - 1].isTaken else { return }
        output.set(Seat.Claim(device: device, keptUntil: time), atSeat: number - 1)
    }

    /// The pads that should exist, by number. Games count pads as they appear, so a kept seat's comes before those
    /// of the players behind it.
    package func gamepads(at now: Seconds) -> [UInt8: GamepadKind] {
        let played = all.compactMap(\.virtualGamepad)
        let kept = (0..<Int(played.max() ?? 0)).filter {
            isKept($0, at: now) && layout(for: output.seats[$0].claim?.device).needsGamepad
        }
        let seats = played.map { Int($0) - 1 } + kept
        return seats.reduce(into: [:]) {
            $0[UInt8($1 + 1)] = layout(for: output.seats[$1].claim?.device).profile.gamepadKind
        }
    }

    /// Exchanges two seats' players, whether they play or are away. Each lets go of everything first.
    package mutating func movePlayer(_ number: Int, to other: Int, at now: Seconds) throws(Failure) {
        for given in [number, other] where !(1...Self.limit).contains(given) {
            throw Failure(.badArguments, "Players have the numbers 1 to \(Self.limit), and not \(given).")
        }
        guard places(at: now).contains(where: { $0.number == number }) else {
            throw Failure(.notFound, "Nobody is player \(number). 'tiltwire players' shows who is who.")
        }
        guard number != other else { return }
        let (one, two) = (number - 1, other - 1)
        let claims = (output.seats[one].claim, output.seats[two].claim)
        let moving = all.indices.filter { [one, two].contains(all[$0].seat) }
        for index in moving {
            all[index].releaseEverything(&output)
            output.leave(seat: all[index].seat)
        }
        output.set(claims.0, atSeat: two)
        output.set(claims.1, atSeat: one)
        for index in moving {
            all[index].seat = all[index].seat == one ? two : one
            seat(all[index])
        }
    }

    /// A player may take a seat that is nobody's, and one who plays alone may take any.
    package func mayMove(_ device: DeviceID, to number: Int, at now: Seconds) -> Bool {
        let others = places(at: now).filter { $0.device != device }
        return !others.contains { $0.number == number } || others.allSatisfy { $0.keptUntil != nil }
    }

    /// The lowest that it has.
    package func number(of device: DeviceID, at now: Seconds) -> Int? {
        places(at: now).first { $0.device == device }?.number
    }

    /// Their own, else the lowest that is nobody's, else the one that has been kept for longest.
    func freeSeat(for sender: Sender, at now: Seconds) -> Int? {
        let empty = output.seats.indices.filter { !output.seats[$0].isTaken }
        let own = empty.filter { output.seats[$0].claim?.isOf(sender) == true }
        if let kept = own.first(where: { isKept($0, at: now) }) { return kept }
        // Once everybody has been gone for long, yesterday's player 3 is today's player 1.
        if sender.device == nil || !places(at: now).isEmpty,
            let last = own.first(where: { output.seats[$0].claim?.endpoint == sender.endpoint }) ?? own.first
        {
            return last
        }
        return empty.first { !isKept($0, at: now) } ?? empty.min { keptUntil($0) < keptUntil($1) }
    }

    mutating func seat(_ session: Session) {
        let hold = givesEveryoneAGamepad ? Pacer.shortestStateForEmulators : Pacer.shortestState
        output.take(
            seat: session.seat, for: session.sender, isPadsOnly: isPadsOnly(session.sender.device),
            pacer: session.stream == nil ? nil : Pacer(holdingFor: hold))
    }

    /// Call it once the session is out of the table. A device with several sessions keeps one seat.
    mutating func unseat(_ session: Session) {
        output.leave(seat: session.seat)
        guard let device = session.sender.device, !all.contains(where: { $0.sender.device == device }) else {
            return
        }
        output.set(
            Seat.Claim(
                device: device, endpoint: session.sender.endpoint, keptUntil: session.lastHeard + Seat.keptFor
            ),
            atSeat: session.seat)
    }

    private func keptUntil(_ seat: Int) -> Seconds { output.seats[seat].claim?.keptUntil ?? -.infinity }

    private func isKept(_ seat: Int, at now: Seconds) -> Bool {
        !output.seats[seat].isTaken && now < keptUntil(seat)
            && output.seats[seat].claim?.device.flatMap { devices[$0] } != nil
    }
}
