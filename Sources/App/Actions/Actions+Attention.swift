import Config
import Delivery
import Model
import Rules
import Text

/// Budgets and briefings.
extension Actions {
  /// 0 is no limit.
  public func setDailyBudget(_ popups: Int, of output: String) throws -> Outcome {
    try edit { editor in
      try editor.setDailyBudget(popups, of: output)
      let message: String =
        popups == 0 ? "There is no daily limit now." : "At most \(popups) a day from now on."
      return Outcome([Change(name: output, message: message)])
    }
  }

  public func setQuietHours(_ hours: [QuietHours]) throws -> Outcome {
    try edit { editor in
      try editor.setQuietHours(hours)
      let message: String =
        hours.isEmpty ? "There are no quiet hours now." : "Quiet at \(hours.map(\.text).listed())."
      return Outcome([Change(name: "quiet", message: message)])
    }
  }

  public func addBriefing(named name: String, at times: [WeeklyTime]) throws -> Outcome {
    try edit { editor in
      try editor.addBriefing(named: name, at: times)
      return Outcome([Change(name: name, message: "Added the briefing.")])
    }
  }

  /// `schedule` is the briefing's as the user last saw it. With no `times`, the briefing is removed.
  public func changeBriefing(_ key: String, from schedule: String?, to times: [WeeklyTime]?) throws -> Outcome
  {
    try edit { editor in
      // Briefings that differ only in their times go by their order, so a key may have come to mean another.
      if let schedule, editor.configuration.briefings.first(where: { $0.key == key })?.schedule != schedule {
        throw Failure("that briefing has been changed or removed meanwhile; look at it again")
      }
      if let times { try editor.setTimes(times, ofBriefing: key) } else { try editor.removeBriefing(key) }
      let message: String = times == nil ? "Removed the briefing." : "The briefing has its new times."
      return Outcome([Change(name: Briefing.name(inKey: key), message: message)])
    }
  }

  /// Adds to the config what `init` would have written and it lacks.
  public func mergeStarter() throws -> Outcome {
    try edit { editor in
      let announcingAll: [String] = editor.configuration.feeds.filter { $0.notify == .all }.map(\.name)
      let (added, hasAddedRule): ([String], Bool) = try editor.addStarter()
      let path: String = workspace.configFile.path
      let message: String =
        added.isEmpty ? "\(path) has all that `init` writes." : "Added \(added.listed()) to \(path)."
      var outcome = Outcome([Change(name: path, isNew: !added.isEmpty, message: message)])
      if hasAddedRule { outcome.notes.append(Starter.breakingAdvice) }
      let narrowed: [String] = announcingAll.filter {
        editor.configuration.feed(named: $0)?.notify == .matches
      }
      if !narrowed.isEmpty {
        outcome.notes.append(
          "From now on \(narrowed.listed()) will announce only matches; `newsbell watch` and `follow` add some."
        )
      }
      return outcome
    }
  }

  /// All that a first config needs, as one edit.
  public func setUp(
    watching drafts: [RuleDraft], topics: [Topic], briefingAt times: [WeeklyTime], budget: Int
  ) throws
    -> Outcome
  {
    try edit { editor in
      var outcome: Outcome = try editor.add(drafts, action: .notify)
      outcome.add(try editor.follow(topics, unfollowing: []))
      if !times.isEmpty { try editor.addBriefing(named: Briefing.standardName, at: times) }
      try editor.setDailyBudget(budget)
      let message = "You are set up. Stories will gather here; Rules changes any of it."
      outcome.changes = [Change(name: DesktopSettings.kind.name, message: message)]
      return outcome
    }
  }
}
