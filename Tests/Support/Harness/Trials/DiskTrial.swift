import StandIn

/// Runs the real binary while its state cannot be written, and again once that is mended.
public struct DiskTrial {
  public enum Fault: Sendable {
    case fileSizeLimit, readOnlyFolder, readOnlyFile
    /// A small file system of its own, filled up. It needs user namespaces.
    case fullDisk
  }

  public private(set) var faults: [String] = []

  public init(_ fault: Fault) throws {
    let sandbox = try Sandbox(config: onlyNew)
    try sandbox.run("run", "--once")
    for id in 1...200 { sandbox.internet.post(Item(id, "Story \(id)")) }
    let (spoil, mend, advice) =
      switch fault {
      case .fileSizeLimit: ("ulimit -Sf 40", "ulimit -Sf unlimited", "free some space")
      case .readOnlyFolder: ("chmod 500 $folder", "chmod 700 $folder", "writable")
      case .readOnlyFile: ("chmod 400 $folder/state.db", "chmod 600 $folder/state.db", "writable")
      case .fullDisk:
        (
          "cp -r $folder ~/kept; mount -t tmpfs -o size=4M none $folder; cp ~/kept/* $folder; cat /dev/zero >$folder/fill 2>/dev/null",
          "rm $folder/fill", "free some space"
        )
      }
    // Root could write anywhere, so it gives that up.
    let script = try sandbox.script(
      "trial",
      """
      folder=$(dirname \(sandbox.statePath))
      run="$newsbell run --once --json"
      test "$(id -u)" != 0 || run="setpriv --bounding-set=-dac_override --inh-caps=-dac_override $run"
      \(spoil)
      $run 2>~/complaint; echo $? >~/status
      $newsbell status >~/said 2>&1; $newsbell doctor >>~/said 2>&1
      \(mend)
      $run
      """)
    let outcome = try sandbox.shell((fault == .fullDisk ? "unshare --map-root-user --mount " : "") + script)
    if sandbox.read("status") != "1\n" || !sandbox.read("complaint").contains(advice) {
      faults.append(
        "the fault got status \(sandbox.read("status")) and no advice: \(sandbox.read("complaint"))")
    }
    if fault == .fullDisk, sandbox.read("said").ranges(of: advice).count < 2 {
      faults.append("status and doctor did not both say so: \(sandbox.read("said"))")
    }
    if outcome.status != 0 || outcome.titles.count != 200 || Set(outcome.titles).count != 200 {
      faults.append("\(outcome.titles.count) of 200 stories came: \(outcome.errors)")
    }
  }
}
