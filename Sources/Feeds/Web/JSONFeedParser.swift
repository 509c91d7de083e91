import Model
import Text

/// Reads JSON Feed 1.0 and 1.1.
enum JSONFeedParser {
  static func parse(_ bytes: [UInt8], base: String?) throws(Failure) -> WebFeed {
    guard let root = try JSON.node(from: bytes).object, let items = root["items"]?.array else {
      throw Failure("it is JSON but not a JSON Feed; for other JSON, set source = \"json\"")
    }
    var feed = WebFeed()
    feed.name = root.string("title").map(WebFeed.Markup.plain)
    let feedAuthors: [String] = WebFeed.sharedAuthors(authors(of: root))
    feed.entries = items.objects(limit: Listing.entryLimit + 1).map { item in
      let authors: [String] = authors(of: item)
      return WebFeed.Entry(
        guid: item.string("id")?.nonEmpty, title: item.string("title").map(WebFeed.Markup.unknown),
        link: item.string("url")?.nonEmpty ?? item.string("external_url"),
        authors: authors.isEmpty ? feedAuthors : authors,
        tags: item["tags"]?.strings(limit: Story.nameLimit) ?? [],
        published: item.string("date_published"), updated: item.string("date_modified"),
        content: item.string("content_html").map(WebFeed.Markup.html),
        summary: (item.string("content_text") ?? item.string("summary")).map(WebFeed.Markup.plain),
        image: item.string("image") ?? item.string("banner_image"),
        enclosure: item["attachments"]?.array?[0]?.object?.string("url"), base: base)
    }
    return feed
  }

  private static func authors(of object: JSONObject) -> [String] {
    let people: [JSONObject] = object["authors"]?.array?.objects(limit: Story.nameLimit) ?? []
    return (people.isEmpty ? [object["author"]?.object].compactMap { $0 } : people).compactMap {
      $0.string("name")
    }
  }
}
