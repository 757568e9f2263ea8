import Wire

/// A profile with its names resolved, so that a press costs one look-up. A control is known by its position.
struct Bindings: Sendable {
    let revision: UInt32
    private let keys: [KeyCode?]
    private let classicControls: [UInt8?]

    init(_ profile: Profile) {
        revision = profile.revision
        keys = profile.controls.map { KeyCode(name: $0.action) }
        classicControls = ClassicButton.allCases.map { button in
            profile.controls.firstIndex { $0.id == String(button.letter) }.flatMap(UInt8.init(exactly:))
        }
    }

    /// The control that a client means by `number`, given the revision that it knows. Nil if there is none.
    func control(_ number: UInt8, revision known: UInt32) -> UInt8? {
        if known == 0 { return number < classicControls.count ? classicControls[Int(number)] : nil }
        return known == revision && number < keys.count ? number : nil
    }

    func key(of control: UInt8) -> KeyCode? { keys[Int(control)] }
}
