extension RealDesktop {
  /// Sets what the applet's switch sets, and tells Plasma that the key "Until" has changed.
  static func plasmaDoNotDisturb(until year: Int) -> String {
    """
    /usr/bin/kwriteconfig? --file plasmanotifyrc --group DoNotDisturb --key Until \(year),1,1,0,0,0
    gdbus emit -e -o /plasmanotifyrc -s org.kde.kconfig.notify.ConfigChanged "@a{saay} {'DoNotDisturb': [\(Array("Until".utf8))]}"
    """
  }

  static let gnome = RealDesktop(
    name: "gnome-43", server: "gnome-shell",
    environment: ["XDG_CURRENT_DESKTOP": "GNOME", "XDG_SESSION_TYPE": "x11"],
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
    habits: [.listsWhatIsRestored, .hasProgramSwitch], keeps: 3, tidy: "xdotool key Escape",
    recall: "point 640 15 1",
    disturbNot: "gsettings set org.gnome.desktop.notifications show-banners false",
    disturb: "gsettings set org.gnome.desktop.notifications show-banners true")

  static let plasma = RealDesktop(
    name: "plasma-5", server: "Plasma",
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
    recall: "point 1064 778 1",
    disturbNot: plasmaDoNotDisturb(until: 2999), disturb: plasmaDoNotDisturb(until: 2001))

  static let xfce = RealDesktop(
    name: "xfce", server: "Xfce", region: (780, 0, 500, 400), isDark: false,
    parts: [
      ("openbox", "true"), ("/usr/lib/*/xfce4/xfconf/xfconfd", named("org.xfce.Xfconf")),
      ("/usr/lib/*/xfce4/notifyd/xfce4-notifyd", served),
    ],
    opener: "Open",
    disturbNot: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -n -t bool -s true",
    disturb: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -s false")

  static let mako = RealDesktop(
    name: "mako-1.7", server: "mako", environment: ["WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman"],
    region: (880, 0, 400, 400),
    files: [
      ".config/sway/config": "output * resolution 1280x800\nxwayland disable\n",
      ".config/mako/config": "[mode=do-not-disturb]\ninvisible=1\n",
    ],
    parts: [
      ("sway", "timeout 30 sh -c 'until [ -S ~/wayland-1 ]; do sleep 0.1; done'"),
      ("env WAYLAND_DISPLAY=wayland-1 mako", served),
    ],
    habits: [.hasNoLinks], tidy: "makoctl dismiss --all", recall: "makoctl restore",
    disturbNot: "makoctl mode -a do-not-disturb", disturb: "makoctl mode -r do-not-disturb")

  static let dunst = RealDesktop(
    name: "dunst-1.9", server: "dunst", region: (880, 0, 400, 400),
    files: [
      ".config/dunst/dunstrc":
        "[global]\nfont = Sans 10\nmarkup = full\nbrowser = xdg-open\nmouse_right_click = open_url, close_current\n"
    ],
    parts: [("dunst", served)],
    habits: [.recallsOnlyLinks], tidy: "dunstctl close-all", button: 2, linkButton: 3,
    recall: "dunstctl history-pop",
    disturbNot: "dunstctl set-paused true", disturb: "dunstctl set-paused false")

  static let debian12 = [gnome, plasma, xfce, mako, dunst]
}
