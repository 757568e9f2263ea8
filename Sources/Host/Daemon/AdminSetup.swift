import AdminSocket
import Basics
import Commands
import EventLoop
import Store

/// Opens the data folder's control socket, and for the system service also the one that its group shares.
func openAdminSockets(
    in folder: DataFolder, asSystemService: Bool, router: Router, loop: Loop, workers: Workers
) throws(Failure) -> [AdminServer] {
    func open(in path: String, mode: UInt32, cure: String) throws(Failure) -> AdminServer {
        do {
            return try AdminServer(
                SocketFile(inFolder: path), mode: mode, router: router, loop: loop, workers: workers)
        } catch {
            throw Failure(.failed, "Cannot create the control socket in \(path.printable): \(error). \(cure)")
        }
    }
    let own = try open(in: folder.path, mode: 0o600, cure: "Set XDG_DATA_HOME to a folder on a local disk.")
    guard asSystemService else { return [own] }
    do throws(Failure) {
        let cure = "Leave out --system, which is for the host that 'sudo systemctl start tiltwire' starts."
        switch try SystemService.connect() {
        case .open, .forbidden: throw Failure(.failed, "The system service is already running. \(cure)")
        case .absent, .stopped:
            return [own, try open(in: SystemService.socketFolder, mode: 0o660, cure: cure)]
        }
    } catch {
        own.close()
        throw error
    }
}
