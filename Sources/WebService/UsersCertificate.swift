import Basics
import Glibc
import Posix
import WebServer

extension Server {
    func use(chainFile: String, keyFile: String) throws(Failure) {
        let (chain, key) = (try pemText(at: chainFile, for: "--cert"), try pemText(at: keyFile, for: "--key"))
        do {
            try use(chain: chain, key: key)
        } catch {
            throw Failure(
                .badArguments,
                "Cannot use --cert \(chainFile.printable) with --key \(keyFile.printable): \(error). "
                    + "Give a PEM certificate chain, and its PEM key without a passphrase.")
        }
    }
}

private func pemText(at path: String, for option: String) throws(Failure) -> String {
    do {
        return String(
            decoding: try Descriptor(path: path, flags: O_RDONLY).readToEnd(limit: 1 << 20), as: UTF8.self)
    } catch {
        throw Failure(.badArguments, "Cannot read \(option) \(path.printable): \(error). Check the path.")
    }
}
