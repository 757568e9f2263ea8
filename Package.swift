// swift-tools-version: 6.2
import PackageDescription

let strictSwift: [SwiftSetting] = [.treatAllWarnings(as: .error)]
let strictC: [CSetting] = [
    .define("_GNU_SOURCE"), .enableWarning("all"), .enableWarning("extra"), .treatAllWarnings(as: .error),
]

func module(_ name: String, _ dependencies: [Target.Dependency] = []) -> Target {
    .target(name: name, dependencies: dependencies, swiftSettings: strictSwift)
}

func cModule(_ path: String, _ dependencies: [Target.Dependency] = [], links: [String] = []) -> Target {
    .target(
        name: String(path.split(separator: "/")[1]), dependencies: dependencies, path: path,
        cSettings: strictC,
        linkerSettings: links.map { .linkedLibrary($0) })
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name + "Tests", dependencies: dependencies, swiftSettings: strictSwift)
}

/// The harness is a test target, so that no ordinary build pays for it. 'make fuzz' makes a program of it.
func fuzzHarness(_ dependencies: [Target.Dependency]) -> Target {
    Context.environment["TILTWIRE_FUZZ"] == nil
        ? .testTarget(
            name: "FuzzTests", dependencies: dependencies, path: "Tests/Fuzz/Harness",
            exclude: ["Fuzzer.swift"], swiftSettings: strictSwift)
        : .executableTarget(
            name: "tiltwire-fuzz", dependencies: dependencies, path: "Tests/Fuzz/Harness",
            exclude: ["KeptInputTests.swift"], swiftSettings: strictSwift)
}

let package = Package(
    name: "tiltwire",
    products: [
        .executable(name: "tiltwire", targets: ["tiltwire"]),
        .executable(name: "tiltwire-bench", targets: ["tiltwire-bench"]),
        .library(name: "Remote", targets: ["Remote"]),
    ],
    targets: [
        .systemLibrary(name: "CEvdev", path: "CSources/CEvdev", pkgConfig: "libevdev"),
        .systemLibrary(name: "COpenSSL", path: "CSources/COpenSSL"),
        .systemLibrary(name: "CSQLite", path: "CSources/CSQLite"),
        .systemLibrary(name: "CJansson", path: "CSources/CJansson"),
        .systemLibrary(name: "CZlib", path: "CSources/CZlib"),
        .systemLibrary(name: "CQRCode", path: "CSources/CQRCode"),
        cModule("CSources/CEngine", ["CEvdev"], links: ["ev", "evdev"]),
        cModule("CSources/CSecure", links: ["ev", "ssl", "crypto", "wslay", "http_parser"]),
        cModule("CSources/CDatagramTLS", links: ["ssl", "crypto"]),
        cModule("CSources/CAssets"),
        cModule("CSources/CAvahi"),

        module("Basics"),
        module("Posix", ["Basics"]),
        module("Arguments", ["Basics", "Posix"]),
        module("Commands", ["Basics"]),
        module("Store", ["Basics", "Posix", "CSQLite"]),
        module("ControlSocket", ["Basics", "Posix", "Store"]),
        module("Discovery", ["Basics", "CAvahi", "Posix"]),
        module("Wire"),
        module("Motion", ["Basics"]),
        module("Controls", ["Basics", "CEvdev", "Motion", "Wire"]),
        module(
            "Profiles",
            ["Basics", "Commands", "CJansson", "Controls", "CZlib", "Motion", "Posix", "Store", "Wire"]),
        module("Recording", ["Basics", "Motion", "Wire"]),
        module("Engine", ["Basics", "CEngine", "Posix"]),
        module("Input", ["Basics", "CEngine", "CEvdev", "Controls", "Engine", "Motion", "Posix", "Wire"]),
        module("DSU", ["Basics", "CEvdev", "Controls", "CZlib", "Motion"]),
        module("DSUService", ["DSU", "Engine"]),
        module("Relay", ["Basics", "COpenSSL"]),
        module("RelayControl", ["Basics", "Commands", "COpenSSL", "Posix", "Relay", "Store"]),
        module("DatagramTLS", ["Basics", "CDatagramTLS", "COpenSSL"]),
        module("Link", ["DatagramTLS", "Motion", "Posix", "Store", "Wire"]),
        module("Remote", ["Discovery", "Link"]),
        module("Pairing", ["Commands", "COpenSSL", "CQRCode", "DatagramTLS", "Motion", "Posix", "Store"]),
        module("Tokens", ["Commands", "Pairing", "Posix", "Store"]),
        module("Phones", ["Commands", "Pairing", "Posix"]),
        module("NativeService", ["DatagramTLS", "Engine", "Input", "Pairing", "WebServer"]),
        module("WebServer", ["Basics", "CSecure", "Engine", "Posix"]),
        module(
            "WebService",
            [
                "CAssets", "Commands", "Engine", "Input", "Pairing", "Phones", "Profiles", "Store", "Tokens",
                "WebServer",
            ]),
        module("Diagnosis", ["Basics"]),
        module("Doctor", ["ControlSocket", "Diagnosis", "Discovery", "RelayControl", "WebService"]),
        module(
            "Host",
            [
                "Commands", "ControlSocket", "Discovery", "DSUService", "Engine", "Input", "NativeService",
                "Doctor", "Pairing",
                "RelayControl", "Store", "WebService",
            ]),
        .executableTarget(
            name: "tiltwire",
            dependencies: [
                "Arguments", "ControlSocket", "Discovery", "Host", "Link", "Pairing", "Recording",
                "RelayControl", "Remote",
            ],
            swiftSettings: strictSwift),

        .target(
            name: "AimQuality", dependencies: ["Motion", "Seeded"], path: "Benchmarks/AimQuality",
            swiftSettings: strictSwift),
        cModule("Benchmarks/CProbe", ["CEvdev"], links: ["evdev", "ssl", "crypto"]),
        .target(
            name: "Measurement", dependencies: ["Basics"], path: "Benchmarks/Measurement",
            swiftSettings: strictSwift),
        .executableTarget(
            name: "tiltwire-bench",
            dependencies: [
                "AimQuality", "Arguments", "CProbe", "Link", "Measurement", "Motion", "Posix", "Wire",
            ],
            path: "Benchmarks/Runner", swiftSettings: strictSwift),

        .target(name: "Seeded", path: "Tests/Seeded", swiftSettings: strictSwift),
        tests("Basics", ["Arguments", "Basics", "Commands"]),
        tests("Controls", ["Controls", "Profiles", "Seeded"]),
        tests("Diagnosis", ["Diagnosis"]),
        tests("DSU", ["DSU", "Seeded"]),
        tests("Motion", ["AimQuality", "Motion", "Seeded"]),
        tests("Pairing", ["Pairing", "WebService"]),
        tests("Profiles", ["Profiles"]),
        tests("Recording", ["Recording", "Seeded"]),
        tests("Wire", ["Seeded", "Wire"]),
        tests("Measurement", ["Basics", "Measurement"]),
        tests("Remote", ["Controls", "Profiles", "Remote", "Seeded"]),
        tests("Relay", ["Basics", "Relay", "Seeded"]),
        .systemLibrary(name: "CLibSSL", path: "Tests/Fuzz/CLibSSL"),
        fuzzHarness(["Arguments", "CLibSSL", "DSU", "Link", "Profiles", "Recording", "Relay", "WebServer"]),
    ],
    cLanguageStandard: .gnu2x
)
