// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [
  .treatAllWarnings(as: .error),
  .enableUpcomingFeature("ExistentialAny"),
  // An async function stays on its caller's executor, so nothing strays off the event loop.
  .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
]

func system(_ name: String, pkgConfig: String, apt: String) -> Target {
  .systemLibrary(name: name, path: "Sources/System/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

func module(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
  .target(name: name, dependencies: dependencies, path: path, swiftSettings: strict)
}

func program(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
  .executableTarget(name: name, dependencies: dependencies, path: path, swiftSettings: strict)
}

let package: Package = Package(
  name: "newsbell",
  products: [.executable(name: "newsbell", targets: ["newsbell"])],
  targets: [
    system("CCurl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev"),
    system("CGLib", pkgConfig: "gio-2.0", apt: "libglib2.0-dev"),
    system("CNotify", pkgConfig: "libnotify", apt: "libnotify-dev"),
    system("CPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev"),
    system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    system("CSystemd", pkgConfig: "libsystemd", apt: "libsystemd-dev"),
    system("CXML", pkgConfig: "libxml-2.0", apt: "libxml2-dev"),
    .target(name: "CToml", path: "Sources/System/CToml"),

    module("Text", ["CGLib"]),
    module("Model", ["Text", "CCurl"]),
    module("Surroundings", ["Model", "CGLib"]),
    module("Rules", ["Model", "CGLib", "CPCRE2"]),
    module("Config", ["Model", "Rules", "CToml"]),
    module("Feeds", ["Model", "Rules", "Surroundings", "CXML", "CCurl", "CGLib"]),
    module("Store", ["Model", "CSQLite"]),
    .target(
      name: "Delivery", dependencies: ["Model", "Surroundings"],
      resources: [.embedInCode("Desktop/newsbell.svg")],
      swiftSettings: strict),
    module("Watcher", ["Config", "Feeds", "Store", "Delivery"]),
    module("Platform", ["Surroundings", "Delivery", "CCurl", "CGLib", "CNotify", "CSystemd"]),
    program("newsbell", ["Watcher", "Platform"]),

    // None of these is part of the installed program.
    module("StandIn", [], path: "Tests/Support/StandIn"),
    module("Harness", ["StandIn"], path: "Tests/Support/Harness"),
    module("Simulation", ["Watcher", "StandIn"], path: "Tests/Support/Simulation"),
    program("mock-desktop", ["CGLib"], path: "Tests/Support/MockDesktop"),
    program("demo", ["Harness"], path: "Tests/Demo"),
    program("soak", ["Harness", "Simulation"], path: "Tests/Soak"),
  ],
  cxxLanguageStandard: .cxx17
)
