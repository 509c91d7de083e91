import Delivery
import Model
import Runtime
import Text

/// Writes each announcement to standard output.
@EventLoop
final class PrintOutput: Output {
  private let context: Context

  init(context: Context) {
    self.context = context
  }

  func deliver(_ message: Message) {
    for announcement in message.announcements {
      if context.wantsJSON {
        context.console.print(JSON.encode(announcement))
      } else {
        let title: StyledText = StoryTable.title(of: announcement.story)
        context.console.print(
          StoryTable.line(
            announcement, title: title, width: context.console.isStyled ? context.console.width : nil,
            now: context.clock.now))
      }
    }
    context.console.flush()
  }
}
