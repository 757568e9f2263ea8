import Basics

/// A paired device as it is stored.
package struct SavedDevice: Sendable {
    package let id: DeviceID
    package var name: String
    package var rights: [String]
    /// In seconds since 1970.
    package let pairedAt: Int
    /// The SHA-256 of a browser's key. The key itself is never stored.
    package let keyHash: [UInt8]?
    /// A native client's key, which DTLS needs whole.
    package let nativeKey: [UInt8]?
    package var mode: String?
    package var sensitivity: Double?
    /// Its calibration.
    package var pointerWidth: Double?
    package var pointerHeight: Double?
    package var pointerSensitivity: Double?

    package init(
        id: DeviceID, name: String, rights: [String], pairedAt: Int, keyHash: [UInt8]?, nativeKey: [UInt8]?,
        mode: String?, sensitivity: Double?, pointerWidth: Double?, pointerHeight: Double?,
        pointerSensitivity: Double?
    ) {
        self.id = id
        self.name = name
        self.rights = rights
        self.pairedAt = pairedAt
        self.keyHash = keyHash
        self.nativeKey = nativeKey
        self.mode = mode
        self.sensitivity = sensitivity
        self.pointerWidth = pointerWidth
        self.pointerHeight = pointerHeight
        self.pointerSensitivity = pointerSensitivity
    }
}

extension Database {
    static let devicesTable = """
        CREATE TABLE devices (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, rights TEXT NOT NULL,
            paired_at INTEGER NOT NULL, key_hash BLOB UNIQUE, mode TEXT, sensitivity REAL
        ) STRICT
        """

    static let nativeKeyColumn = "ALTER TABLE devices ADD COLUMN native_key BLOB"

    /// A profile's calibration used to ignore the sensitivity, so it must still fit at the one that a device has.
    static let calibrationColumns = """
        ALTER TABLE devices ADD COLUMN pointer_width REAL;
        ALTER TABLE devices ADD COLUMN pointer_height REAL;
        ALTER TABLE devices ADD COLUMN pointer_sensitivity REAL;
        UPDATE devices SET pointer_sensitivity = sensitivity
        """

    /// In the order of pairing.
    package func savedDevices() throws -> [SavedDevice] {
        try rows(
            """
            SELECT id, name, rights, paired_at, key_hash, native_key, mode, sensitivity, pointer_width,
                pointer_height, pointer_sensitivity FROM devices ORDER BY id
            """
        ) {
            SavedDevice(
                id: $0[0], name: $0[1], rights: ($0[2] as String).split(separator: ",").map(String.init),
                pairedAt: $0[3], keyHash: $0[4], nativeKey: $0[5], mode: $0[6], sensitivity: $0[7],
                pointerWidth: $0[8], pointerHeight: $0[9], pointerSensitivity: $0[10])
        }
    }

    /// Ignores the device's id, and returns one that no device has had before.
    package func add(_ device: SavedDevice) throws -> DeviceID {
        try rows(
            "INSERT INTO devices (name, rights, paired_at, key_hash, native_key) VALUES (?, ?, ?, ?, ?) RETURNING id",
            device.name, device.rights.joined(separator: ","), device.pairedAt, device.keyHash,
            device.nativeKey
        ) { $0[0] as DeviceID }[0]
    }

    /// Never brings a removed device back.
    package func update(_ device: SavedDevice) throws {
        try run(
            """
            UPDATE devices SET name = ?, rights = ?, mode = ?, sensitivity = ?, pointer_width = ?,
                pointer_height = ?, pointer_sensitivity = ? WHERE id = ?
            """, device.name, device.rights.joined(separator: ","), device.mode, device.sensitivity,
            device.pointerWidth, device.pointerHeight, device.pointerSensitivity, device.id)
    }

    /// False if there was no such device. Ids are compared as text, so that "03" is not "3".
    package func removeDevice(_ id: String) throws -> Bool {
        try run("DELETE FROM devices WHERE CAST(id AS TEXT) = ?", id) > 0
    }
}
