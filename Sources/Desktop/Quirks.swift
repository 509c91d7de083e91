/// What differs between notification servers, beyond the capabilities that they declare.
public struct Quirks: Equatable, Sendable {
  public enum Trait: Sendable {
    /// It shows a body's lines as one.
    case joinsLines
    /// It stretches a picture to a square.
    case squashesPictures
    /// It makes a link of an address in the body.
    case findsAddresses
    /// It shows entities as they are written, and still takes what follows a `<` for a tag.
    case swallowsTags
    case showsDefaultAsButton
    /// It takes a click on the popup, and no other action.
    case hasNoButtons
    /// It keeps only so many popups of a program, and pushes out the oldest.
    case keepsFew
    /// It keeps so few that a popup which must stay has to pass for another program's.
    case needsAliases
    /// It takes a program's popups away when that exits.
    case dropsWithSender
    /// It takes a program's popups away when that exits, but only if they name its desktop entry.
    case dropsInstalledWithSender
    /// During do-not-disturb it destroys every popup, however urgent.
    case discardsWhenUndisturbed
    /// GNOME's Settings can switch off one program's popups, or only their banners.
    case hasProgramSwitches
    /// It tells of a click only the connection that made the popup.
    case answersOnlySender
    /// A popup keeps its links and loses its actions, in its history or once the sender has gone.
    case keepsOnlyLinks
    /// Its history keeps the actions of a popup that is resident, which the sender then has to close.
    case needsResidents
    /// It can bring back a popup that it has reported as closed.
    case restoresClosed
    /// It files popups under the program's desktop entry.
    case needsEntry
    /// It gives a popup of low urgency no banner, or no place in its history.
    case hidesLowUrgency
  }

  /// Where do-not-disturb is read.
  public enum DoNotDisturbSetting: Equatable, Sendable {
    case inhibited, xfconf, dunstPaused, makoMode, swayNC, cosmicConfig
    /// The key is false during do-not-disturb.
    case gsettings(schema: String, key: String)
  }

  public var traits: Set<Trait> = []
  /// Capabilities that it declares and does not have.
  var falseCapabilities: Set<String> = []
  /// How much of a title it shows, in widths of an "a".
  var titleBreadth: Int?
  public var doNotDisturb: DoNotDisturbSetting = .inhibited
  /// The service that gives out the ids, if the server only relays to it.
  public var principal: String?
  /// How to turn do-not-disturb off.
  public var doNotDisturbMend: String = "turn it off in the notifications applet"
  /// What its user may not expect.
  public var remark: String?

  /// By the name and version that a server gives.
  static func of(_ name: String, version: String) -> Quirks {
    let numbers: [Int] = version.split(separator: ".").map { Int($0.prefix(while: \.isNumber)) ?? 0 }
    func isAtLeast(_ least: Int...) -> Bool { !numbers.lexicographicallyPrecedes(least) }
    var quirks: Quirks = table[name] ?? Quirks()
    if name == "gnome-shell" {
      if isAtLeast(44) { quirks.traits.insert(.dropsWithSender) }
      if !isAtLeast(48) { quirks.traits.insert(.needsAliases) }
      quirks.remark =
        "it keeps \(isAtLeast(48) ? "ten" : "three") popups, so older ones gather under \"Earlier\"; "
        + "low urgency gets no banner"
    }
    if name == "Plasma", isAtLeast(6, 4) {
      quirks.traits.formUnion([.keepsOnlyLinks, .squashesPictures])
      quirks.remark =
        "once newsbell has stopped, a popup opens by its link; its history leaves out low urgency"
    }
    return quirks
  }

  private static let table: [String: Quirks] = [
    "gnome-shell": Quirks(
      traits: [
        .joinsLines, .squashesPictures, .findsAddresses, .keepsFew, .answersOnlySender, .needsEntry,
        .hidesLowUrgency, .hasProgramSwitches,
      ],
      titleBreadth: 33,
      doNotDisturb: .gsettings(schema: "org.gnome.desktop.notifications", key: "show-banners"),
      principal: "org.gnome.Shell",
      doNotDisturbMend: "gsettings set org.gnome.desktop.notifications show-banners true"),
    "Plasma": Quirks(
      traits: [.needsResidents, .needsEntry, .hidesLowUrgency], titleBreadth: 60,
      remark: "its history leaves out popups of low urgency"),
    "cinnamon": Quirks(
      traits: [.findsAddresses, .squashesPictures, .dropsInstalledWithSender, .discardsWhenUndisturbed],
      doNotDisturb: .gsettings(schema: "org.cinnamon.desktop.notifications", key: "display-notifications"),
      doNotDisturbMend: "gsettings set org.cinnamon.desktop.notifications display-notifications true",
      remark: "it throws popups away during do-not-disturb, so even critical stories wait for its end"),
    "cosmic-notifications": Quirks(
      traits: [.swallowsTags, .hasNoButtons], falseCapabilities: ["body-markup", "sound"],
      doNotDisturb: .cosmicConfig, remark: "a click opens a story; it draws no buttons"),
    "Xfce Notify Daemon": Quirks(
      traits: [.showsDefaultAsButton], titleBreadth: 37, doNotDisturb: .xfconf,
      doNotDisturbMend: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -s false",
      remark: "Open opens a story; a click elsewhere only closes its popup"),
    "SwayNotificationCenter": Quirks(
      titleBreadth: 35, doNotDisturb: .swayNC, doNotDisturbMend: "swaync-client --dnd-off --inhibitors-clear"),
    "mako": Quirks(
      traits: [.restoresClosed], doNotDisturb: .makoMode, doNotDisturbMend: "makoctl mode -r do-not-disturb",
      remark: "it draws no buttons: use `makoctl invoke comments`, `mute` or `save`"),
    "dunst": Quirks(
      traits: [.answersOnlySender, .keepsOnlyLinks], doNotDisturb: .dunstPaused,
      doNotDisturbMend: "dunstctl set-paused false",
      remark: "from its history a story opens by its link: `dunstctl context`, or a click set to open_url"),
  ]
}
