import App
import Config
import Foundation
import Model
import Rules
import Runtime
import Simulation
import StandIn
import Store
import Testing

/// Runs `body` on a config file and an empty inbox.
func inWorkspace(
  _ config: String = "", _ body: @escaping @EventLoop (SimulatedWorkspace, Rig) async throws -> Void
)
  async throws
{
  try await simulate { rig in try await body(SimulatedWorkspace(config: config, rig: rig), rig) }
}

struct ActionTests {
  @Test(arguments: [("zig, odin", ["zig", "odin"]), ("rust,", ["rust"]), ("10,000 hours", ["10,000 hours"])])
  func commasPartKeywords(typed: String, keywords: [String]) async throws {
    try await inWorkspace { workspace, _ in
      _ = try Actions(in: workspace).add([RuleDraft(typed)], action: .notify)
      #expect(try workspace.configuration.keywords == keywords)
    }
  }

  @Test(arguments: [("go score>=50", Rule.Action.notify), ("topic:ai", .mute)])
  func aQueryBecomesARule(typed: String, action: Rule.Action) async throws {
    try await inWorkspace { workspace, _ in
      _ = try Actions(in: workspace).add([RuleDraft(typed)], action: action)
      #expect(
        try workspace.configuration.rules.rules.map { "\($0.text) \($0.action)" } == ["\(typed) \(action)"])
    }
  }

  @Test(arguments: ["zig, odin", "go score>=50", "rust"], [Rule.Action.notify, .mute])
  func whatWasTypedToAddAlsoRemoves(typed: String, action: Rule.Action) async throws {
    try await inWorkspace { workspace, _ in
      _ = try Actions(in: workspace).add([RuleDraft(typed)], action: action)
      #expect(try Actions(in: workspace).remove([typed], action: action).failures == [])
      #expect(try workspace.configuration.rules.rules == [])
    }
  }

  @Test func anAddressIsRefusedWithWhatToDo() {
    let error = #expect(throws: UsageError.self) { try RuleDraft("https://www.swift.org/blog") }
    #expect(error?.description.contains("newsbell add") == true)
  }

  @Test func aSentenceIsTakenWithAWarning() async throws {
    try await inWorkspace { workspace, _ in
      let outcome = try Actions(in: workspace).add(
        [RuleDraft("news about the rust compiler")], action: .notify)
      #expect(outcome.warnings.first?.contains("all those words") == true)
    }
  }

  @Test(arguments: [
    ("mute = ['topic:ai']", "for a query"), ("keywords = ['rust,']", "with its comma"),
    ("keywords = ['https://a.example/']", "is an address"), ("[state]\nhistory = '6m'", "m is minutes"),
  ])
  func theConfigWarnsOfWhatItsWriterCannotHaveMeant(config: String, warning: String) throws {
    #expect(try Configuration(parsing: config).warnings.map { $0.contains(warning) } == [true])
  }

  @Test func oneUnknownStoryLeavesAllUnmarked() async throws {
    try await inWorkspace { workspace, rig in
      try await rig.start(onlyNew)
      rig.internet.post(Item(1, "Story"))
      await rig.poll()
      #expect(throws: NotInInbox.self) {
        try Actions(in: workspace).mark([(.hackerNews(1), .read), (.hackerNews(9), .save)])
      }
      #expect(try rig.store.count(.unread) == 1)
    }
  }

  @Test func anEditIsMadeAgainOnWhatAnEditorSavedMeanwhile() async throws {
    try await inWorkspace("keywords = ['a']") { workspace, _ in
      var hasSaved = false
      try workspace.configFile.edit { editor in
        if !hasSaved { try workspace.save("keywords = ['a', 'theirs']") }
        hasSaved = true
        try editor.add(["ours"], to: .keywords)
      }
      #expect(try workspace.configuration.keywords == ["a", "theirs", "ours"])
    }
  }
}
