import Config
import Delivery
import Feeds
import Judging
import Model
import Runtime
import Store
import Text

/// A popup's buttons, and what they do.
extension DesktopOutput {
  func actions(for message: Message, on server: ServerInfo) -> [(action: Popup.Action, label: String)] {
    guard case .story(let announcement) = message.content else {
      return [(.open, message.announcements.isEmpty ? "Open" : "Open all")]
    }
    let story: Story = announcement.story
    let feed: FeedSettings? = announcement.feed.flatMap(configuration.feed(named:))
    let unmutable: [String] = SourceKind.all.compactMap(\.site) + (feed?.domains ?? [])
    var actions: [(action: Popup.Action, label: String)] = []
    if story.url != nil { actions.append((.open, "Open")) }
    guard !server.has(.hasNoButtons) else { return actions }
    if story.separateDiscussion != nil { actions.append((.comments, "Comments")) }
    if let site = story.site, !unmutable.contains(site) { actions.append((.mute, "Mute site")) }
    let buttons: Int = actions.count { $0.action != .open || server.has(.showsDefaultAsButton) }
    let extras: [(action: Popup.Action, label: String)] =
      [(.save, "Save")] + (configuration.usesTaste ? [(.dislike, "Dislike")] : [])
    return actions + extras.prefix(max(0, 3 - buttons))
  }

  func perform(_ action: Popup.Action, on popup: ShownPopup, token: String?) async {
    switch (popup.subject, action) {
    case (.story(let id, let url, _), .open):
      await read(id, at: url, token: token, isPaced: popup.isPaced)
    case (.story(let id, _, _), .comments):
      await read(id, at: discussion(of: id), token: token, isPaced: popup.isPaced)
    case (.story(let id, _, _), .save):
      mark(id, as: .save)
    case (.story(let id, _, _), .dislike):
      mark(id, as: .dislike)
    case (.story(_, _, let site?), .mute):
      if setMuted(site, true) { await offerToUnmute(site) }
    case (.muted(let site), .undo):
      _ = setMuted(site, false)
    case (.page(let place), .open):
      await openPage(at: place, token: token, isPaced: popup.isPaced)
    case (.trouble, .open):
      await openPage(at: .troubles, token: token, isPaced: popup.isPaced)
    default:
      break
    }
  }

  private func read(_ id: StoryID, at url: String?, token: String?, isPaced: Bool) async {
    guard var url else { return }
    attempt("fill in the link of \(id)") {
      if let record = try store.story(id) {
        url = configuration.reveal(url, of: record.story, from: record.feed)
      }
    }
    guard await open(url, token: token, isPaced: isPaced) else { return }
    mark(id, as: .open)
  }

  private func mark(_ id: StoryID, as mark: Mark) {
    attempt("note that you chose to \(mark) \(id)") {
      try store.mark([id], as: mark, now: now)
      try Ranker(store: store, configuration: configuration).catchUpWithTaste()
    }
  }

  private func openPage(at place: PagePlace, token: String?, isPaced: Bool) async {
    do {
      _ = await open(try await parts.pageLink(place), token: token, isPaced: isPaced)
    } catch {
      machine.log.error("cannot show the page: \(error)")
    }
  }

  private func discussion(of id: StoryID) -> String? {
    attempt("open the comments of \(id)") {
      guard let discussion = try store.story(id)?.story.discussion else {
        throw Failure("the story is older than `history`")
      }
      return discussion
    }
  }

  private func open(_ url: String, token: String?, isPaced: Bool) async -> Bool {
    if isPaced {
      attempt("return to the usual pace") { try store.endNeglect() }
      parts.paceRestored.send()
    }
    do {
      try await parts.browser.open(url, with: settings.browser, activationToken: token)
      return true
    } catch {
      machine.log.error("cannot open the link: \(error); set `browser` in [desktop]")
      return false
    }
  }

  private func offerToUnmute(_ site: String) async {
    let notice = Notice(
      topic: "mute", title: "Muted \(site)", body: "To hear from it again: newsbell unmute site:\(site)")
    do {
      let server: ServerInfo = try await parts.server.probe(starting: false)
      var popup: Popup = await popup(
        of: Message(notice, raisedAt: now), urgency: .normal, on: server)
      popup.actions = [(.undo, "Undo")]
      try await parts.turns.pass { try await show(popup) { ShownPopup(.muted(site: site)) } }
    } catch {
      machine.log.warning("cannot offer to undo muting \(site): \(error)")
    }
  }

  private func setMuted(_ site: String, _ isMuted: Bool) -> Bool {
    let verb: String = isMuted ? "mute" : "unmute"
    let outcome: Void? = attempt("\(verb) \(site)") {
      try store.setMuted(isMuted, site: site)
      machine.log.info("\(verb)d \(site)")
    }
    return outcome != nil
  }
}
