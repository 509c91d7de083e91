import Model
import Text

extension Store {
  /// Hides each feed's secrets in what was stored of it before they were known to be secret: by 0.2.0, or while they
  /// stood in the config itself. It does so once for each set of secrets.
  public func hideSecrets(of addresses: [String: SecretAddress]) throws(StoreError) {
    let key = Fingerprint(addresses.map { "\($0.key) \($0.value.fingerprint)" }.sorted())
    guard !addresses.isEmpty, try fact("secrets_hidden") != key else { return }
    try transaction { () throws(StoreError) in
      let records: [String: FeedRecord] = try feedRecords()
      for (feed, address) in addresses {
        try hideInStories(of: feed, address: address, base: address.base(after: records[feed]?.move))
        if let move = records[feed]?.move, let target = try? address.expand(move: move.address) {
          try database.run(
            "UPDATE feeds SET moved_to = \(address.template(forMove: target).text) WHERE id = \(feed: feed)")
        }
      }
      // The index keeps the words of a changed row until its segments are merged.
      try database.run("INSERT INTO search (search) VALUES ('optimize')")
      try setFact("secrets_hidden", to: key)
    }
    database.checkpoint()
  }

  private func hideInStories(of feed: String, address: SecretAddress, base: String?) throws(StoreError) {
    let ids: [StoryID] = try database.rows(
      "SELECT key FROM stories JOIN ids USING (id) WHERE feed = \(feed: feed)"
    ) { $0.next() }
    for id in ids {
      guard let story = try story(id)?.story else { continue }
      let safe: Story = address.hide(in: story, base: base)
      guard safe != story else { continue }
      try rewrite(safe)
      try database.run("UPDATE lessons SET title = \(safe.subject) WHERE key = \(id)")
      let (shown, hidden) = (story.url ?? "", safe.url ?? "")
      try database.run(
        """
        UPDATE shown_popups SET subject = replace(subject, \(shown), \(hidden)) WHERE subject GLOB \("story \(id)\n*")
        """)
    }
  }
}
