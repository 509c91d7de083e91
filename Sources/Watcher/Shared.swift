import Runtime

/// What each of the watcher's parts is given when it is made.
@EventLoop
struct Shared {
  let environment: Watcher.Environment
  let events: Events
  let state: StateKeeper
  let notices: NoticeBoard
}

/// What the watcher's parts tell each other.
@EventLoop
struct Events {
  /// Announcements are ready to be delivered.
  let queued: Broadcast = Broadcast()
  /// A poll has left stories waiting for the model.
  let asked: Broadcast = Broadcast()
  let noticeRaised: Broadcast = Broadcast()
  let cameOnline: Broadcast = Broadcast()
  /// A damaged state file has been replaced by what could be read of it.
  let salvaged: Broadcast = Broadcast()
  /// A round of polls or of deliveries has ended.
  let settled: Broadcast = Broadcast()
}
