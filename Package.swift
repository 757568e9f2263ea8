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
        module("Commands", ["Basics", "CJansson"]),
        module("Store", ["Basics", "CSQLite", "Posix"]),
        module("ControlSocket", ["Basics", "Posix", "Store"]),
        module("Discovery", ["Basics", "CAvahi", "Posix"]),
        module("Wire"),
        module("Motion", ["Basics"]),
        module("Controls", ["Basics", "CEvdev", "Motion", "Wire"]),
        module(
            "Profiles",
            ["Basics", "CJansson", "Commands", "Controls", "CZlib", "Motion", "Posix", "Store", "Wire"]),
        module("Recording", ["Basics", "Motion", "Wire"]),
        module("Engine", ["Basics", "CEngine", "Posix"]),
        module("Input", ["Basics", "CEngine", "CEvdev", "Controls", "Engine", "Motion", "Posix", "Wire"]),
        module("DSU", ["Basics", "CEvdev", "Controls", "CZlib", "Motion"]),
        module("DSUService", ["Basics", "Controls", "DSU", "Engine", "Posix"]),
        module("Relay", ["Basics", "COpenSSL"]),
        module("RelayControl", ["Basics", "Commands", "COpenSSL", "Posix", "Relay", "Store"]),
        module("DatagramTLS", ["Basics", "CDatagramTLS", "COpenSSL"]),
        module("Link", ["Basics", "DatagramTLS", "Motion", "Posix", "Store", "Wire"]),
        module("Remote", ["Basics", "Discovery", "Link", "Motion", "Posix", "Store", "Wire"]),
        module(
            "Pairing",
            ["Basics", "Commands", "COpenSSL", "CQRCode", "DatagramTLS", "Motion", "Posix", "Store"]),
        module("Tokens", ["Basics", "Commands", "Pairing", "Posix", "Store"]),
        module("Phones", ["Basics", "Commands", "Pairing", "Posix"]),
        module(
            "NativeService",
            ["Basics", "Controls", "DatagramTLS", "Engine", "Input", "Pairing", "Posix", "Wire"]),
        module("WebServer", ["Basics", "CSecure", "Engine", "Posix"]),
        module(
            "WebService",
            [
                "Basics", "CAssets", "Commands", "Controls", "Engine", "Input", "Motion", "Pairing", "Phones",
                "Posix", "Profiles", "Store", "Tokens", "WebServer", "Wire",
            ]),
        module("Diagnosis", ["Basics"]),
        module(
            "Doctor",
            [
                "Basics", "ControlSocket", "Diagnosis", "Discovery", "Engine", "Input", "Pairing", "Posix",
                "RelayControl", "Store", "WebServer", "WebService",
            ]),
        module(
            "Host",
            [
                "Basics", "Commands", "Controls", "ControlSocket", "Diagnosis", "Discovery", "Doctor",
                "DSUService", "Engine", "Input", "Motion", "NativeService", "Pairing", "Phones", "Posix",
                "Profiles", "RelayControl", "Store", "Tokens", "WebService",
            ]),
        .executableTarget(
            name: "tiltwire",
            dependencies: [
                "Arguments", "Basics", "Commands", "Controls", "ControlSocket", "Diagnosis", "Discovery",
                "Doctor", "DSUService", "Host", "Input", "Link", "Motion", "Pairing", "Phones", "Posix",
                "Profiles", "Recording", "Relay", "RelayControl", "Remote", "Store", "Tokens", "WebService",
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
        tests("Compatibility", ["Relay", "Wire"]),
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
