import FoundationEssentials
import Model
import Store
import Text

/// Stories as one web page that needs nothing else: no scripts, no requests.
public enum StandalonePage {
  /// A day with more stories is written in parts, each under its heading.
  private static let longestSection: Int = 1_000

  /// `scan` hands over each entry in turn, and the page is printed as they come.
  public static func write(
    title: String, now: Date, zone: LocalZone, to print: @escaping (String) -> Void,
    scan: (_ add: (InboxEntry) -> Void) throws -> Void
  ) rethrows {
    print(opening(title: title, stamp: zone.stamp(now)).text)
    let list = StoryList(now: now, zone: zone, hasControls: false)
    var section: [InboxEntry] = []
    try scan { entry in
      let isNewDay = section.last.map { zone.day(of: $0.time) != zone.day(of: entry.time) } ?? false
      if isNewDay || section.count == longestSection { print(list.byDay(exchange(&section, with: [])).text) }
      section.append(entry)
    }
    print(section.isEmpty ? "<p class=\"empty\">Nothing yet.</p>" : list.byDay(section).text)
    print("</main>\n</body>\n</html>")
  }

  private static func opening(title: String, stamp: String) -> Markup {
    """
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="referrer" content="no-referrer">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>\(title) · newsbell</title>
    <style>
    \(trusted: PackageResources.page_css)
    </style>
    </head>
    <body>
    <main>
    <div class="heading"><div><h1>\(title)</h1><p class="hint">newsbell · \(stamp)</p></div></div>
    """
  }
}
