import Measurement
import Testing

@Test func theMedianIsTheMiddleValue() { #expect(median([3, 1, 2]) == 2) }
