import Basics
import Sessions
import Testing
import Wire

private func keys(_ names: String...) -> [KeyCode] { names.map { KeyCode(name: "KEY_" + $0)! } }

private func layout(_ keys: [String: Keymap.Stroke]) -> CharacterKeys {
    CharacterKeys(Keymap(layout: "Test", source: "a test", text: [:], keys: keys))
}

private func table(_ actions: String...) throws -> Table {
    let controls = try zip("ABCD", actions).map { id, action in
        Profile.Control(String(id), "", try Action.read(action), Profile.Area(0, 0, 1, 1))
    }
    var table = Table(profile: Profile("test", controls: controls))
    table.send(.ping)
    return table
}

@Suite struct CharacterKeyTests {
    @Test(arguments: [
        ("key_leftctrl + CHAR:Z", "KEY_LEFTCTRL+char:z"), ("char:ß", "char:ß"), ("Char:Ä", "char:ä"),
        ("char:,", "char:comma"), ("CHAR:PLUS", "char:plus"),
        ("stick:char:W,key_a,char:s,char:d", "stick:char:w,KEY_A,char:s,char:d"),
    ])
    func aSpellingReadsAsItself(given: String, spelling: String) throws {
        #expect(try Action.read(given).spelling == spelling)
        #expect(try Action.read(spelling).action == Action.read(given).action)
    }

    @Test(arguments: ["char:", "char:zz", "char:+", "char:\u{7}", "char:😀", "char:\u{301}"])
    func whatIsNoKeyIsRefused(action: String) {
        #expect(throws: Failure.self) { try Action.read(action) }
    }

    @Test func aKeyRisesWhereItWentDownThoughTheLayoutHasChanged() throws {
        var table = try table("char:/")
        table.send(.down("A"))
        table.sessions.output.characterKeys.adopt(layout(["/": keys("LEFTSHIFT", "7")]))
        table.send(.up("A"))
        #expect(table.keys() == "")
        table.send(.down("A"))
        table.sessions.output.characterKeys.adopt(layout(["/": keys("SLASH")]))
        table.send(.up("A"), .down("A"))
        table.wait(10)
        #expect(table.keys() == "+KEY_LEFTSHIFT +KEY_7 -KEY_7 -KEY_LEFTSHIFT +KEY_SLASH -KEY_SLASH")
    }

    @Test func aPlayersCtrlIsUpWhileACharacterIsTyped() throws {
        var table = try table("KEY_LEFTCTRL", "KEY_W")
        table.send(.down("A"), .down("B"))
        _ = table.keys()
        table.sessions.output.type(keys("Q"))
        #expect(table.keys() == "-KEY_LEFTCTRL +KEY_Q -KEY_Q +KEY_LEFTCTRL")
    }

    @Test func aTypedShortcutLeavesAPlayersKeyDown() throws {
        var table = try table("KEY_LEFTCTRL")
        table.send(.down("A"))
        table.sessions.output.holdTyped(keys("LEFTCTRL", "C"))
        table.sessions.output.holdTyped([])
        #expect(table.keys() == "+KEY_LEFTCTRL +KEY_C -KEY_C")
    }
}
