import App
import Config
import Model
import Rules
import Runtime
import Text

/// A box to tick for each topic, with its rate a day. One that is ticked shows what it has caught lately.
@EventLoop
struct TopicPicker {
  private static let samples: Int = 3

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  /// If the samples take longer than `patience`, the script asks again.
  func markup(patience: Duration = .seconds(1)) async throws -> Markup {
    let rule: Rule = Rule(topics: visit.configuration.catalog.all, score: visit.configuration.topicScore)
    var caught: [String: [Story]] = [:]
    let trial = Trial(Sieve(RuleBook([rule]), configuration: visit.configuration), now: visit.now) {
      found, _ in
      for topic in found.match.topics { caught[topic, default: []].append(found.matcher.story) }
    }
    let shortfall: String? = try await visit.archive.run(
      trial, for: visit, patience: patience, latest: RulesView.sample)
    // A form that was refused comes back as it was sent.
    let posted: [String] = visit.request.values(of: "topic")
    let ticked: [String] = posted.isEmpty ? visit.configuration.topics : posted
    let had: [String] = posted.isEmpty ? visit.configuration.topics : visit.request.values(of: "had")
    let memory: [Markup] = had.map { "<input type=\"hidden\" name=\"had\" value=\"\($0)\">" }
    let chips: [Markup] = visit.configuration.catalog.all.map { topic in
      let best: [Story] = caught[topic.name, default: []].sorted { $0.score ?? 0 > $1.score ?? 0 }.uniqued(
        by: \.title)
      let rate: Markup = topic.perDay.map { "\($0.figure)<span class=\"unseen\"> a day</span>" } ?? "yours"
      let more: Markup = topic.perDay.map { "About \($0.figure) a day." } ?? InterestView.link(to: topic.name)
      return """
        <label title="\(topic.summary)"><input type="checkbox" name="topic" value="\(topic.name)"\(if: ticked.contains(topic.name), " checked")> \
        \(topic.name) <span class="hint">\(rate)</span></label>
        <div class="about" data-topic="\(topic.name)"><p><strong>\(topic.name)</strong> <span class="hint">\(topic.summary). \
        \(more)</span></p>\(Markup.samples(best.prefix(Self.samples)))</div>
        """
    }
    return "<div class=\"topics\"\(if: shortfall != nil, " data-incomplete")>\(chips)</div>\(memory)"
  }
}
