import Basics
import Commands
import DTLS
import Posix

/// What a pairing link and its code stand for.
package struct Invitation: Sendable, Equatable {
    package enum Purpose: Sendable, Equatable {
        case device
        /// It ends with the admin right of whoever asked for it.
        case dashboard(sponsor: CallerID)
    }

    /// The link's secret of 128 bits, as a native client proves it.
    let credential: Credential
    package let code: String
    let grants: Grants
    /// The paired device that it gives a new key, if it is not for a new one.
    let heir: CallerID?
    package let purpose: Purpose
    package let lifetime: Seconds
    let expiry: Seconds
    var codeTriesLeft: Int

    /// As the link spells it.
    package var secret: String { credential.secret.hexadecimal }
    package var rights: Set<Right> { grants.rights }
    /// Only a link that grants nothing but play serves several devices.
    package var worksOnce: Bool { heir != nil || !rights.isSubset(of: [.gamepad, .control]) }
}

extension Invitation.Purpose {
    fileprivate var lifetime: Seconds { self == .device ? 600 : 60 }
}

/// How a device shows that it was invited.
package enum Proof: Sendable {
    case secret(String)
    case code(String)
}

/// The links that are open.
struct Invitations {
    static let limit = 64
    static let codeTries = 5
    /// Crockford's base 32, which leaves out the letters that pass for digits.
    private static let codeAlphabet = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ")

    private var open: [Invitation] = []

    /// Past the limit, the oldest link closes. A term runs from now, so that all of a link's guests leave together.
    mutating func add(
        rights: Set<Right>, term: Term? = nil, heir: CallerID? = nil, purpose: Invitation.Purpose,
        at now: Seconds,
        date: Seconds = wallClock()
    ) -> Invitation {
        let lifetime = min(purpose.lifetime, term.map { Seconds($0.seconds) } ?? .infinity)
        let invitation = Invitation(
            credential: Credential(.link, secret: randomBytes(16)),
            code: String(randomBytes(8).map { Self.codeAlphabet[Int($0) % Self.codeAlphabet.count] }),
            grants: Grants(rights, until: term.map { Int(date.rounded(.up)) + $0.seconds }), heir: heir,
            purpose: purpose, lifetime: lifetime, expiry: now + lifetime,
            codeTriesLeft: purpose == .device ? Self.codeTries : 0)
        open = open.filter { now < $0.expiry }.suffix(Self.limit - 1) + [invitation]
        return invitation
    }

    /// A wrong code counts against every open code, since it was a guess at each of them.
    mutating func find(_ proof: Proof, at now: Seconds) throws(Failure) -> Invitation {
        open.removeAll { now >= $0.expiry }
        switch proof {
        case .secret(let guess):
            if let found = open.first(where: { Secret.matches(guess, $0.secret) }) { return found }
            throw Failure(
                .unauthenticated,
                "This link has expired, was already used, or is for another host. "
                    + "Run 'tiltwire pair' on the host for a new one.")
        case .code(let typed):
            let guess = Self.normalised(typed)
            if let found = open.first(where: { $0.codeTriesLeft > 0 && Secret.matches(guess, $0.code) }) {
                return found
            }
            for index in open.indices { open[index].codeTriesLeft -= 1 }
            throw Failure(
                .unauthenticated,
                open.contains { $0.codeTriesLeft > 0 }
                    ? "That code is wrong or has expired. Check it, or run 'tiltwire pair' on the host."
                    : "No code is open: each lasts 10 minutes or \(Self.codeTries) wrong tries. "
                        + "Run 'tiltwire pair' on the host for a new one.")
        }
    }

    /// Only a link for a new device is found.
    func find(identity: String, at now: Seconds) -> Invitation? {
        open.first {
            $0.credential.identity == identity && $0.purpose == .device && $0.heir == nil && now < $0.expiry
        }
    }

    mutating func use(_ invitation: Invitation) {
        if invitation.worksOnce { open.removeAll { $0.secret == invitation.secret } }
    }

    mutating func voidAll() { open = [] }

    private static func normalised(_ typed: String) -> String {
        let lookalikes: [Character: Character] = ["O": "0", "I": "1", "L": "1"]
        return String(
            typed.prefix(64).uppercased().filter { !$0.isWhitespace && $0 != "-" }.map {
                lookalikes[$0] ?? $0
            })
    }
}
