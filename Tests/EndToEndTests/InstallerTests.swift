import Harness
import Testing

/// The script that the tarball has. `make test-systems` runs it on fresh systems.
struct InstallerTests {
  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.shell("\(repository)/packaging/stage $newsbell ~/stage")
  }

  @Test(arguments: [
    ("apt", "sudo apt install libmicrohttpd12 libsqlite3-0"),
    ("dnf", "sudo dnf install libmicrohttpd sqlite-libs"),
    ("pacman", "sudo pacman -S libmicrohttpd sqlite"),
  ])
  func aMissingLibraryIsNamedByItsPackage(manager: String, advice: String) throws {
    _ = try sandbox.script("bin/" + manager, "")
    _ = try sandbox.script("bin/ldd", #"printf '\t%s => not found\n' libmicrohttpd.so.12 libsqlite3.so.0"#)
    let outcome = try sandbox.shell(
      "ln -s $(which dirname sed grep sort xargs echo) ~/bin; PATH=~/bin ~/stage/install; test -e ~/.local")
    #expect(outcome.errors.hasSuffix("  \(advice)\n"))
    #expect(outcome.status == 1)
  }

  @Test func itInstallsOverItselfThroughALinkedFolder() throws {
    let outcome = try sandbox.shell(
      "cd; mkdir -p .local dotfiles; ln -s ~/dotfiles .local/bin; export CDPATH=~; stage/install && stage/install && test -x dotfiles/newsbell"
    )
    #expect(outcome.status == 0, "\(outcome.errors)")
  }

  @Test(arguments: [
    ("a b", "\"%/a b/bin/newsbell\""), ("r&d|x", "\"%/r&d|x/bin/newsbell\""),
    ("plain", "%/plain/bin/newsbell"),
  ])
  func theUnitNamesTheProgramWhateverItsFolder(prefix: String, program: String) throws {
    try sandbox.shell("~/stage/install ~/'\(prefix)'")
    let unit = sandbox.read(prefix + "/share/systemd/user/newsbell.service")
    #expect(unit.contains("ExecStart=\(program.replacing("%", with: sandbox.folder)) run\n"))
  }
}
