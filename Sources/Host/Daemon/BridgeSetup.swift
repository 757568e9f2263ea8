import Access
import Commands
import EventLoop
import PhoneServices
import Store

/// The ways in for scripts, and the way out to the phones.
func makeBridge(
    database: Database, devices: DeviceService, followers: Followers, loop: Loop, log: Log
) throws -> (tokens: TokenService, phones: PhoneTasks) {
    let tokens = try TokenService(
        database: database, log: { log.write($0) },
        onRevoke: { if $0.rights.allow(.admin) { devices.distrust($0.id) } })
    let phones = PhoneTasks(devices: devices) { id in
        (devices.device(id)?.rights ?? tokens.token(id)?.rights ?? []).allow(.admin)
    } send: { page, event, json in
        loop.post { followers.web?.send(event, json, to: page) }
    }
    return (tokens, phones)
}
