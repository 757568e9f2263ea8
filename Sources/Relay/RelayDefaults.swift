package enum RelayDefaults {
    package static let port: UInt16 = 4223
}
