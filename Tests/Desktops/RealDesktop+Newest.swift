/// Those of Debian sid, under Wayland but for Cinnamon.
extension RealDesktop {
  static let newest = [newestGnome, newestPlasma, swayNC, newestMako, newestDunst, cinnamon].map { desktop in
    desktop.changed { $0.suite = "sid" }
  }

  /// It no longer nests in X11, so its own scripting moves the pointer and presses keys.
  private static let newestGnome = gnome.changed {
    $0.name = "gnome"
    $0.environment["XDG_SESSION_TYPE"] = "wayland"
    $0.environment["WAYLAND_DISPLAY"] = "wayland-0"
    $0.tools = [
      "js": #"gdbus call -e -d org.gnome.Shell -o /org/gnome/Shell -m org.gnome.Shell.Eval "$1""#,
      "point": """
      for _ in 1 2; do js "P.notify_absolute_motion(0, $1, $2)"; sleep 0.3; done
      [ -z "$3" ] || for state in 1 0; do js "P.notify_button(0, $3, $state)"; sleep 0.1; done
      """,
      "shoot": """
      gdbus call -e -d org.gnome.Shell.Screenshot -o /org/gnome/Shell/Screenshot \
      -m org.gnome.Shell.Screenshot.Screenshot false false ~/shot.png >/dev/null && cat ~/shot.png
      """,
    ]
    $0.parts = [
      gnome.parts[0],
      (
        "gnome-shell --headless --no-x11 --virtual-monitor 1280x800 --unsafe-mode",
        named("org.gnome.Shell.Screenshot") + """

          until js Main.layoutManager._startingUp | grep -q "true, 'false'"; do sleep 0.5; done
          js '[globalThis.P, globalThis.K] = [0, 1].map(kind => global.stage.context.get_backend().get_default_seat().create_virtual_device(kind)); Main.overview.hide()'
          """
      ),
      ("gjs -m /usr/share/gnome-shell/org.gnome.Shell.Notifications", served),
      ("/usr/libexec/xdg-desktop-portal-gtk", named("org.freedesktop.impl.portal.desktop.gtk")),
      ("/usr/libexec/xdg-desktop-portal", named("org.freedesktop.portal.Desktop")),
    ]
    $0.habits.formUnion([.hasPortal, .stacksItsList])
    $0.keeps = 10
    $0.tidy = "js 'Main.panel.closeCalendar(); Main.overview.hide()'"
  }

  private static let newestPlasma = plasma.changed {
    $0.name = "plasma"
    $0.environment.merge([
      "KDE_SESSION_VERSION": "6", "KWIN_COMPOSE": "Q", "XDG_SESSION_TYPE": "wayland",
      "XDG_MENU_PREFIX": "plasma-",
    ]) { $1 }
    let wayland = "env WAYLAND_DISPLAY=wayland-0 QT_QPA_PLATFORM=wayland "
    $0.parts = [
      (
        "kwin_wayland --x11-display $DISPLAY --width 1280 --height 800 --socket wayland-0",
        socket("wayland-0") + " && kbuildsycoca6"
      ),
      (wayland + plasma.parts[1].start, plasma.parts[1].ready),
      (wayland + plasma.parts[2].start, plasma.parts[2].ready),
    ]
    $0.habits = [.restartLeavesOnlyLinks]
    $0.tidy += "; " + closeAll
    $0.recalledOpener = "View"
    $0.recall = "point 1104 769 1"
  }

  private static let newestMako = mako.changed { $0.name = "mako" }

  private static let newestDunst = dunst.changed {
    $0.name = "dunst"
    $0.environment = mako.environment
    $0.files.merge(mako.files) { own, _ in own }
    $0.parts = [mako.parts[0], ("env WAYLAND_DISPLAY=wayland-1 dunst", served)]
  }

  private static let swayNC = RealDesktop(
    name: "swaync", server: "SwayNotificationCenter", environment: mako.environment,
    region: (740, 0, 540, 500),
    files: mako.files,
    parts: [
      (dconf, named("ca.desrt.dconf")), mako.parts[0],
      ("env WAYLAND_DISPLAY=wayland-1 GSK_RENDERER=cairo swaync", served),
    ],
    habits: [.hasNoLinks],
    tidy: "swaync-client --close-all; swaync-client --close-panel", recall: "swaync-client --open-panel",
    disturbNot: "swaync-client --dnd-on", disturb: "swaync-client --dnd-off")

  private static let cinnamon = RealDesktop(
    name: "cinnamon", server: "cinnamon",
    environment: ["XDG_CURRENT_DESKTOP": "X-Cinnamon", "XDG_SESSION_TYPE": "x11"], region: (780, 0, 500, 300),
    // It takes no click at the pointer's first arrival.
    tools: gnome.tools.merging([
      "point":
        "xdotool mousemove $1 $2 sleep 0.5 mousemove_relative 2 0 sleep 0.5 ${3:+mousedown $3 sleep 0.3 mouseup $3}"
    ]) { $1 },
    parts: [
      (
        dconf,
        named("ca.desrt.dconf")
          + " && gsettings set org.cinnamon.desktop.notifications notification-duration 60"
      ), ("cinnamon --x11", served + " && sleep 10"),
    ],
    habits: [.discardsWhenUndisturbed], tidy: closeAll,
    disturbNot: "gsettings set org.cinnamon.desktop.notifications display-notifications false",
    disturb: "gsettings set org.cinnamon.desktop.notifications display-notifications true")

  private static let dconf = "/usr/libexec/dconf-service"
  private static let closeAll = """
    for id in $(seq 20); do gdbus call -e -d org.freedesktop.Notifications -o /org/freedesktop/Notifications \
    -m org.freedesktop.Notifications.CloseNotification $id; done
    """

  private static func socket(_ name: String) -> String {
    "timeout 30 sh -c 'until [ -S ~/\(name) ]; do sleep 0.1; done'"
  }
}
