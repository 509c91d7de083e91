import App
import Config
import Feeds
import FoundationEssentials
import Model
import Store
import Text

extension Command {
  static let why: Command = Command(
    name: "why", operands: Operands(synopsis: "ID|URL", count: 1...1),
    summary: "tell what happened to a story",
    details: """
      Tells in a sentence what became of a story. Then it tells where and when it was seen, which rule matched or failed on what, and whether it was muted, a duplicate, \
      held or delivered, and what makes up its priority. Name it by its id, its link or its discussion page.
      """,
    examples: ["why 8863", "why https://example.org/post"]
  ) { context in
    let typed = context.arguments.operands[0].trimmed
    // A config with an error takes nothing from the account.
    let configuration: Configuration? = try? context.configFile.load()
    let store: Store = try context.store(rankedUnder: configuration)
    let revision: Fingerprint? = context.comingRevision(of: configuration)
    let accounts: [Account] = try store.stories(named: typed).map {
      try Account(of: $0, in: store, configuration: configuration, under: revision)
    }
    .filter(\.seen)
    if accounts.isEmpty {
      context.say(
        "\(typed): never seen. No watched feed has listed it lately; a story in a Hacker News baseline is known only by its id.",
        json: Account(unseen: typed))
    }
    for (index, account) in accounts.enumerated() {
      guard !context.wantsJSON else {
        context.console.print(JSON.encode(account))
        continue
      }
      if index > 0 { context.console.print("") }
      context.console.print(account.answer ?? "", after: StyledText(nil))
      context.console.print("")
      context.console.print(
        [account.title, "(\(account.id))"].compactMap { $0 }.joined(separator: " "), after: StyledText(nil))
      if let url = account.url { context.console.print(StyledText(url, .faint)) }
      for event in account.events {
        context.console.print(
          event.text, after: StyledText("  \(context.clock.zone.stamp(event.time))  ", .faint))
      }
      for (index, line) in (account.priorityAccount ?? []).enumerated() {
        context.console.print(line, after: StyledText(index == 0 ? "  " : "    "))
      }
    }
    return .success
  }
}
