import App
import Config
import Feeds
import Glibc
import Platform
import Rules
import Runtime
import Settings

@main
enum Newsbell {
  static func main() {
    Process.prepare()
    EventLoop.spawn { () -> Void in exit(await execute(Process.arguments).rawValue) }
    EventLoop.run()
  }

  @EventLoop
  private static func execute(_ words: [String]) async -> ExitCode {
    let console = Console()
    do {
      switch try Invocation(parsing: words) {
      case .version: console.print(Help.versionLine)
      case .help(let command): console.print(Help(width: console.width).text(for: command))
      case .run(let command, let arguments):
        try LibXML.require()
        let context = try Context(arguments: arguments, console: console)
        let code: ExitCode = try await command.run(context)
        console.flush()
        return code
      }
      console.flush()
      return .success
    } catch {
      console.flush()
      console.report(error)
      switch error {
      case is ConfigError: return .badConfig
      case is UsageError, is QueryError: return .badUsage
      default: return .failure
      }
    }
  }
}

enum ExitCode: Int32, CaseIterable {
  case success = 0
  case failure = 1
  case badUsage = 2
  case badConfig = 78

  var meaning: String {
    switch self {
    case .success: "Fine."
    case .failure:
      "Failed at run time. For run --once and poll, a feed or delivery failed, after the rest were served."
    case .badUsage: "Bad usage, or a bad query argument."
    case .badConfig: "Bad config."
    }
  }
}
