/// How to start a desktop without a display, and how to work it.
struct RealDesktop {
  /// A program to start, and a command that returns once it is ready.
  typealias Part = (start: String, ready: String)

  let name: String
  var environment: [String: String] = [:]
  let region: (x: Int, y: Int, width: Int, height: Int)
  var isDark = true
  /// By their paths in the home.
  var files: [String: String] = [:]
  let parts: [Part]
  /// Clears the screen of popups.
  var tidy = "true"
  /// The word to click to open a story, if not its title, and the mouse button.
  var opener: String?
  var button = 1
  var linkButton = 1
  /// The word to click in the history, if it is another.
  var recalledOpener: String?
  /// Whether a popup from the history has only its link left.
  var recallsOnlyLinks = false
  /// Shows the latest popup again once it has left the screen.
  var recall: String?
  /// Whether a link in a popup can be clicked.
  var hasLinks = true
  let disturbNot: String
  let disturb: String

  private static func named(_ service: String) -> String { "gdbus wait -e -t 90 \(service)" }
  private static let served = named("org.freedesktop.Notifications")

  /// Sets what the applet's switch sets, and tells Plasma that the key "Until" has changed.
  private static func plasmaPeace(until year: Int) -> String {
    """
    kwriteconfig5 --file plasmanotifyrc --group DoNotDisturb --key Until \(year),1,1,0,0,0
    gdbus emit -e -o /plasmanotifyrc -s org.kde.kconfig.notify.ConfigChanged "@a{saay} {'DoNotDisturb': [\(Array("Until".utf8))]}"
    """
  }

  static let gnome = RealDesktop(
    name: "gnome", environment: ["XDG_CURRENT_DESKTOP": "GNOME", "XDG_SESSION_TYPE": "x11"],
    region: (240, 0, 720, 620),
    parts: [
      (
        "/usr/libexec/dconf-service",
        named("ca.desrt.dconf") + """
           && gsettings set org.gnome.shell welcome-dialog-last-shown-version "'999'" \
          && gsettings set org.gnome.desktop.interface enable-animations false \
          && mkdir -p ~/.local/share/gnome-shell && touch ~/.local/share/gnome-shell/lock-warning-shown
          """
      ),
      ("gnome-shell --x11", named("org.gnome.Shell") + " && sleep 8 && xdotool key Escape"),
      ("gjs /usr/share/gnome-shell/org.gnome.Shell.Notifications", served),
    ],
    tidy: "xdotool key Escape",
    recall: "xdotool mousemove 640 15 sleep 0.5 click 1",
    disturbNot: "gsettings set org.gnome.desktop.notifications show-banners false",
    disturb: "gsettings set org.gnome.desktop.notifications show-banners true")

  static let plasma = RealDesktop(
    name: "plasma",
    environment: [
      "XDG_CURRENT_DESKTOP": "KDE", "KDE_FULL_SESSION": "true", "KDE_SESSION_VERSION": "5",
      "QT_QUICK_BACKEND": "software", "KWIN_COMPOSE": "N",
    ],
    region: (820, 280, 460, 520), isDark: false,
    parts: [
      ("kwin_x11", "kbuildsycoca5"),
      ("/usr/lib/*/libexec/kactivitymanagerd", named("org.kde.ActivityManager")),
      ("plasmashell --no-respawn", served + " && sleep 8"),
    ],
    tidy: "xdotool key Escape", recalledOpener: "Open",
    recall: "xdotool mousemove 1064 778 sleep 0.5 click 1",
    disturbNot: plasmaPeace(until: 2999), disturb: plasmaPeace(until: 2001))

  static let xfce = RealDesktop(
    name: "xfce", region: (780, 0, 500, 400), isDark: false,
    parts: [
      ("openbox", "true"), ("/usr/lib/*/xfce4/xfconf/xfconfd", named("org.xfce.Xfconf")),
      ("/usr/lib/*/xfce4/notifyd/xfce4-notifyd", served),
    ],
    opener: "Open",
    disturbNot: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -n -t bool -s true",
    disturb: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -s false")

  static let mako = RealDesktop(
    name: "mako", environment: ["WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman"], region: (880, 0, 400, 400),
    files: [
      ".config/sway/config": "output * resolution 1280x800\nxwayland disable\n",
      ".config/mako/config": "[mode=do-not-disturb]\ninvisible=1\n",
    ],
    parts: [
      ("sway", "timeout 30 sh -c 'until [ -S ~/wayland-1 ]; do sleep 0.1; done'"),
      ("env WAYLAND_DISPLAY=wayland-1 mako", served),
    ],
    tidy: "makoctl dismiss --all", recall: "makoctl restore", hasLinks: false,
    disturbNot: "makoctl mode -a do-not-disturb", disturb: "makoctl mode -r do-not-disturb")

  static let dunst = RealDesktop(
    name: "dunst", region: (880, 0, 400, 400),
    files: [
      ".config/dunst/dunstrc":
        "[global]\nfont = Sans 10\nmarkup = full\nbrowser = xdg-open\nmouse_right_click = open_url, close_current\n"
    ],
    parts: [("dunst", served)],
    tidy: "dunstctl close-all", button: 2, linkButton: 3, recallsOnlyLinks: true,
    recall: "dunstctl history-pop",
    disturbNot: "dunstctl set-paused true", disturb: "dunstctl set-paused false")

  static let all = [gnome, plasma, xfce, mako, dunst]
}
