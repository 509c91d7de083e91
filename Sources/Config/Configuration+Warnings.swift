import Delivery
import Feeds
import Model
import Rules
import Text

/// What is valid, but will not do what its writer hopes.
extension Configuration {
  /// A longer keyword is a sentence, which no title will have word for word.
  private static var longestPhrase: Int { 4 }

  public var warnings: [String] { unsetSecrets + warningsOfText }

  /// Those that the config's text gives, whatever `env` holds.
  public var warningsOfText: [String] {
    exceededQuotas + unheardStories + unknownLabels + unbudgetedOutputs + idleForecasts + shortHistory
      + doubtfulPhrases
  }

  private var doubtfulPhrases: [String] {
    let own: [String] = catalog.interests.flatMap { $0.words + $0.against }.map(\.text)
    return keywords.compactMap { Self.doubt(about: $0, called: "the keyword") }
      + mutedWords.compactMap {
        Self.doubt(about: $0, called: "the muted phrase", action: " with action = \"mute\"")
      }
      + own.compactMap { Self.doubt(about: $0, called: "the interest's word") }
  }

  private var unsetSecrets: [String] {
    let templates: [(owner: String, templates: [Template])] =
      feeds.map { ($0.name, $0.source.templates(in: services)) }
      + outputs.map { ($0.name, $0.destination.templates) } + [("model", model?.templates ?? [])]
    return templates.flatMap { owner, templates in
      templates.compactMap { template in
        do throws(Failure) {
          _ = try secrets.expand(template)
          return nil
        } catch {
          return "\(owner): \(error)"
        }
      }
    }
  }

  private var exceededQuotas: [String] {
    quotas.compactMap { quota in
      let limit: Quota.Limit = quota.limit
      let requests: Int = feeds.filter { $0.source.quota(in: services) == quota }.reduce(0) {
        $0 + $1.requests(in: limit.window)
      }
      guard requests > limit.requests else { return nil }
      return
        "the \(quota.title) feeds would make \(requests.grouped) requests \(limit.period), and stop at the quota of \(limit.requests.grouped); \(quota.advice)"
    }
  }

  private var unheardStories: [String] {
    var warnings: [String] = []
    if outputs.isEmpty {
      warnings.append(
        "no output is enabled, so stories go only to the inbox, unless `run` has --print or --json")
    }
    let unheard: [String] = feeds.filter { $0.notify == .matches }.map(\.name)
    if !unheard.isEmpty, !isSelective {
      warnings.append(
        "\(unheard.listed(limit: 3)) will announce only matches, and there are no keywords or rules; add some with `newsbell watch`"
      )
    }
    return warnings
  }

  private var unknownLabels: [String] {
    let labels = Set(allFeeds.flatMap(\.labels))
    return (rules.rules + briefings.map(\.rule)).flatMap(\.query.terms).compactMap { term in
      guard case .feed(let label) = term, !labels.contains(label) else { return nil }
      return "a rule asks for feed:\(label), but no feed has that name or tag; mend the rule or add the tag"
    }
  }

  private var unbudgetedOutputs: [String] {
    let read: [OutputSettings] = outputs.filter { $0.kind.audience != .program }
    let without: [String] = read.filter { $0.attention.perDay == 0 }.map(\.name)
    guard let limited = read.first(where: { $0.attention.perDay > 0 }), !without.isEmpty else { return [] }
    return [
      "\(limited.name) has a daily budget and \(without.listed(limit: 3)) \(without.count == 1 ? "has" : "have") none; per_day under [attention] gives one to each output that a person reads"
    ]
  }

  private var idleForecasts: [String] {
    guard !feeds.contains(where: { $0.source.traits.order == .byRank }),
      let rule = rules.rules.first(where: { $0.query.measures.contains(.forecast) })
    else { return [] }
    return [
      "the rule \"\(rule.name)\" asks for a forecast, which only stories on `top` have; turn that feed on, or remove the rule"
    ]
  }

  private var shortHistory: [String] {
    guard history < .days(1) else { return [] }
    return [
      "`history` is only \(history.rough), after which read stories are deleted; m is minutes, so for months write days, as in \"180d\""
    ]
  }

  private static func doubt(about phrase: String, called noun: String, action: String = "") -> String? {
    let subject = "\(noun) `\(phrase.shortened(toBytes: 80))`"
    if Link.webAddress(phrase) != nil {
      return "\(subject) is an address, which no title has; for links to a site, give only its domain"
    }
    if phrase.looksLikeQuery {
      return "\(subject) matches only those very words; for a query, write a [[rule]]\(action)"
    }
    if phrase.listedPhrases != [phrase] {
      return "\(subject) matches only with its comma; give each phrase by itself"
    }
    if phrase.split(separator: " ").count > longestPhrase {
      return "\(subject) matches only a title with all those words in that order; give a word or two"
    }
    return nil
  }
}
