extension Database {
    static let relaysTable = ""
}
