import Config
import Delivery
import Foundation
import Model
import Simulation
import Testing

struct StarterTests {
  private let ntfy = "[outputs.push]\ntype = 'ntfy'\nurl = 'http://push.test/topic'\n"

  private func merged(_ text: String) throws -> ConfigEditor {
    var editor = try ConfigEditor(text)
    _ = try editor.addStarter()
    return editor
  }

  @Test func attentionHoldsForEachOutputThatAPersonReadsUnlessItHasItsOwn() throws {
    let text = "[attention]\nper_day = 12\nquiet = '22:00-08:00'\n[desktop]\nper_day = 5\nquiet = []\n"
    let outputs = try Configuration(parsing: text + ntfy + "[outputs.log]\ntype = 'command'\nrun = 'true'")
      .outputs
    #expect(
      outputs.map(\.attention.perDay) == [5, 12, 0] && outputs.map(\.attention.quiet.count) == [0, 1, 0])
  }

  @Test(arguments: [("desktop", true), ("attention", false)])
  func anOutputThatIsLeftWithoutABudgetIsWarnedOf(table: String, isWarned: Bool) throws {
    let warnings = try Configuration(parsing: "[\(table)]\nper_day = 12\n" + ntfy).warnings
    #expect(warnings.contains { $0.contains("push has none") } == isWarned)
  }

  @Test func mergingIntoNothingGivesWhatInitWrites() throws {
    let (merged, example) = (try merged("").configuration, try Configuration(parsing: exampleConfig))
    #expect(merged.outputs == example.outputs && merged.feeds == example.feeds)
    #expect(merged.rules.rules == example.rules.rules && merged.briefings == example.briefings)
  }

  @Test func mergingKeepsTheUsersOwnChoices() throws {
    let text = """
      attention.per_day = 3
      feeds.top.every = "2h"
      rule = [{ when = "forecast>=2000" }]
      briefing = [{ at = "18:00" }]
      """
    #expect(try merged(text).text == text)
  }

  @Test(arguments: [(true, 12), (false, 0)])
  func onlyAnEditThatMakesTheConfigGivesItABudget(isMissing: Bool, budget: Int) throws {
    let folder = try ScratchFolder()
    let file = ConfigFile(path: folder.state.path + ".toml", isRequired: false, environment: [:])
    if !isMissing { try "mute = []".write(toFile: file.path, atomically: true, encoding: .utf8) }
    _ = try file.edit { try $0.add(["rust"], to: .keywords) }
    #expect(try file.load().outputs.map(\.attention.perDay) == [budget] && file.load().keywords == ["rust"])
  }
}
