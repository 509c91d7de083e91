import Model

extension Store {
  /// Gives each name of the config the state of the feed that had its scope, if that now goes by no name or another.
  /// Returns whether any was renamed.
  public func followFeedRenames(to scopes: [(name: String, key: Fingerprint)]) throws(StoreError) -> Bool {
    let stored: [(name: String, key: Fingerprint)] = try database.rows(
      "SELECT name, baseline FROM feeds WHERE retired = 0 AND baseline IS NOT NULL ORDER BY last_poll"
    ) { ($0.next(), $0.next()) }
    return try follow(from: stored, to: scopes) { old, new throws(StoreError) in
      try database.run("UPDATE feeds SET retired = id WHERE id = \(feed: new)")
      try database.run("UPDATE feeds SET name = \(new) WHERE id = \(feed: old)")
    }
  }

  /// The same for the outputs' queues, and what each has had.
  public func followOutputRenames(to identities: [(name: String, key: Fingerprint)]) throws(StoreError) {
    let stored: [(name: String, key: Fingerprint)] = try database.rows(
      "SELECT name, identity FROM outputs WHERE identity IS NOT NULL"
    ) { ($0.next(), $0.next()) }
    let fresh = identities.filter { identity in !stored.contains { $0 == identity } }
    guard !fresh.isEmpty else { return }
    try transaction { () throws(StoreError) in
      _ = try follow(from: stored, to: identities) { old, new throws(StoreError) in
        // What still waited under the new name goes to the output that takes the name.
        try database.run(
          "UPDATE OR IGNORE deliveries SET output = \(output: old) WHERE output = \(output: new) AND \(sql: Self.isWaiting)"
        )
        try database.run("DELETE FROM outputs WHERE name = \(new)")
        try database.run("UPDATE outputs SET name = \(new) WHERE name = \(old)")
      }
      for (name, identity) in fresh {
        try addOutput(name)
        try database.run("UPDATE outputs SET identity = \(identity) WHERE name = \(name)")
      }
    }
  }

  private func follow(
    from stored: [(name: String, key: Fingerprint)], to wanted: [(name: String, key: Fingerprint)],
    rename: (_ old: String, _ new: String) throws(StoreError) -> Void
  ) throws(StoreError) -> Bool {
    let before: [String: Fingerprint] = Dictionary(stored) { first, _ in first }
    let after: [String: Fingerprint] = Dictionary(wanted) { first, _ in first }
    var orphans = Dictionary(grouping: stored.filter { after[$0.name] != $0.key }, by: \.key)
    let renames: [(old: String, new: String)] = wanted.compactMap { name, key in
      before[name] == key ? nil : orphans[key]?.popLast().map { ($0.name, name) }
    }
    guard !renames.isEmpty else { return false }
    try transaction { () throws(StoreError) in
      // By way of a name that no config can have, since two may have swapped.
      for (old, new) in renames { try rename(old, "\n" + new) }
      for (_, new) in renames { try rename("\n" + new, new) }
    }
    return true
  }
}
