import Foundation
import Testing

private let findings = URL(filePath: #filePath).appending(path: "../../Findings").standardized

/// Each finding's file is named after its subject, as in `http-empty-header`.
private func findingNames() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: findings.path)
}

@Test(arguments: Subject.all)
func seedsReachPastTheParserAndFindingsStayMended(subject: Subject) throws {
    for (index, seed) in subject.seeds.enumerated() {
        #expect(try subject.run(seed), "seed \(index)")
    }
    for name in try findingNames() where name.hasPrefix(subject.name + "-") {
        let input = Array(try Data(contentsOf: findings.appending(path: name)))
        #expect(throws: Never.self, "\(name)") { try subject.run(input) }
    }
}

@Test func everyFindingHasASubject() throws {
    for name in try findingNames() {
        #expect(Subject.all.contains { name.hasPrefix($0.name + "-") }, "\(name)")
    }
}
