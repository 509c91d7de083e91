import Config
import Foundation
import Harness
import Rules
import Testing

let repository = URL(fileURLWithPath: #filePath).appendingPathComponent("../../..").standardized.path

struct ManualTests {
  @Test func everyExampleInTheManualLoads() throws {
    let pages = try FileManager.default.contentsOfDirectory(atPath: repository + "/docs").filter {
      $0.hasSuffix(".md")
    }.map { "docs/" + $0 }
    let text = (pages + ["README.md"]).map { contents(of: "\(repository)/\($0)") }.joined()
    let configs =
      text.matches(of: /```toml\n([^`]*)```/).map(\.1)
      + contents(of: repository + "/packaging/newsbell.5").matches(of: /(?s)\.EX\n(.*?)\.EE/).map(\.1)
    let queries =
      text.matches(of: /```query\n([^`]*)```/).flatMap { $0.1.split(separator: "\n") }
      + text.matches(of: /newsbell try '([^']*)'/).map(\.1)
    #expect(configs.count > 10 && queries.count > 5)
    for config in configs {
      #expect(throws: Never.self) { try Configuration(parsing: String(config).replacing("\\-", with: "-")) }
    }
    for query in queries { #expect(throws: Never.self) { try Query(parsing: String(query)) } }
  }

  @Test func everyKeyIsDocumented() {
    let manual = contents(of: repository + "/packaging/newsbell.5").split { !$0.isLetter && $0 != "_" }
    let docs = ["configuration", "sources", "rules"].map { contents(of: "\(repository)/docs/\($0).md") }
      .joined().split { !$0.isLetter && $0 != "_" }
    #expect(Section.all.flatMap(\.keys).filter { !manual.contains($0[...]) || !docs.contains($0[...]) } == [])
  }

  @Test func anInstallUnderHomeWorksAndUninstallsWithoutTrace() throws {
    let sandbox = try Sandbox()
    #expect(try sandbox.shell("\(repository)/packaging/install install '' '~/p' $newsbell").status == 0)
    #expect(
      sandbox.read("p/share/systemd/user/newsbell.service").contains(
        "ExecStart=\(sandbox.folder)/p/bin/newsbell run"))
    let checks = try sandbox.shell(
      """
      cd ~/p/share; PATH=~/p/bin:$PATH
      . bash-completion/completions/newsbell; COMP_WORDS=(newsbell list be) COMP_CWORD=2; _newsbell; echo $COMPREPLY
      fish -c 'source fish/vendor_completions.d/newsbell.fish; complete -C "newsbell run --on"' | cut -f1
      zsh -n zsh/site-functions/_newsbell; man --warnings -l man/man?/* >/dev/null
      """)
    #expect(checks.lines == ["best", "--once"] && checks.errors == "")
    #expect(
      try sandbox.shell("\(repository)/packaging/install uninstall '' ~/p; find ~/p -type f").output == "")
  }
}
