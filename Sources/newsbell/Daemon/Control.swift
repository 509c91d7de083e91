import Platform
import Runtime
import Text
import Timing
import Watcher

/// What commands and the daemon say to each other.
enum Control {
  enum Request: Codable {
    /// Nil for every feed.
    case poll(feed: String?)
    /// The state file has changed in a way that matters to deliveries.
    case refresh
    case health
  }

  enum Answer: Codable {
    case done
    case polled(PollReport)
    case health(Health)
    case refused(String)
  }

  static func ask(_ request: Request, statePath: String, patience: Duration) throws(Failure) -> Answer {
    let bytes: [UInt8] = try ControlSocket.ask(
      Array(JSON.encode(request).utf8), statePath: statePath, patience: patience)
    guard !bytes.isEmpty else { throw Failure("newsbell stopped before it answered; see `newsbell status`") }
    return try JSON.decode(Answer.self, from: bytes)
  }
}

extension Context {
  func refreshDaemon() {
    guard daemon != nil else { return }
    do {
      _ = try Control.ask(.refresh, statePath: statePath, patience: .seconds(5))
    } catch {
      log.warning("the change is saved, but the running newsbell could not be told: \(error)")
    }
  }

  var daemonHealth: Health? {
    guard daemon != nil,
      case .health(let health) = try? Control.ask(.health, statePath: statePath, patience: .seconds(2))
    else { return nil }
    return health
  }
}
