// real-desktops INSTALLER SCREENSHOTS [DESKTOP...]

import Foundation

let arguments = Array(CommandLine.arguments.dropFirst())
let names = arguments.dropFirst(2)
let desktops = RealDesktop.all.filter { names.isEmpty || names.contains($0.name) }
guard arguments.count >= 2, desktops.count >= max(1, names.count) else {
  print("The desktops are: \(RealDesktop.all.map(\.name).joined(separator: " "))")
  exit(2)
}

let failures = desktops.count { desktop in
  do {
    return try !Tour(of: desktop, installer: arguments[0], screenshots: arguments[1]).run()
  } catch {
    print("FAILED: \(desktop.name): \(error)")
    return true
  }
}
exit(failures == 0 ? 0 : 1)
