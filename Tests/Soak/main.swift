// The long forms of the reliability tests.
//
//   soak months FIRST LAST   a simulated month for each seed
//   soak kills COUNT         SIGKILL the real binary that many times
//   soak pages STORIES       zero each page of a state file with so many stories
//   soak disk                the real binary on a full file system
//   soak fixture FOLDER      write the state file for a release, beside its config.toml
//   soak stress [WORD]      the costliest inputs at full size, or those with WORD in their name

import Foundation
import Harness
import Simulation

let words = Array(CommandLine.arguments.dropFirst())
let numbers = words.compactMap(Int.init)
var faults: [String] = []

switch (words.first, numbers.count) {
case ("months", 2) where numbers[0] <= numbers[1]:
  var announcements = 0
  for seed in numbers[0]...numbers[1] {
    var options = Month.Options(seed: seed)
    // The dearer settings go to a share of the seeds, so that a hundred take under an hour.
    options.newEvery = seed % 20 == 0 ? "1m" : seed % 10 == 0 ? "10m" : "30m"
    options.watchesAllOfNew = seed % 10 == 0
    let (found, count) = try await onLoop { [options] in
      let month = try Month(options)
      return (try await month.run(), month.rig.desktop.announcements.count)
    }
    announcements += count
    faults += found.map { "seed \(seed): \($0)" }
    say(
      "seed \(seed): \(count) announcements an output, \(found.count) faults \(found.prefix(3).joined(separator: "; "))"
    )
  }
  say(
    "seeds \(numbers[0]) to \(numbers[1]): \(announcements) announcements an output, \(faults.count) faults")
case ("kills", 1) where numbers[0] > 0:
  let trial = try KillTrial(kills: numbers[0], seed: 1)
  faults = trial.faults
  say(
    "\(numbers[0]) kills, \(trial.killsInMidWork) of them in mid-work: \(trial.stories) stories, \(trial.repeats) repeats over two outputs, \(faults.count) faults"
  )
case ("stress", 0):
  for input in StressInput.all where words.dropFirst().allSatisfy(input.description.contains) {
    let trial = try StressTrial(input, isFullSize: true)
    faults += trial.faults.map { "\(input): \($0)" }
    say(String(format: "%5.2f s %4d MiB  ", trial.cpuSeconds, trial.peakMiB) + input.description)
  }
case ("pages", 1) where numbers[0] >= 3:
  let pages: Int
  (pages, faults) = try await onLoop { [numbers] in
    let trial = try await DamageTrial(stories: numbers[0])
    return (trial.pages, trial.faults)
  }
  say("each of \(pages) pages zeroed in turn: \(faults.count) faults")
case ("disk", 0):
  faults = try DiskTrial(.fullDisk).faults
  say("a full disk: \(faults.count) faults")
case ("fixture", 0) where words.count == 2 && !FileManager.default.fileExists(atPath: words[1] + "/state.db"):
  try await onLoop { [words] in try await ReleaseFixture(folder: words[1]).write() }
default:
  faults = [
    "usage: soak months FIRST LAST | soak kills COUNT | soak pages STORIES | soak disk | soak fixture FOLDER | soak stress [WORD]"
  ]
}
for fault in faults.prefix(50) { say(fault) }
exit(faults.isEmpty ? 0 : 1)
