import FoundationEssentials
import Model
import Text

/// What somebody wrote on a social network. It has no title, though the article that it links to may.
struct Post {
  let id: StoryID
  /// Where it can be read and answered.
  let address: String?
  let text: String?
  let author: String?
  let tags: [String]
  let time: Date?
  let likes: Int?
  let replies: Int?
  var article: (url: String, title: String?)?
  var warning: String?

  var story: Story {
    let title: String? =
      article?.title?.nonEmpty ?? (text?.trimmed.nonEmpty == nil ? author.map { "A post by \($0)" } : nil)
    // Behind a content warning, a popup shows only the warning, and a click leads to the post.
    var story = Story(
      id: id, kind: .story, title: warning.map { Story.warningPrefix + $0 } ?? title,
      url: warning == nil ? article?.url : nil, discussion: address, author: author, tags: tags, time: time,
      score: likes, comments: replies, text: text)
    story.isPost = true
    return story
  }
}
