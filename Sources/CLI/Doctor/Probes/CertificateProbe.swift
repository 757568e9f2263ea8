import Basics
import Daemon
import Glibc
import HTTP
import Web

extension CertificateFacts {
    static let stalled = usersUnusable(
        Failure(.badArguments, "Reading --cert or --key did not end. Give plain files on a disk that works."))

    /// Nil if the host makes its own.
    init?(givenIn setup: Setup) {
        guard let chainFile = setup.certificateFile, let keyFile = setup.keyFile else { return nil }
        do {
            self = .users(
                try setup.certificate
                    ?? Certificate(chain: UsersCertificate(chainFile: chainFile, keyFile: keyFile).chain))
        } catch {
            self = .usersUnusable(Failure(wrapping: error))
        }
    }

    init(savedIn data: SavedData, for address: IPAddress) {
        guard let json = data.certificates else {
            self = data.relays == nil ? .unknown : .notMadeYet
            return
        }
        guard let saved: Certificates = try? JSON.decode(from: json),
            HTTPServer.objection(toChain: saved.certificate, key: saved.key) == nil
        else {
            self = .damaged(database: data.path)
            return
        }
        self = .own(
            Certificate(chain: saved.certificate), isDue: saved.isDue(at: time(nil)),
            maySignAddress: saved.permits(address.description))
    }
}
