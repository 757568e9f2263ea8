import Basics
import Relay
import Testing

@Test(arguments: [("dFs", 0xa6a0), ("deY", 0xa0da), ("2", 1), ("21", 58), ("7xwQ9g", UInt32.max)])
func aUIDIsBase58(text: String, number: UInt32) throws {
    #expect(try UID(text).number == number)
    #expect(try UID(text).description == text)
}
