/// Replies of Lobsters, whose stand-in is at /lobsters.
public enum FakeLobsters {
  public static func story(_ key: String, _ title: String, score: Int = 1, url: String? = nil) -> String {
    jsonObject([
      "short_id": jsonString(key), "title": jsonString(title),
      "url": jsonString(url ?? "https://example.org/\(key)"),
      "comments_url": jsonString("https://lobste.rs/s/\(key)/slug"), "submitter_user": "\"ada\"",
      "created_at": "\"2026-03-02T06:00:00.000-06:00\"", "score": String(score), "comment_count": "2",
      "description": "\"\"", "tags": "[\"rust\",\"web\"]",
    ])
  }

  public static func page(_ stories: [String]) -> Reply { Reply("[" + stories.joined(separator: ",") + "]") }
}
