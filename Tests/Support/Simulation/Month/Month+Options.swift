extension Month {
  public struct Options: Sendable {
    public enum Sabotage: CaseIterable, Sendable {
      /// A restart comes back to an empty state file.
      case amnesia
      /// An output reports a failure for messages that it took.
      case falseFailure
      /// The desktop has no budget.
      case noBudget
      /// A refusal reaches the watcher as a plain server error.
      case unheardRefusal
      /// So do a portal and a network that is not up yet, so each feed backs off by itself.
      case unnoticedPortal, unnoticedOutage
      /// A site that moves leaves nothing to know its entries by.
      case unmarkedMove
      /// The state is pruned by a wrong clock.
      case believedClock
      /// The desktop says that it has shown its briefings, and has not.
      case swallowedBriefing
      /// The inbox is cleared behind the reader's back.
      case strayMarks
      /// A damaged state file is thrown away.
      case noSalvage
      /// The away output reports a failure for messages that it took, so the desktop gets them too.
      case doubledAway
    }

    public var seed: Int
    public var days = 30
    /// How often `new` is polled.
    public var newEvery = "10m"
    /// Whether the threshold rule watches every story in `new`, which triples the fetches, or only the few
    /// that have a keyword. It always watches all of `top` and `best`.
    public var watchesAllOfNew = true
    public var hasClockJumps = true
    public var faults = Fault.allCases
    public var sabotage: Sabotage?
    /// Nil keeps the state in a folder that goes with the month.
    public var statePath: String?

    public init(seed: Int) {
      self.seed = seed
    }
  }

  public enum Fault: CaseIterable, Sendable {
    case offline, rateLimited, flaky, desktopAway, phoneDown, sleep, clockJump, restart, configEdit, pause
    case portal, slowWake, hostLimit, move, reshuffle, archive, wrongClock, marks, damage, lock
  }
}
