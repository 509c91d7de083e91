import Config
import Delivery
import FoundationEssentials
import Model
import Store
import Text

/// As much of a batch as makes one message. A program gets a digest in parts, and a person gets it whole, with the
/// texts cut short.
struct DigestPart {
  private static let mostBytes: Int = (512 << 10) - 100
  /// What a person is shown of a story's text in a digest.
  private static let excerptBytes: Int = 700
  /// More than any output shows a person.
  private static let mostListed: Int = 1_000

  /// Nil if the state file has lost all its stories.
  private(set) var message: Message?
  private(set) var entries: [OutboxEntry] = []
  private(set) var remainder: ArraySlice<Attention.Candidate>

  init(
    _ stories: ArraySlice<Attention.Candidate>, of batch: Attention.Batch, atMost limit: Int,
    from contents: OutputQueue.Contents, in queue: OutputQueue, now: Date
  ) throws(StoreError) {
    let settings: OutputSettings = queue.assignment.settings
    let isInParts = batch.isDigest && settings.kind.wantsEveryStory
    let textLimit: Int = batch.isDigest && !isInParts ? Self.excerptBytes : .max
    var announcements: [Announcement] = []
    var unlisted: [StoryID] = []
    var bytes = 0
    remainder = stories
    while let candidate = remainder.first {
      if !isInParts, announcements.count == Self.mostListed {
        unlisted.append(candidate.story)
        entries += contents.entries(of: candidate)
      } else if let announcement = try queue.announcement(of: candidate, in: contents, textLimit: textLimit) {
        if isInParts {
          bytes += JSON.encode(announcement).utf8.count + 1
          let isFull = announcements.count >= limit || bytes > Self.mostBytes
          if isFull, !announcements.isEmpty { break }
        }
        announcements.append(announcement)
        entries += contents.entries(of: candidate)
      }
      remainder.removeFirst()
    }
    guard let first = announcements.first else { return }
    let id = Fingerprint(
      [settings.name] + entries.prefix(Self.mostListed).map { "\($0.story) \($0.round)" }.sorted())
    let content: Message.Content =
      batch.isDigest ? .digest(announcements, name: batch.briefing.map(Briefing.name(inKey:))) : .story(first)
    message = Message(id: id, content: content, isQuiet: batch.isQuiet)
    message?.unlisted = unlisted
    guard settings.kind.hasButtons, let origin = queue.assignment.configuration.web.url?.origin else {
      return
    }
    let token: String? =
      batch.isDigest ? nil : try queue.store.issue(.button(story: first.story.id.rawValue), now: now)
    message?.page = PageLinks(origin: origin, token: token)
  }
}
