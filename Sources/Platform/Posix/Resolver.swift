import Basics
import Glibc

extension HostAndPort {
    /// The destination's addresses, best first. A slow name server is given up on at the deadline.
    package func resolve(before deadline: Seconds) throws(Failure) -> [Endpoint] {
        if let address = IPAddress(host) { return [Endpoint(address, port: port)] }
        let answer = Monitor<Result<[Endpoint], Failure>?>(nil)
        do {
            try spawnThread(named: "resolver") {
                let result = lookUp()
                answer.update { $0 = result }
            }
        } catch {
            throw unresolved(error.description)
        }
        guard let result = answer.wait(until: deadline, { $0 }) else {
            throw unresolved("the name server did not answer")
        }
        return try result.get()
    }

    private func lookUp() -> Result<[Endpoint], Failure> {
        var hints = addrinfo()
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var list: UnsafeMutablePointer<addrinfo>?
        let status = getaddrinfo(host, String(port), &hints, &list)
        guard status == 0, let list else {
            return .failure(unresolved(String(cString: gai_strerror(status))))
        }
        defer { freeaddrinfo(list) }
        var endpoints: [Endpoint] = []
        for entry in sequence(first: list, next: \.pointee.ai_next) {
            if let found = Endpoint(entry.pointee.ai_addr), !endpoints.contains(found) {
                endpoints.append(found)
            }
        }
        return .success(endpoints)
    }

    private func unresolved(_ cause: String) -> Failure {
        Failure(
            .unreachable,
            "The name \(host.quoted) does not resolve: \(cause).",
            cure: "Check its spelling, or use an IP address.")
    }
}
