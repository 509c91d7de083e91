// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [
  .enableUpcomingFeature("ExistentialAny"),
  // An async function stays on its caller's executor, so nothing strays off the event loop.
  .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
  // The linker can drop or fold a function only if it has a section of its own.
  .unsafeFlags(["-Xfrontend", "-function-sections"], .when(configuration: .release)),
]

/// For the modules in which little time is spent.
let compact: [SwiftSetting] = strict + [.unsafeFlags(["-Osize"], .when(configuration: .release))]

func system(_ name: String, pkgConfig: String, apt: String) -> Target {
  .systemLibrary(name: name, path: "Sources/System/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

/// A pkg-config file of ours, for a library that is not to be linked as its own file says.
func own(_ file: String) -> String { "\(Context.packageDirectory)/Sources/System/\(file)" }

func module(
  _ name: String, _ dependencies: [Target.Dependency], path: String? = nil, settings: [SwiftSetting] = strict
) -> Target {
  .target(name: name, dependencies: dependencies, path: path, swiftSettings: settings)
}

func program(
  _ name: String, _ dependencies: [Target.Dependency], path: String? = nil, excluding: [String] = []
) -> Target {
  // Many specialisations are identical, and what is not exported can be dropped if nothing calls it.
  let folding: LinkerSetting = .unsafeFlags(
    ["-Xlinker", "--icf=all", "-Xlinker", "--no-export-dynamic"], .when(configuration: .release))
  return .executableTarget(
    name: name, dependencies: dependencies, path: path, exclude: excluding, swiftSettings: compact,
    linkerSettings: [folding])
}

// Each target lists every module that it imports. SwiftPM rebuilds a target only for those, and a release
// build inlines across modules, so one that is reached only indirectly would go stale.
let package = Package(
  name: "newsbell",
  products: [.executable(name: "newsbell", targets: ["newsbell"])],
  targets: [
    system("CCurl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev"),
    system("CGLib", pkgConfig: "gio-2.0", apt: "libglib2.0-dev"),
    system("CMicrohttpd", pkgConfig: "libmicrohttpd", apt: "libmicrohttpd-dev"),
    system("CNotify", pkgConfig: own("CNotify/alone.pc"), apt: "libnotify-dev"),
    system("CPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev"),
    system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    system("CSystemd", pkgConfig: "libsystemd", apt: "libsystemd-dev"),
    system("CXML", pkgConfig: own("CXML/headers.pc"), apt: "libxml2-dev"),
    .target(name: "CArguments", path: "Sources/System/CArguments"),
    .target(
      name: "CWords", path: "Sources/System/CWords",
      exclude: ["ordinary.txt", "rarity.txt", "sites.txt", "topics.txt", "vectors.bin"]),
    .target(name: "CToml", path: "Sources/System/CToml"),

    module("Text", ["CGLib"]),
    module("Model", ["Text", "CCurl"]),
    module("Runtime", ["Text", "Model", "CGLib"]),
    module("Rules", ["Text", "Model", "CGLib", "CPCRE2", "CWords"]),
    module("Settings", ["Text", "Model", "Rules", "CToml"], settings: compact),
    module(
      "Feeds", ["Text", "Model", "Runtime", "Rules", "Settings", "CCurl", "CGLib", "CXML"]),
    module(
      "Config", ["Text", "Model", "Runtime", "Rules", "Settings", "Feeds", "Delivery"], settings: compact),
    module("Store", ["Text", "Model", "Rules", "CSQLite"]),
    module("Delivery", ["Text", "Model", "Runtime", "Settings"], settings: compact),
    module("Judging", ["Text", "Model", "Runtime", "Rules", "Config", "Feeds", "Store", "Delivery"]),
    module("Timing", ["Model", "Rules", "Config", "Feeds", "Store"]),
    module(
      "Watcher",
      [
        "Text", "Model", "Runtime", "Rules", "Settings", "Config", "Feeds", "Store", "Delivery", "Judging",
        "Timing",
      ]),
    .target(
      name: "Desktop",
      dependencies: ["Text", "Model", "Runtime", "Config", "Feeds", "Store", "Delivery", "Judging"],
      resources: [.embedInCode("newsbell.svg")], swiftSettings: compact),
    module(
      "App",
      [
        "Text", "Model", "Runtime", "Rules", "Settings", "Config", "Feeds", "Store", "Delivery", "Judging",
        "Timing",
      ],
      settings: compact),
    .target(
      name: "Page",
      dependencies: [
        "Text", "Model", "Runtime", "Rules", "Settings", "Config", "Feeds", "Store", "Delivery", "Desktop",
        "App",
      ],
      resources: ["page.css", "page.js", "common.js", "stories.js", "news.js", "icon.png"].map {
        .embedInCode("Assets/" + $0)
      }, swiftSettings: compact),
    module(
      "Platform",
      [
        "Text", "Model", "Runtime", "Delivery", "Desktop", "CArguments", "CCurl", "CGLib", "CMicrohttpd",
        "CNotify",
        "CSystemd",
      ]),
    program(
      "newsbell",
      [
        "Text", "Model", "Runtime", "Rules", "Settings", "Config", "Feeds", "Store", "Delivery", "Watcher",
        "Judging", "Timing", "Desktop", "App", "Page", "Platform", "CGLib",
      ]),

    // None of these is part of the installed program.
    module("StandIn", [], path: "Tests/Support/StandIn"),
    module("Harness", ["StandIn"], path: "Tests/Support/Harness"),
    module(
      "Simulation",
      [
        "Model", "Runtime", "Settings", "Config", "Feeds", "Store", "Delivery", "Timing", "Watcher", "App",
        "StandIn",
      ],
      path: "Tests/Support/Simulation"),
    program("mock-desktop", ["CGLib"], path: "Tests/Support/MockDesktop"),
    program("demo", ["StandIn", "Harness"], path: "Tests/Demo"),
    program("real-services", ["StandIn", "Harness"], path: "Tests/Services", excluding: ["run"]),
    program("real-desktops", ["StandIn", "Harness"], path: "Tests/Desktops", excluding: ["run"]),
    program("main-job", ["StandIn", "Harness"], path: "Tests/Systems", excluding: ["run", "install"]),
    program("soak", ["Harness", "Simulation"], path: "Tests/Soak"),
    program(
      "bench",
      [
        "Text", "Judging", "Model", "Rules", "Runtime", "Config", "Feeds", "Store", "Delivery", "StandIn",
        "Harness",
        "Simulation",
      ],
      path: "Benchmarks"),
    module(
      "FuzzTargets", ["Text", "Model", "Rules", "Settings", "Config", "Feeds"], path: "Tests/Fuzz/Targets"),
    .testTarget(
      name: "UnitTests",
      dependencies: [
        "Text", "Model", "Runtime", "Rules", "Settings", "Config", "Feeds", "Store", "Delivery", "Watcher",
        "Judging", "Timing", "Desktop", "App", "Page", "Platform",
        "StandIn", "Simulation", "FuzzTargets",
      ], swiftSettings: strict),
    .testTarget(
      name: "EndToEndTests",
      dependencies: ["Rules", "Settings", "Config", "StandIn", "Harness", "Simulation"], swiftSettings: strict
    ),
  ],
  cxxLanguageStandard: .cxx17
)

// libFuzzer brings its own `main`, so this links only under the sanitizer that Tests/Fuzz/run asks for.
if Context.environment["NEWSBELL_FUZZ"] != nil {
  package.targets.append(
    .executableTarget(
      name: "fuzz", dependencies: ["FuzzTargets"], path: "Tests/Fuzz/Driver", swiftSettings: strict))
}
