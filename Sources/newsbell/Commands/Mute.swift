import App
import Config
import Model
import Rules
import Store
import Text

extension Option {
  static let word: Option = Option(
    name: "word", value: "PHRASE", summary: "phrases with commas between them, or a query, in place of a site"
  )
}

extension Command {
  static let mute: Command = Command(
    name: "mute", operands: Operands(synopsis: "[site:HOST]", count: 0...Int.max),
    options: [.word], summary: "mute a site or a phrase, or list them",
    details:
      "Silences links to a site and its subdomains at once, as a popup's Mute button does. With no site, it lists those that are muted.",
    examples: ["mute site:example.com", "mute --word crypto", "mute"]
  ) { context in
    if let phrase = try context.arguments.mutedPhrase() {
      let outcome: Outcome = try context.actions.add(
        [RuleDraft(phrase, topics: context.catalog())], action: .mute)
      return context.report(outcome) { MuteChange(word: $0.name, muted: true) }
    }
    let sites: [String] = try context.arguments.operands.map(site)
    guard !sites.isEmpty else {
      let muted: [String] = try context.store().mutedSites()
      for site in muted { context.say("site:\(site)", json: MuteChange(site: site, muted: true)) }
      if muted.isEmpty { context.console.remark("No site is muted.") }
      // A config with an error is `check`'s to report.
      if let words = try? context.configFile.load().mutedWords, !words.isEmpty {
        context.console.remark("Muted phrases: \(words.listed(limit: 50)).")
      }
      return .success
    }
    var outcome: Outcome = try context.actions.setMuted(true, sites: sites)
    outcome.notes.append("To undo: newsbell unmute " + sites.map { "site:" + $0 }.joined(separator: " "))
    return context.report(outcome) { MuteChange(site: $0.name, muted: true) }
  }

  static let unmute: Command = Command(
    name: "unmute", operands: Operands(synopsis: "[site:HOST]", count: 0...Int.max), options: [.word],
    summary: "undo a mute",
    details: "Lets a muted site's new stories through again.", examples: ["unmute site:example.com"]
  ) { context in
    if let phrase = try context.arguments.mutedPhrase() {
      let outcome: Outcome = try context.actions.remove([phrase], action: .mute)
      return context.report(outcome) { MuteChange(word: $0.name, muted: false) }
    }
    guard !context.arguments.operands.isEmpty else {
      throw UsageError("site:HOST is missing; usage: newsbell \(context.arguments.command.synopsis)")
    }
    let outcome: Outcome = try context.actions.setMuted(false, sites: context.arguments.operands.map(site))
    return context.report(outcome) { MuteChange(site: $0.name, muted: false) }
  }

  private static func site(named text: String) throws(UsageError) -> String {
    let typed = text.lowercased()
    guard typed.hasPrefix("site:") || typed.contains("."),
      let site = Link.site(from: String(typed.trimmingPrefix("site:")))
    else {
      throw UsageError(
        "`\(text)` is not a site such as site:example.com; for a word, use --word")
    }
    return site
  }
}

private struct MuteChange: Encodable {
  var site: String?
  var word: String?
  let muted: Bool
}

extension Arguments {
  fileprivate func mutedPhrase() throws(UsageError) -> String? {
    guard let typed = self[.word] else { return nil }
    guard operands.isEmpty else { throw UsageError("--word takes one phrase; put several words in quotes") }
    return typed
  }
}
