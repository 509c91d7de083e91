// real-desktops list SUITE [DESKTOP...]   prints those of the desktops, or of all, that this Debian has
// real-desktops tour DESKTOP              tries one, with the files of `stage`, and writes to `screenshots`

import Foundation

let arguments = Array(CommandLine.arguments.dropFirst())
let names = arguments.dropFirst(arguments.first == "list" ? 2 : 1)
let desktops = RealDesktop.all.filter { names.isEmpty || names.contains($0.name) }
guard arguments.count >= 2, desktops.count >= names.count else {
  FileHandle.standardError.write(
    Data("The desktops are: \(RealDesktop.all.map(\.name).joined(separator: " "))\n".utf8))
  exit(2)
}
if arguments[0] == "list" {
  print(desktops.filter { $0.suite == arguments[1] }.map(\.name).joined(separator: " "))
  exit(0)
}
do {
  exit(try Tour(of: desktops[0], in: FileManager.default.currentDirectoryPath).run() ? 0 : 1)
} catch {
  print("FAILED: \(desktops[0].name): \(error)")
  exit(1)
}
