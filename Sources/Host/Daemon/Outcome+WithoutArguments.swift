import Basics

extension Result<[UInt8], Failure> {
    /// A bound command's outcome, for a presser who may not know its arguments. Results and messages can repeat
    /// them. A relay's, once it is found, tell no more than `relay.list` does.
    func withoutArguments(of command: String) -> Self {
        let isRelays = command.hasPrefix("relay.")
        switch self {
        case .success:
            return isRelays ? self : .success(Array("{}".utf8))
        case .failure(let failure):
            let isPlain = [.forbidden, .busy, .expired].contains(failure.code)
            if isPlain || isRelays && ![.badArguments, .notFound].contains(failure.code) { return self }
            return .failure(Failure(failure.code, "The command failed. The host's log tells its owner why."))
        }
    }
}
