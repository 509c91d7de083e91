import Foundation
import Harness
import StandIn

/// One login to a desktop, and what a user would try there.
final class Tour {
  private static let longTitle =
    "Researchers explain why databases quietly corrupt themselves during power failures"

  private let desktop: RealDesktop
  private let screenshots: String
  private let sandbox: Sandbox
  private let session: DesktopSession
  private let screen: Screen
  private var parts: [Child] = []
  private var daemon: Child?
  private var lastID = 0

  init(of desktop: RealDesktop, in folder: String) throws {
    self.desktop = desktop
    screenshots = folder + "/screenshots"
    sandbox = try Sandbox()
    sandbox.environment.merge(desktop.environment) { $1 }
    sandbox.environment.merge(["LIBGL_ALWAYS_SOFTWARE": "1", "NO_AT_BRIDGE": "1"]) { $1 }
    session = try DesktopSession(in: sandbox)
    screen = try Screen(in: sandbox, region: desktop.region, isDark: desktop.isDark)
    try install(with: folder + "/stage/install")
    for (name, body) in desktop.tools { _ = try sandbox.script("bin/" + name, body) }
    for (path, text) in desktop.files { try sandbox.write(text, to: path) }
    let logind = (
      "/usr/bin/python3 -m dbusmock --system --template logind", "gdbus wait -y -t 30 org.freedesktop.login1"
    )
    for (start, ready) in [logind] + desktop.parts {
      let part = try Child(["bash", "-c", "exec " + start], environment: sandbox.environment)
      parts.append(part)
      guard try sandbox.shell(ready).status == 0 else {
        throw HarnessError("\(start) failed: \(part.errors)")
      }
    }
  }

  /// Returns whether every check passed.
  func run() throws -> Bool {
    var checks: [(String, () throws -> Void)] = [
      ("welcome", theFirstPopupOpensTheInbox), ("title", aLongTitleCanBeReadAndClicked),
      ("picture", aPictureKeepsItsShape),
      ("restart", aClickOpensAfterARestart), ("undisturbed", doNotDisturbHoldsStoriesForADigest),
    ]
    if desktop.recall != nil { checks.append(("history", aClickOpensFromTheHistory)) }
    if desktop.keeps != nil { checks.append(("crowd", whatIsPushedOutIsOneClickAway)) }
    if has(.hasPortal) { checks.append(("token", aCriticalStoryOpensByThePortalWithAToken)) }
    if has(.hasProgramSwitch) || has(.discardsWhenUndisturbed) {
      checks.append(("held", whatWouldBeThrownAwayIsHeld))
    }
    checks += [("once", aOneOffRunLeavesAWayToTheStory), ("doctor", doctorKnowsIt)]
    try configure()

    return try checks.count { name, check in
      defer { fflush(nil) }
      // GNOME keeps a banner up for as long as the pointer rests.
      try sandbox.shell("\(desktop.tidy); : >~/opened; sleep 3")
      do {
        try check()
        print("ok: \(desktop.name) \(name)")
        return false
      } catch {
        try look("\(name)-failed")
        print("FAILED: \(desktop.name) \(name): \(error)\n\((daemon?.errors ?? "").suffix(300))")
        return true
      }
    } == 0
  }

  private func theFirstPopupOpensTheInbox() throws {
    daemon = try sandbox.startDaemon()
    try screen.waitFor("running")
    try look("welcome")
    try open("running", expecting: "http://127.0.0.1:")
  }

  private func aLongTitleCanBeReadAndClicked() throws {
    let link = try announce(Self.longTitle)
    try screen.waitFor(Self.longTitle)
    try look("title")
    try open("Researchers", expecting: link)
  }

  private func aPictureKeepsItsShape() throws {
    try sandbox.shell(
      "convert -size 400x200 xc:white -fill '#00ff00' -draw 'circle 200,100 200,15' ~/disc.png")
    sandbox.internet["/disc.png"] = Reply(
      data: try Data(contentsOf: URL(filePath: sandbox.folder + "/disc.png")))
    sandbox.internet["/blog"] = RSSFeed.reply([
      RSSFeed.Entry("Perfectly round", extra: "<enclosure type='image/png' url='/disc.png'/>")
    ])
    try sandbox.run("poll", "blog")
    try screen.waitFor("Perfectly round")
    try look("picture")
    let size = try screen.greenSize()
    try open("Perfectly", expecting: "https://blog.example/perfectlyround")
    guard size.width > 8, abs(size.width - size.height) <= 2 else { throw HarnessError("a disc is \(size)") }
  }

  private func aClickOpensAfterARestart() throws {
    let link = try announce("Survivor of a restart")
    try screen.waitFor("Survivor")
    try daemon?.stop()
    daemon = try sandbox.startDaemon()
    try sandbox.shell("sleep 1")
    if has(.listsWhatIsRestored) { try sandbox.shell(desktop.recall ?? "") }
    try screen.waitFor("Survivor")
    try look("restart")
    try has(.restartLeavesOnlyLinks) ? follow(link) : open("Survivor", expecting: link)
  }

  private func aClickOpensFromTheHistory() throws {
    try configure(timeout: "2s")
    let link = try announce("Forgotten in the history")
    try configure()
    try sandbox.shell("point 30 400; sleep 8; \(desktop.recall ?? "")")
    try screen.waitFor("Forgotten")
    try look("history")
    try has(.recallsOnlyLinks) ? follow(link) : open(desktop.recalledOpener ?? "Forgotten", expecting: link)
  }

  private func doNotDisturbHoldsStoriesForADigest() throws {
    try sandbox.shell(desktop.disturbNot + "; sleep 2")
    let titles = ["Patient compilers", "Quiet kernels", "Humble routers", "Modest parsers", "Gentle linkers"]
    for title in titles { try announce(title) }
    let status = try sandbox.run("status").output
    try sandbox.shell(desktop.disturb)
    guard status.contains("do not disturb") else { throw HarnessError("nothing is held: \(status)") }
    try screen.waitFor("more", within: 90)
    try look("digest")
    try open("more", expecting: "http://127.0.0.1:")
    try expectPage(toList: titles)
  }

  private func whatIsPushedOutIsOneClickAway() throws {
    let link = try announce("Urgent vulnerability")
    let titles = (1...(desktop.keeps ?? 0) + 2).map { "Filler number \($0)" }
    for title in titles { try announce(title) }
    try sandbox.shell(desktop.recall ?? "")
    try screen.waitFor("Earlier")
    try look("crowd")
    // Where three are kept, a critical story is not among them.
    if desktop.keeps == 3 { try open("Urgent", expecting: link) }
    try sandbox.shell(": >~/opened")
    try open("Earlier", expecting: "http://127.0.0.1:")
    try expectPage(toList: Array(titles.prefix(2)))
    try sandbox.shell("sleep 1; \(desktop.tidy); sleep 1")
  }

  private func aCriticalStoryOpensByThePortalWithAToken() throws {
    let link = try announce("Urgent outage")
    try open("Urgent", expecting: link)
    let token = sandbox.read("token")
    guard token.count > 1, token != "no portal\n" else { throw HarnessError("its token is \(token)") }
  }

  private func whatWouldBeThrownAwayIsHeld() throws {
    let program =
      "gsettings set org.gnome.desktop.notifications.application:/org/gnome/desktop/notifications/application/newsbell/ enable"
    let (off, on) =
      has(.hasProgramSwitch) ? (program + " false", program + " true") : (desktop.disturbNot, desktop.disturb)
    try sandbox.shell(off + "; sleep 1")
    let link = try announce("Urgent recall")
    let report = try sandbox.run("doctor").output
    try sandbox.shell(on)
    guard report.contains("stories are held") else { throw HarnessError(report) }
    try screen.waitFor("Urgent recall")
    try look("held")
    try open("recall", expecting: link)
  }

  private func aOneOffRunLeavesAWayToTheStory() throws {
    try daemon?.stop()
    let link = try announce("Unattended delivery", by: ["run", "--once"])
    try screen.waitFor("Unattended" + (has(.hasNoLinks) ? " newsbell open" : ""))
    try look("once")
    guard !has(.hasNoLinks) else { return }
    try follow(link)
    guard desktop.name == "gnome-43" else { return }
    try announce("Another delivery", by: ["run", "--once"])
    try sandbox.shell(": >~/opened")
    try open("Another", expecting: "http://127.0.0.1:")
    guard try sandbox.run("status").output.contains("not running") else {
      throw HarnessError("a daemon runs")
    }
  }

  private func doctorKnowsIt() throws {
    let report = try sandbox.run("doctor").output
    try report.write(toFile: "\(screenshots)/\(desktop.name)-doctor.txt", atomically: true, encoding: .utf8)
    guard report.contains("notification server: " + desktop.server) else { throw HarnessError(report) }
    try screen.waitFor("test popup")
  }

  private func has(_ habit: RealDesktop.Habit) -> Bool { desktop.habits.contains(habit) }

  /// With a browser that only notes what it is asked to open, whoever asks. The portal goes by its desktop entry.
  private func install(with installer: String) throws {
    let browser = try sandbox.script(
      "browser", #"echo "$XDG_ACTIVATION_TOKEN" >~/token; echo "$1" >>~/opened"#)
    _ = try sandbox.script("bin/xdg-open", #"XDG_ACTIVATION_TOKEN='no portal' exec ~/browser "$1""#)
    sandbox.environment["PATH"] = "\(sandbox.folder)/bin:\(sandbox.environment["PATH"] ?? "")"
    try sandbox.write(
      "[Desktop Entry]\nType=Application\nName=Browser\nStartupNotify=true\nExec=\(browser) %u\nMimeType=x-scheme-handler/https;",
      to: ".local/share/applications/browser.desktop")
    try sandbox.write(
      "[Default Applications]\nx-scheme-handler/https=browser.desktop\nx-scheme-handler/http=browser.desktop\n",
      to: ".config/mimeapps.list")
    let outcome = try sandbox.shell(installer)
    guard outcome.status == 0 else { throw HarnessError("cannot install: \(outcome.errors)") }
  }

  private func configure(timeout: String = "never") throws {
    if sandbox.internet["/blog"] == nil { sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"]) }
    try sandbox.configure(
      onlyNew + """
        [desktop]
        per_hour = 0
        timeout = '\(timeout)'
        [feeds.blog]
        url = 'BASE/blog'
        [[rule]]
        name = 'by Ada'
        when = 'by:ada'
        [[rule]]
        when = 'urgent'
        urgency = 'critical'
        """)
  }

  /// Returns its link.
  @discardableResult
  private func announce(_ title: String, by command: [String] = ["poll", "new"]) throws -> String {
    lastID += 1
    sandbox.internet.post(Item(lastID, title, score: 128))
    try sandbox.start(command).wait()
    return "https://example.org/\(lastID)\n"
  }

  private func open(_ word: String, expecting link: String) throws {
    try screen.click(on: desktop.opener ?? word, button: desktop.button)
    if has(.stacksItsList), try sandbox.shell("sleep 2; test -s ~/opened").status != 0 {
      try screen.click(on: word)
    }
    try expectOpened(link)
  }

  private func follow(_ link: String) throws {
    try screen.click(on: "exam", button: desktop.linkButton)
    try expectOpened(link)
  }

  private func expectOpened(_ link: String) throws {
    try eventually("\(link) opens, not \(sandbox.read("opened"))", within: 20) {
      sandbox.read("opened").hasPrefix(link)
    }
  }

  private func expectPage(toList titles: [String]) throws {
    let page = try PageClient(link: String(sandbox.read("opened").dropLast()), in: sandbox)
    if let missing = titles.first(where: { !page.landing.contains($0) }) {
      throw HarnessError("the page lacks \(missing)")
    }
  }

  private func look(_ name: String) throws {
    try screen.save(to: "\(screenshots)/\(desktop.name)-\(name).png")
  }
}
