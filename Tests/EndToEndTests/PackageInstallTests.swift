import Harness
import Testing

struct PackageInstallTests {
  @Test(arguments: [("CI= ", "n", false), ("CI= ", "", false), ("CI= ", "y", true), ("CI=true ", "", true)])
  func sudoRunsOnlyWithConsentOrInCI(variable: String, answer: String, runs: Bool) throws {
    let sandbox = try Sandbox()
    for (name, body) in ["id": "echo 1000", "sudo": "touch ~/ran", "apt-get": "false", "dpkg-query": "false"]
    {
      _ = try sandbox.script("bin/" + name, body)
    }
    let outcome = try sandbox.shell(
      "printf '\(answer)\\n' | \(variable) PATH=~/bin:$PATH \(repository)/packaging/need-packages thing; test -e ~/ran"
    )
    #expect((outcome.status == 0) == runs)
  }
}
