import Basics
import Commands
import Store
import Tinkerforge

extension RelayService {
    private static let timeLimit = DaemonConnection.timeLimit
    /// Without the admin right, naming a relay by its address is `forbidden`.
    private static let addressFields = ["host", "uid"]

    package var commands: [Command] {
        [
            Command(
                "relay.scan", right: .admin, summary: "List a Brick Daemon's devices",
                takes: ["host", "[port]", "[secret]"], worksOffline: true, timeLimit: Self.timeLimit
            ) {
                (scan: RelayArguments.Scan, _) in
                try ScannedDevice.scan(BrickDaemon(host: scan.host, port: scan.port, secret: scan.secret))
            },
            Command(
                "relay.add", right: .admin, summary: "Check a relay and save it",
                takes: [
                    "name", "host", "uid", "[port]", "[channel]", "[ms]", "[cooldownMs]", "[secret]",
                    "[replace]",
                ], worksOffline: true, timeLimit: Self.timeLimit
            ) {
                (new: RelayArguments.Add, caller) in
                try self.catalog.add(new) { _ = try DaemonConnection(to: $0.daemon, uid: $0.uid) }
                self.log("Saved the relay \(new.name.quoted)\(caller.attribution).")
                return try self.announce(new.name)
            },
            Command(
                "relay.remove", right: .admin, summary: "Forget a saved relay", takes: ["name"],
                worksOffline: true
            ) {
                (relay: RelayArguments.Name, caller) in
                try self.catalog.database.remove(self.catalog.find(relay.name))
                self.log("Removed the relay \(relay.name.quoted)\(caller.attribution).")
                try self.reconcile()
                self.onChange()
                return relay
            },
            Command(
                "relay.connect", right: .admin, summary: "Keep a relay connected, and try at once",
                takes: ["name"], worksOffline: true
            ) {
                (relay: RelayArguments.Name, caller) in
                let entry = try self.keepConnected(true, relay.name)
                self.log("Keeping the relay \(relay.name.quoted) connected\(caller.attribution).")
                return entry
            },
            Command(
                "relay.disconnect", right: .admin, summary: "Stop keeping a relay connected", takes: ["name"],
                worksOffline: true
            ) {
                (relay: RelayArguments.Name, caller) in
                let entry = try self.keepConnected(false, relay.name)
                self.log("No longer keeping the relay \(relay.name.quoted) connected\(caller.attribution).")
                return entry
            },
            Command(
                "relay.set", right: .admin, summary: "Close or open a relay until further notice",
                takes: ["on", "[name]", "[channel]"], refusesItself: Self.addressFields, effect: .switches,
                worksOffline: true, timeLimit: Self.timeLimit
            ) {
                (use: RelayArguments.Use, caller) in
                guard let on = use.on else {
                    throw Failure(.badArguments, "The field 'on' is missing. Give true or false.")
                }
                return try self.perform(.set(on: on), use, for: caller)
            },
            Command(
                "relay.pulse", right: .relay, summary: "Close a relay for its duration",
                takes: ["[name]", "[channel]", "[ms]"], refusesItself: Self.addressFields, effect: .toggles,
                worksOffline: true, timeLimit: Self.timeLimit
            ) {
                try self.perform(.pulse, $0, for: $1)
            },
            Command(
                "relay.status", right: .relay, summary: "Ask a relay whether it is closed",
                takes: ["[name]", "[channel]"], refusesItself: Self.addressFields, worksOffline: true,
                timeLimit: Self.timeLimit
            ) {
                try self.perform(.status, $0, for: $1)
            },
            Command("relay.list", right: .relay, summary: "List the saved relays", worksOffline: true) {
                (_: Empty, caller) in
                try self.reconcile().map { self.entry($0, forAdmin: caller.rights.allow(.admin)) }
            },
        ]
    }
}
