import Access
import Avahi
import Basics
import Commands
import DSU
import EventLoop
import Glibc
import Input
import Motion
import Native
import PhoneServices
import Posix
import Profiles
import Relays
import Sessions
import Store
import Web

/// Joins the parts of the host, and runs them until a signal ends it.
package func runHost(_ options: HostOptions, in folder: DataFolder) throws {
    try checkDescriptorLimit()
    try folder.lockForHost()
    let database = try Database(in: folder)
    let log = try Log()
    defer { log.flush(deadline: uptime() + 1) }
    defer {
        do { try database.checkpoint() } catch {
            log.warn("\(error) Until the next start, a copy of it needs its -wal file too.")
        }
    }
    let loop = try Loop()
    let workers = Workers()

    let followers = Followers()
    let profiles = try ProfileLibrary(
        database: database, startingWith: options.profile, log: { log.write($0) }, warn: log.warn,
        onChange: { layouts in try? loop.call { followers.input?.layouts = layouts } })
    let input = try InputHub(
        sessions(for: options, layouts: profiles.layouts, database: database), output: options.output,
        socket: DatagramSocket(binding: options.address), busyPoll: options.busyPoll, loop: loop,
        workers: workers, log: log)
    followers.input = input
    let emulators = try options.dsuPort.map { try DSUService(port: $0, loop: loop) }
    if let emulators { input.onSeat = { emulators.follow($0, at: $1) } }
    let webPort = try options.web.map { try WebPort($0, beside: input.socket.local) }

    let relays = RelayService(
        database: database, log: { log.write($0) }, onChange: { loop.post { followers.web?.relaysChanged() } }
    )
    // This waits for the loop, so a revoked device's keys are up by the time the command returns.
    let devices = try DeviceService(
        database: database, log: { log.write($0) }, onChange: { try? loop.call(followers.devicesChanged) })
    let players = Players(input: input, devices: devices)
    followers.players = players
    input.onChange = { followers.web?.inputChanged() }
    let native = try NativeService(
        input: input, devices: devices, isPublic: options.isPublic, loop: loop, workers: workers, log: log)
    followers.native = native
    native.onConnectionsChanged = { followers.web?.devicesChanged() }
    let udp = input.socket.local
    let (tokens, phones) = try makeBridge(
        database: database, devices: devices, followers: followers, loop: loop, log: log)

    let setup = [setupCommand(options, in: folder, input: input, webPort: webPort)]
    let restore = restoreCommand(in: folder, database: database) { replace in
        try devices.reload { try tokens.reload(after: replace) }
        try profiles.reload()
        try relays.start()
        let sensitivity = try startingSensitivity(in: database)
        let certificate = try webPort?.ownCertificate(
            in: folder, database: database, workers: workers, log: log)
        try loop.call {
            input.settings.sensitivity = sensitivity
            try followers.web?.use(certificate)
            followers.web?.relaysChanged()
        }
        log.write("Restored a backup, as the command line asked.")
    }
    let router = Router(
        inputCommands(input, database: database, loop: loop, log: log) + relays.commands + devices.commands
            + devices.linkCommands { webPort?.hostAddress ?? HostAddress(udp: udp, name: options.name) }
            + setup + [restore] + players.commands(profiles: profiles, loop: loop, log: log) + tokens.commands
            + phones.commands(log: { log.write($0) })
            + profileCommands(profiles, input: input, devices: devices, loop: loop, log: log))
    let bound = BoundCommands(
        router: router, devices: devices, followers: followers, loop: loop, workers: workers, log: log)
    input.onCommand = bound.run
    followers.web = try webPort.map {
        try WebService(
            on: $0, router: router, input: input, players: players, devices: devices, tokens: tokens,
            phones: phones, folder: folder,
            database: database, loop: loop, workers: workers, log: log)
    }
    let controls = try openAdminSockets(
        in: folder, asSystemService: options.isSystemService, router: router, loop: loop, workers: workers)
    defer { for control in controls { control.close() } }
    let signals = watchSignals(loop: loop, input: input)

    // Only now, so that a host which fails to start changes nothing.
    if let sensitivity = options.sensitivity { try database.save(sensitivity: sensitivity) }
    try relays.start()

    log.write("Listening on UDP \(input.socket.local)\(options.busyPoll ? ", busy polling" : "").")
    if let webPort { log.write("Listening on HTTPS \(webPort.endpoint).") }
    if let emulators { log.write("Listening on DSU \(emulators.local), for emulators on this machine.") }
    log.write(describeAdmission(options.classicNetworks))
    log.write(input.outputSummary)
    let isService = options.isSystemService || ServiceManager.keepsTheLog
    if let webPort { log.write(try greeting(from: devices, at: webPort.hostAddress, isLogKept: isService)) }
    log.write("Ready, with \(describePlay(on: input)).\(isService ? "" : " Ctrl-C stops the host.")")
    ServiceManager.reportReady()
    if options.isAnnounced { Publisher.start(name: options.name, at: input.socket.local) { log.write($0) } }
    withExtendedLifetime(signals) {
        loop.run()
        native.finish()
        input.finish()
        workers.waitUntilIdle(deadline: uptime() + 1)
    }
    log.write("Stopped.")
}

/// With fewer, the start would fail somewhere in a library, and libev would abort.
private func checkDescriptorLimit() throws(Failure) {
    let (allowed, needed) = (sysconf(Int32(_SC_OPEN_MAX)), 64)
    guard allowed < needed else { return }
    throw Failure(
        .failed,
        "The host may open only \(allowed) files, and needs \(needed). Raise that with 'ulimit -n 1024'.")
}

private func startingSensitivity(in database: Database) throws -> Double {
    try database.savedSensitivity().flatMap { try? MotionSettings.checked(sensitivity: $0) }
        ?? MotionSettings(screen: .standard).sensitivity
}

private func sessions(for options: HostOptions, layouts: Layouts, database: Database) throws -> SessionTable {
    var settings = MotionSettings(screen: options.screen)
    settings.sensitivity = try options.sensitivity ?? startingSensitivity(in: database)
    settings.mode = options.mode ?? settings.mode
    var sessions = SessionTable(
        layouts: layouts, settings: settings, allowing: options.classicNetworks, seed: .random(in: 0...(.max))
    )
    sessions.insistsOnMode = options.mode != nil
    sessions.givesEveryoneAGamepad = options.dsuPort != nil
    return sessions
}

private func describePlay(on input: InputHub) -> String {
    let settings = input.settings(for: nil)
    let sensitivity =
        [.aim, .pointer].contains(settings.mode) ? " and sensitivity \(settings.sensitivity)" : ""
    return "profile \(input.layouts.standard.profile.name.quoted), mode \(settings.mode)\(sensitivity)"
}

private func describeAdmission(_ networks: [Network]) -> String {
    guard !networks.isEmpty else {
        return "Classic remotes are not admitted; --allow CIDR lets a network in."
    }
    return "Classic remotes are admitted from \(networks.map(\.description).joined(separator: ", "))."
}
