import Basics
import Commands
import DTLS
import Motion
import Store

extension Database {
    /// In the order of pairing.
    func savedDevices() throws -> [PairedDevice] {
        try rows(
            """
            SELECT id, name, rights, mode, sensitivity, pointer_width, pointer_height, pointer_sensitivity,
                paired_at, key_hash, native_key FROM devices ORDER BY id
            """
        ) { row in
            let (mode, nativeKey): (String?, [UInt8]?) = (row[3], row[10])
            return PairedDevice(
                id: .device(row[0]), name: row[1], rights: Set(stored: row[2]),
                mode: mode.flatMap(MotionMode.init),
                sensitivity: row[4],
                pointerFit: PointerFit(width: row[5], height: row[6], sensitivity: row[7]),
                purpose: .device, pairedAt: row[8], keyHash: row[9],
                nativeKey: nativeKey.map { Credential(.key, secret: $0) })
        }
    }

    /// Ignores the device's id, and returns one that no device has had before.
    func add(_ device: PairedDevice) throws -> DeviceID {
        try rows(
            "INSERT INTO devices (name, rights, paired_at, key_hash, native_key) VALUES (?, ?, ?, ?, ?) RETURNING id",
            device.name, device.rights.stored, device.pairedAt, device.keyHash, device.nativeKey?.secret
        ) { $0[0] as DeviceID }[0]
    }

    /// Never brings a removed device back.
    func update(_ device: PairedDevice) throws {
        let fit = device.pointerFit
        try run(
            """
            UPDATE devices SET name = ?, rights = ?, mode = ?, sensitivity = ?, pointer_width = ?,
                pointer_height = ?, pointer_sensitivity = ? WHERE id = ?
            """, device.name, device.rights.stored, device.mode?.rawValue, device.sensitivity, fit.width,
            fit.height,
            fit.sensitivity, device.id.device)
    }

    /// False if there was no such device. Ids are compared as text, so that "03" is not "3".
    func removeDevice(_ id: String) throws -> Bool {
        try run("DELETE FROM devices WHERE CAST(id AS TEXT) = ?", id) > 0
    }

    /// The oldest first.
    func savedTokens() throws -> [Token] {
        try rows("SELECT id, name, rights, created_at, hash FROM tokens ORDER BY id") {
            Token(number: $0[0], name: $0[1], rights: Set(stored: $0[2]), createdAt: $0[3], hash: $0[4])
        }
    }

    func addToken(name: String, rights: Set<Right>, createdAt: Int, hash: [UInt8]) throws -> Token {
        try rows(
            "INSERT INTO tokens (name, rights, created_at, hash) VALUES (?, ?, ?, ?) RETURNING id", name,
            rights.stored, createdAt, hash
        ) { Token(number: $0[0], name: name, rights: rights, createdAt: createdAt, hash: hash) }[0]
    }

    func hasToken(_ number: Int) throws -> Bool {
        try !rows("SELECT 1 FROM tokens WHERE id = ?", number) { _ in }.isEmpty
    }

    func removeToken(_ number: Int) throws {
        try transaction {
            try run("DELETE FROM tokens WHERE id = ?", number)
            try run("DELETE FROM receipts WHERE token = ?", number)
        }
    }
}

extension Set<Right> {
    fileprivate init(stored: String) {
        self.init(stored.split(separator: ",").compactMap { Right(rawValue: String($0)) })
    }

    fileprivate var stored: String { listed.map(\.rawValue).joined(separator: ",") }
}
