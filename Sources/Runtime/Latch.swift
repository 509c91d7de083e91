/// Holds tasks until it is opened, or its time is up.
@EventLoop
public final class Latch {
  private var waiting: [CheckedContinuation<Void, Never>]? = []
  private var alarm: Registration?

  public init() {}

  public func wait() async {
    guard waiting != nil else { return }
    await withCheckedContinuation { waiting?.append($0) }
  }

  /// The time runs from the first wait that gives one.
  public func wait(atMost limit: Duration?, on clock: any WallClock) async {
    if waiting != nil, alarm == nil, let limit { alarm = clock.alarm(after: limit, open) }
    await wait()
  }

  public func open() {
    alarm = nil
    for task in waiting.take() ?? [] { task.resume() }
  }
}
