/// How to start a desktop without a display, and how to work it.
struct RealDesktop {
  /// A program to start, and a command that returns once it is ready.
  typealias Part = (start: String, ready: String)

  /// What is so on only some desktops.
  enum Habit {
    /// A popup from its history has only its link left.
    case recallsOnlyLinks
    /// A popup has only its link left once the daemon has exited.
    case restartLeavesOnlyLinks
    /// A popup that is shown again goes straight to the list.
    case listsWhatIsRestored
    /// Its list stacks a program's popups, and the first click only spreads them out.
    case stacksItsList
    case hasNoLinks
    case hasProgramSwitch
    case discardsWhenUndisturbed
    case hasPortal
  }

  static let all = debian12 + newest

  var name: String
  /// What `doctor` calls it.
  let server: String
  var suite = "bookworm"
  var environment: [String: String] = [:]
  var region: (x: Int, y: Int, width: Int, height: Int)
  var isDark = true
  /// By their paths in the home.
  var files: [String: String] = [:]
  /// Scripts on the PATH. `point X Y [BUTTON]` moves the pointer and clicks, and `shoot` prints a PNG of the screen.
  var tools = [
    "point": "xdotool mousemove $1 $2 sleep 0.5 ${3:+click $3 sleep 0.3}",
    "shoot": "import -silent -window root png:-",
  ]
  var parts: [Part]
  var habits: Set<Habit> = []
  /// How many popups of a program it keeps, if few.
  var keeps: Int?
  /// Clears the screen of popups.
  var tidy = "true"
  /// The word to click to open a story, if not its title, and the mouse button.
  var opener: String?
  var button = 1
  var linkButton = 1
  /// The word to click in the history, if it is another.
  var recalledOpener: String?
  /// Shows the latest popup again once it has left the screen.
  var recall: String?
  var disturbNot: String
  var disturb: String

  static let served = named("org.freedesktop.Notifications")

  static func named(_ service: String) -> String { "gdbus wait -e -t 90 \(service)" }

  func changed(_ change: (inout RealDesktop) -> Void) -> RealDesktop {
    var changed = self
    change(&changed)
    return changed
  }
}
