import Config
import Delivery
import Model
import Runtime
import Store

/// Keeps a courier for each output.
@EventLoop
final class Dispatcher {
  /// Tells, as of now, which rounds' announcements should wait for more.
  typealias GatheringRounds = @EventLoop () -> (_ round: Int) -> Bool

  private let gathering: GatheringRounds
  private let shared: Shared
  private var couriers: [String: Courier] = [:]
  private var isRunning: Bool = false
  private var hasNewNotice: Bool = false

  init(_ configuration: Configuration, gathering: @escaping GatheringRounds, shared: Shared) {
    self.gathering = gathering
    self.shared = shared
    configure(configuration)
    shared.events.queued.observe { [weak self] in self?.wake() }
    shared.events.cameOnline.observe { [weak self] in self?.refresh() }
    shared.events.noticeRaised.observe { [weak self] in self?.noticeCame() }
  }

  private var environment: Watcher.Environment { shared.environment }

  func configure(_ configuration: Configuration) {
    shared.state.attempt { store throws(StoreError) in
      try store.followOutputRenames(to: configuration.outputs.map { ($0.name, $0.identity) })
      // What an output refused under another config gets another try.
      try store.unpark(except: configuration.revision)
    }
    let names = Set(configuration.activeOutputs.map(\.name))
    var retired: [String: Courier] = couriers
    couriers = [:]
    for settings in configuration.activeOutputs {
      var output: any Output = environment.open(settings, configuration)
      // The desktop comes first.
      if settings.isAway, let desktop = couriers[DesktopSettings.kind.name] {
        desktop.setRelief(Assignment(settings: settings, output: output, configuration: configuration))
        output = AwayOutput(own: output, desktop: desktop.assignment.output)
      }
      let assignment = Assignment(settings: settings, output: output, configuration: configuration)
      // A renamed output keeps its courier, who may have a message under way.
      let place =
        retired.index(forKey: settings.name)
        ?? retired.firstIndex {
          !names.contains($0.key) && $0.value.assignment.settings.identity == settings.identity
        }
      if let place {
        let courier: Courier = retired.remove(at: place).value
        courier.assignment = assignment
        couriers[settings.name] = courier
      } else {
        couriers[settings.name] = Courier(assignment, gathering: gathering, shared: shared)
      }
    }
    if configuration.awayOutput == nil { couriers[DesktopSettings.kind.name]?.setRelief(nil) }
    for courier in retired.values { courier.stop() }
  }

  func start() {
    isRunning = true
    refresh()
  }

  func stop() async {
    isRunning = false
    for courier in couriers.values { courier.stop() }
    for _ in 0..<25 where !couriers.values.allSatisfy(\.isIdle) {
      await environment.clock.sleep(for: .milliseconds(20))
    }
  }

  func refresh() {
    for courier in couriers.values where isRunning { courier.refresh() }
  }

  func shiftBackoffs(by jump: Duration) {
    for courier in couriers.values { courier.shiftBackoff(by: jump) }
  }

  /// Whether some of what is queued for the output may have reached it already.
  func isSending(to output: String) -> Bool {
    couriers[output]?.isSending ?? couriers.values.contains(where: \.isSending)
  }

  /// Something has been queued.
  func wake() {
    for courier in couriers.values { courier.wake() }
  }

  private func noticeCame() {
    hasNewNotice = true
    for courier in couriers.values { courier.handOverNotices() }
    if isRunning { wake() }
  }

  /// Tries every queue now, and returns the outputs that failed.
  func deliverNow() async -> [PollReport.Output] {
    var failures: [String: String] = [:]
    // One output's failure can be a notice for another.
    repeat {
      hasNewNotice = false
      let untroubled: [(key: String, value: Courier)] = couriers.filter { failures[$0.key] == nil }
      let errors: [String?] = await untroubled.concurrentMap { await $0.value.drain(isForced: true) }
      for (courier, error) in zip(untroubled, errors) { failures[courier.key] = error }
    } while hasNewNotice
    return failures.sorted { $0.key < $1.key }.map { PollReport.Output(output: $0.key, error: $0.value) }
  }
}
