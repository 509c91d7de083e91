import Config
import Foundation
import Harness
import Rules
import Settings
import Simulation
import Testing

let repository = URL(fileURLWithPath: #filePath).appendingPathComponent("../../..").standardized.path

struct ManualTests {
  private static var text: String {
    get throws {
      let pages = try FileManager.default.contentsOfDirectory(atPath: repository + "/docs").filter {
        $0.hasSuffix(".md")
      }
      return (pages.map { "docs/" + $0 } + ["README.md"]).map { contents(of: "\(repository)/\($0)") }.joined()
    }
  }

  private static var examples: [String] {
    get throws { try text.matches(of: /(?s)```toml\n(.*?)```/).map { String($0.1) } }
  }

  private func manualPage() throws -> String { try Sandbox().run("generate", "man5").output }

  @Test func everyExampleInTheManualLoads() throws {
    let text = try Self.text
    let configs =
      try Self.examples
      + manualPage().matches(of: /(?s)\.EX\n(.*?)\.EE/).map { String($0.1).replacing("\\&", with: "") }
    let queries =
      (text.split(separator: "## Recipes").last ?? "").prefix { $0 != "#" }.matches(of: /\| `([^`]*)` \|\n/)
      .map(\.1)
      + text.matches(of: /newsbell try '([^']*)'/).map(\.1)
    #expect(configs.count > 10 && queries.count > 5)
    for config in configs {
      #expect(throws: Never.self) {
        try Configuration(parsing: config.replacing("\\-", with: "-"))
      }
    }
    for query in queries {
      #expect(throws: Never.self) { try Query(parsing: String(query), topics: .builtIn) }
    }
  }

  @Test func everyKeyIsDocumented() throws {
    let missing = try keysNotSet(in: Self.examples)
    #expect(missing == [])
  }

  @Test func aKeyCountsAsDocumentedOnlyInItsOwnKindOfTable() throws {
    let missing = try keysNotSet(in: Self.examples.filter { !$0.contains("hn-replies") })
    #expect(missing.contains("user in an hn-replies feed") && !missing.contains("user in an hn-thread feed"))
  }

  @Test func theManualPageHasAnEntryForEveryKey() throws {
    let entries = try manualPage().matches(of: /\.TP\n\.B (\w+)\n\\&./).map { String($0.1) }
    #expect(entries.sorted() == Section.all.flatMap(\.keys).map(\.name).sorted())
  }

  @Test func anInstallUnderHomeWorksAndUninstallsWithoutTrace() throws {
    let sandbox = try Sandbox()
    try sandbox.shell("\(repository)/packaging/stage $newsbell ~/stage")
    #expect(try sandbox.shell("~/stage/install '~/p'").status == 0)
    #expect(
      sandbox.read("p/share/systemd/user/newsbell.service").contains(
        "ExecStart=\(sandbox.folder)/p/bin/newsbell run"))
    let checks = try sandbox.shell(
      """
      cd ~/p/share; PATH=~/p/bin:$PATH
      . bash-completion/completions/newsbell; COMP_WORDS=(newsbell list be) COMP_CWORD=2; _newsbell; echo $COMPREPLY
      fish -c 'source fish/vendor_completions.d/newsbell.fish; complete -C "newsbell run --on"' | cut -f1
      COMP_WORDS=(newsbell send d) COMP_CWORD=2; _newsbell; echo $COMPREPLY
      fish -c 'source fish/vendor_completions.d/newsbell.fish; complete -C "newsbell watch open --com"'
      zsh -n zsh/site-functions/_newsbell; man --warnings -l man/man?/* >/dev/null
      """)
    #expect(checks.lines == ["best", "--once", "desktop"] && checks.errors == "")
    #expect(
      try sandbox.shell("~/stage/install --remove ~/p >/dev/null; find ~/p -type f").output == "")
  }
}
