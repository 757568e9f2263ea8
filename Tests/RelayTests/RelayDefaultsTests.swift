import Relay
import Testing

@Test func theDaemonsUsualPortIsTheDefault() { #expect(RelayDefaults.port == 4223) }
