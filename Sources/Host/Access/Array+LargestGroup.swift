extension Array {
    /// Who gives way in a full table: the first entry of the group that has the most, so that nobody can
    /// crowd out others who ask for less.
    package func firstIndexOfLargestGroup(by group: (Element) -> some Hashable) -> Int? {
        let groups = Dictionary(grouping: indices) { group(self[$0]) }.values
        return groups.max { ($0.count, $1[0]) < ($1.count, $0[0]) }?[0]
    }
}
