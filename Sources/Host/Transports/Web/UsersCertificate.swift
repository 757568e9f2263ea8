import Basics
import Glibc
import HTTP
import Posix

/// The PEM text of `--cert` and `--key`, which a server will accept.
package struct UsersCertificate: Sendable {
    package let chain: String
    let key: String

    package init(chainFile: String, keyFile: String) throws(Failure) {
        (chain, key) = (try pemText(at: chainFile, for: "--cert"), try pemText(at: keyFile, for: "--key"))
        guard let problem = HTTPServer.objection(toChain: chain, key: key) else { return }
        throw Failure(
            .badArguments,
            "Cannot use --cert \(chainFile.printable) with --key \(keyFile.printable): \(problem).",
            cure: "Give a PEM certificate chain, and its PEM key without a passphrase.")
    }
}

private func pemText(at path: String, for option: String) throws(Failure) -> String {
    do {
        return String(
            decoding: try Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 1 << 20), as: UTF8.self)
    } catch {
        throw Failure(
            .badArguments, "Cannot read \(option) \(path.printable): \(error).",
            cure: "Check the path.")
    }
}
