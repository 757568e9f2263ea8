import Arguments
import Basics
import Web

let webOptions = [
    Option(
        "--web-port", "N",
        help: "The TCP port of the pages (default \(Product.defaultPort); 0 picks a free one)"),
    Option("--cert", "FILE", help: "Your own PEM certificate chain, instead of the one the host makes"),
    Option("--key", "FILE", help: "The PEM key of --cert"),
    Option("--name", "HOST", help: "The name in links and the certificate (default: HOSTNAME.local)"),
    Option("--public", help: "Also serve peers outside private and local networks"),
    Option("--no-web", help: "Serve no pages, and open no TCP port"),
]

/// Nil for no web server.
func readWebOptions(_ given: Invocation, udpPort: UInt16) throws(Failure) -> WebOptions? {
    var options = WebOptions()
    options.port = try given.integer("--web-port", in: 0...UInt16.max) ?? (udpPort == 0 ? 0 : options.port)
    options.name = try given.value(
        "--name", expected: "a host name such as desk.example.org", WebOptions.hostName)
    options.isPublic = given.has("--public")
    switch (given.text("--cert"), given.text("--key")) {
    case (let chain?, let key?): options.certificate = (chain, key)
    case (nil, nil): break
    default: throw Failure(.badArguments, "--cert and --key go together. Give both, or neither.")
    }
    return given.has("--no-web") ? nil : options
}
