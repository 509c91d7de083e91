import App
import Platform
import Text
import Watcher

extension Command {
  static let poll: Command = Command(
    name: "poll", operands: Operands(synopsis: "[FEED]", count: 0...1, completion: .names("feeds")),
    summary: "have the daemon poll now",
    details:
      "Has the running daemon poll one feed or all of them, and retry every waiting item and delivery, whatever its own backoff. A server's Retry-After is still obeyed. It waits for the result.",
    examples: ["poll", "poll top"]
  ) { context in
    guard context.daemon != nil else {
      throw Failure(
        "newsbell is not running; start it with `systemctl --user start newsbell`, or poll with `newsbell run --once`"
      )
    }
    switch try Control.ask(
      .poll(feed: context.arguments.operands.first), statePath: context.statePath, patience: .seconds(600))
    {
    case .refused(let reason): throw UsageError(reason)
    case .done, .health: return .success
    case .polled(let report):
      for feed in report.feeds {
        let result: String =
          feed.error.map { "failed: \($0)" }
          ?? (feed.baseline ? "baseline taken" : "\(feed.new) new, \(feed.announced) announced")
        context.say("\(feed.feed): \(result)", json: feed)
      }
      for output in report.failedOutputs {
        context.say("\(output.output): not delivered: \(output.error)", json: output)
      }
      return report.isSuccess ? .success : .failure
    }
  }
}
