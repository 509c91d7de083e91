import Text

extension Link {
  /// Those that `identity` has to keep, since its recipe is fixed.
  private static let campaignPrefixes: [String] = [
    "wt_mc=", "wt_zmc=", "wt.mc_id=", "wt.tsrc=", "wtmc=", "mtm_", "pk_campaign=", "pk_kwd=", "pk_source=",
    "pk_medium=", "at_medium=", "at_campaign=", "xtor=", "ncid=", "cmpid=", "ocid=", "srsltid=",
  ]

  /// The address that a redirect of Google Alerts or Bing News leads to, and without a campaign's parameters.
  public static func direct(_ address: String) -> String {
    guard address.contains(byte: UInt8(ascii: "?")) else { return address }
    let target: String = Link(address)?.redirectTarget ?? address
    let (page, fragment) = target.cut(at: "#").map { ($0.before, "#" + $0.after) } ?? (target, "")
    guard let (path, query) = page.cut(at: "?") else { return target }
    let all: [Substring] = query.split(separator: "&")
    let kept: [Substring] = all.filter { !campaignPrefixes.contains(where: $0.lowercased().hasPrefix) }
    guard kept.count < all.count else { return target }
    return path + (kept.isEmpty ? "" : "?" + kept.joined(separator: "&")) + fragment
  }

  private var redirectTarget: String? {
    let isRedirect =
      site.hasPrefix("google.") && path == "/url" || site == "bing.com" && path == "/news/apiclick.aspx"
    guard isRedirect, let parameters = query?.split(separator: "&").compactMap({ $0.cut(at: "=") }) else {
      return nil
    }
    return parameters.filter { $0.before == "url" || $0.before == "q" }
      .compactMap { $0.after.percentDecoded.flatMap(Self.webAddress) }.first
  }
}
