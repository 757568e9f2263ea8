// Pairs with the link that it is given, turns a little to the right, and clicks.
import Glibc
import Remote

let remote = RemoteControl(name: "Wave")
do { try remote.connect(link: CommandLine.arguments.last ?? "") } catch {
    print(error)
    exit(2)
}

waiting: for await state in remote.states {
    switch state {
    case .connected: break waiting
    case .noService(let problem), .disconnected(let problem):
        print(problem)
        exit(problem.kind == .notPaired ? 5 : 3)
    default: continue
    }
}

for step in 0...20 {
    remote.move(RemoteControl.Sample(yaw: -0.005 * Double(step)))
    try await Task.sleep(for: .milliseconds(10))
}
remote.press(.a)
remote.release(.a)
await remote.leaveAndWait()
