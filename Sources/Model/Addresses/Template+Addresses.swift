import Text

extension Template {
  /// An address as people type or paste it: the scheme may be missing, or be a feed reader's `feed:`.
  public init?(typedAddress typed: String) {
    let text = typed.trimmed
    let bare: Substring = text.trimmingPrefix("feed://").trimmingPrefix("feed:")
    let isHostFirst =
      !bare.contains("://") && bare.first != "." && bare.prefix { $0 != "/" }.contains(".")
    guard
      let address = Link.webAddress(isHostFirst ? "https://" + bare : String(bare))
        ?? (text.hasPrefix("${") ? text : nil),
      Link(address) != nil || !Template(address).names.isEmpty
    else { return nil }
    self.init(address)
  }

  /// An address from outside, in which `${NAME}` must not come to stand for a secret.
  public init(literalAddress address: String) {
    self.init(address.replacing("${", with: "$%7B"))
  }

  /// Equal for addresses of the same feed.
  public var feedIdentity: String { Link(text)?.identity ?? text }
}

extension Link {
  public init?(typed: String) {
    guard let address = Template(typedAddress: typed) else { return nil }
    self.init(address.text)
  }
}
