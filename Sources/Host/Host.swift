import Basics
import Commands
import Engine
import Input
import Motion
import Posix
import RelayControl
import Store

/// Joins the parts of the host, and runs them until a signal ends it.
package func runHost(_ options: HostOptions, in folder: DataFolder) throws {
    let lock = try FolderLock(folder)
    let database = try Database(in: folder)
    let log = try Log()
    defer { log.flush(deadline: uptime() + 1) }
    let loop = try Loop()
    let workers = Workers()

    var settings = MotionSettings(mode: options.mode, screen: options.screen)
    let saved = try database.savedSensitivity().flatMap {
        MotionSettings.sensitivityLimits.contains($0) ? $0 : nil
    }
    settings.sensitivity = options.sensitivity ?? saved ?? settings.sensitivity
    let input = try InputHub(
        InputHub.Options(
            classicNetworks: options.classicNetworks, output: options.output, settings: settings,
            busyPoll: options.busyPoll),
        socket: DatagramSocket(binding: options.address), loop: loop, workers: workers, log: log)
    let relays = RelayService(database: database, log: { log.write($0) }, onChange: {})

    let router = Router(inputCommands(input, database: database, loop: loop) + relays.commands)
    let control = try ControlServer(in: folder, router: router, loop: loop, workers: workers)
    defer { control.close() }
    let signals = watchSignals(loop: loop, input: input)

    // Only now, so that a host which fails to start changes nothing.
    if let sensitivity = options.sensitivity { try database.save(sensitivity: sensitivity) }
    try relays.start()

    log.write("Listening on UDP \(input.socket.local)\(options.busyPoll ? ", busy polling" : "").")
    log.write(describeAdmission(options.classicNetworks))
    log.write(input.outputSummary)
    log.write(
        "Ready, in \(settings.mode) mode at sensitivity \(settings.sensitivity). Ctrl-C stops the host.")
    withExtendedLifetime((lock, signals)) {
        loop.run()
        input.finish()
        workers.waitUntilIdle(deadline: uptime() + 1)
    }
    log.write("Stopped.")
}

private func describeAdmission(_ networks: [Network]) -> String {
    guard !networks.isEmpty else {
        return "Classic remotes are not admitted; --allow CIDR lets a network in."
    }
    return "Classic remotes are admitted from \(networks.map(\.description).joined(separator: ", "))."
}
