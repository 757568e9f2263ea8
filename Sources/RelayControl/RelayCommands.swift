import Basics
import Commands
import Relay
import Store

extension RelayService {
    package var commands: [Command] {
        [
            Command("relay.scan", right: .admin, summary: "List a Brick Daemon's devices") {
                (scan: RelayArguments.Scan, _) in
                try ScannedDevice.scan(Daemon(host: scan.host, port: scan.port, secret: scan.secret))
            },
            Command("relay.add", right: .admin, summary: "Check a relay and save it") {
                (new: RelayArguments.Add, _) in
                try self.catalog.add(new) { _ = try DaemonConnection(to: $0.daemon, uid: $0.uid) }
                return try self.announce(new.name)
            },
            Command("relay.remove", right: .admin, summary: "Forget a saved relay") {
                (relay: RelayArguments.Name, _) in
                try self.catalog.database.remove(self.catalog.find(relay.name))
                try self.reconcile()
                self.onChange()
                return relay
            },
            Command("relay.connect", right: .admin, summary: "Keep a relay connected, and try at once") {
                (relay: RelayArguments.Name, _) in try self.keepConnected(true, relay.name)
            },
            Command("relay.disconnect", right: .admin, summary: "Stop keeping a relay connected") {
                (relay: RelayArguments.Name, _) in try self.keepConnected(false, relay.name)
            },
            Command("relay.set", right: .admin, summary: "Close or open a relay until further notice") {
                (use: RelayArguments.Use, caller) in
                guard let on = use.on else {
                    throw Failure(.badArguments, "The field 'on' is missing. Give true or false.")
                }
                return try self.perform(.set(on: on), use, for: caller)
            },
            Command("relay.pulse", right: .relay, summary: "Close a relay for its duration") {
                try self.perform(.pulse, $0, for: $1)
            },
            Command("relay.status", right: .relay, summary: "Ask a relay whether it is closed") {
                try self.perform(.status, $0, for: $1)
            },
            Command("relay.list", right: .relay, summary: "List the saved relays") { (_: Empty, caller) in
                try self.reconcile().map { try self.entry($0, forAdmin: caller.rights.allow(.admin)) }
            },
        ]
    }
}
