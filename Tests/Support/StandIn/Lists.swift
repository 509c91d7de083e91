// Config text that turns off some of the Hacker News lists that are on by default.
public let onlyNew = "[feeds.top]\nenabled = false\n[feeds.best]\nenabled = false\n"
public let onlyTop = "[feeds.new]\nenabled = false\n[feeds.best]\nenabled = false\n"
public let noLists = onlyNew + "[feeds.new]\nenabled = false\n"
