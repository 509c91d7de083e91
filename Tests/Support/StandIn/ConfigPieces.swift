// Pieces of config that many tests need.
public let onlyNew = "[feeds.top]\nenabled = false\n[feeds.best]\nenabled = false\n"
public let onlyTop = "[feeds.new]\nenabled = false\n[feeds.best]\nenabled = false\n"
public let noLists = onlyNew + "[feeds.new]\nenabled = false\n"

public let noDesktop = "[desktop]\nenabled = false\n"
public let hook = "[outputs.hook]\ntype = 'webhook'\nurl = 'BASE/hook'\n"
