import App
import FoundationEssentials
import Model
import Platform
import Store
import Text

extension Option {
  fileprivate static let revoke: Option = Option(name: "revoke", summary: "stop admitting the device")
}

extension Command {
  static let pair: Command = Command(
    name: "pair", operands: Operands(synopsis: "[NAME]", count: 0...1), options: [.revoke],
    summary: "let a phone or another computer use the page",
    details: """
      Prints a link under `url` in [web], and its QR code. The device that opens it is admitted until it is revoked, in \
      place of any that had its name. The link works once, for ten minutes. With no name, it lists the devices.
      """,
    examples: ["pair phone", "pair --revoke phone", "pair"]
  ) { context in
    guard let typed = context.arguments.operands.first else {
      guard !context.arguments.has(.revoke) else {
        throw UsageError("NAME is missing; usage: newsbell pair --revoke NAME")
      }
      return try context.listDevices()
    }
    guard let name = typed.oneLine.trimmed.nonEmpty, name.utf8.count <= 60 else {
      throw UsageError("give the device a short name, such as phone")
    }
    guard !context.arguments.has(.revoke) else {
      return context.report(try context.actions.revoke(device: name)) { ["revoked": $0.name] }
    }
    let link: String = try context.actions.invite(device: name)
    context.say(link, json: ["name": name, "url": link])
    if !context.wantsJSON { await context.printQRCode(of: link) }
    context.console.flush()
    let port: Int = try context.pagePort()
    context.console.remark(
      "Open it on that device within ten minutes. Your proxy should lead to 127.0.0.1:\(port).")
    try await context.holdPort(port)
    if let (cause, mend) = await SocketUnit(port: port, runner: context.spawner).weakness() {
      context.log.warning(
        "\(cause), so the page may be away, and another user could take its place; run: \(mend)")
    }
    return .success
  }
}

extension Context {
  fileprivate func listDevices() throws -> ExitCode {
    let devices: [(name: String, pairedAt: Date)] = try store().devices()
    for (name, time) in devices {
      say("\(name), since \(zone.stamp(time))", json: DeviceLine(name: name, paired: time))
    }
    if devices.isEmpty { console.remark("No device is paired; `newsbell pair NAME` admits one.") }
    return .success
  }
}

private struct DeviceLine: Encodable {
  let name: String
  let paired: Date
}
