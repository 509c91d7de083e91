/// What differs between notification servers, beyond the capabilities that they declare.
public struct Quirks: Equatable, Sendable {
  public enum Trait: Sendable {
    /// It shows a body's lines as one.
    case joinsLines
    /// It stretches a picture to a square.
    case squashesPictures
    /// It makes a link of an address in the body.
    case findsAddresses
    case showsDefaultAsButton
    /// It keeps three popups of a program, and pushes out the oldest.
    case keepsFew
    /// It tells of a click only the connection that made the popup.
    case answersOnlySender
    /// Its history keeps a popup's links, and loses its actions.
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
  public enum DoNotDisturbSetting: Sendable {
    case inhibited, gsettings, xfconf, dunstPaused, makoMode
  }

  public var traits: Set<Trait> = []
  /// How much of a title it shows, as `String.breadth` measures.
  public var titleBreadth: Int?
  public var doNotDisturb: DoNotDisturbSetting = .inhibited
  /// The service that gives out the ids, if the server only relays to it.
  public var principal: String?
  /// How to turn do-not-disturb off.
  public var doNotDisturbMend: String = "turn it off in the notifications applet"
  /// What its user may not expect.
  public var remark: String?

  /// By the name that the server gives.
  static let table: [String: Quirks] = [
    "gnome-shell": Quirks(
      traits: [
        .joinsLines, .squashesPictures, .findsAddresses, .keepsFew, .answersOnlySender, .needsEntry,
        .hidesLowUrgency,
      ],
      titleBreadth: 33, doNotDisturb: .gsettings, principal: "org.gnome.Shell",
      doNotDisturbMend: "gsettings set org.gnome.desktop.notifications show-banners true",
      remark: "it keeps three popups, so older ones gather under \"Earlier\"; low urgency gets no banner"),
    "Plasma": Quirks(
      traits: [.needsResidents, .needsEntry, .hidesLowUrgency], titleBreadth: 60,
      remark: "its history leaves out popups of low urgency"),
    "Xfce Notify Daemon": Quirks(
      traits: [.showsDefaultAsButton], titleBreadth: 37, doNotDisturb: .xfconf,
      doNotDisturbMend: "xfconf-query -c xfce4-notifyd -p /do-not-disturb -s false",
      remark: "Open opens a story; a click elsewhere only closes its popup"),
    "mako": Quirks(
      traits: [.restoresClosed], doNotDisturb: .makoMode, doNotDisturbMend: "makoctl mode -r do-not-disturb",
      remark: "it draws no buttons: use `makoctl invoke comments`, `mute` or `save`"),
    "dunst": Quirks(
      traits: [.answersOnlySender, .keepsOnlyLinks], doNotDisturb: .dunstPaused,
      doNotDisturbMend: "dunstctl set-paused false",
      remark: "from its history a story opens by its link: `dunstctl context`, or a click set to open_url"),
  ]
}
