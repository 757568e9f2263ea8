import Commands
import Profiles
import Sessions
import Wire

extension Subject {
    static let profiles = Subject(name: "profiles", seeds: profileSeeds.map { Array($0.utf8) }) { input in
        guard let profile = try unlessRefused({ try Profile(file: input) }) else { return false }
        let layout = profile.layout
        try check(Profile(file: Array(profile.exported.utf8)) == profile, "An export imports as it was")
        try check(
            Profile(json: layout.json(for: [.admin])) == profile, "What the editor is given, it can save")

        var game = Game(layout)
        let controls = profile.controls.indices.prefix(Frame.listLimit).map(UInt8.init)
        let axes = controls.prefix(Frame.axisLimit).map { Frame.Axis(control: $0, x: .max, y: .min) }
        for step in frameSteps(mode: 0).dropFirst() { try game.play(frame: step) }
        try game.play(frame: Script.Step(action: 1, bytes: Frame().bytes(axes: axes, held: controls)))
        try game.finish()
        return true
    }

    private static let profileSeeds = [
        #"{"version":1,"name":"a","controls":[{"id":"A","label":"","action":"key_a + BTN_LEFT"}]}"#,
        #"""
        {"version":1,"name":"Zoë","columns":4,"rows":2,"controls":[
        {"id":"d","label":"\u00e9\n","action":"command:relay.pulse","arguments":{"a":[1.5,null,true,"x"]}},
        {"id":"s","label":"s","action":"stick:KEY_W,KEY_A,KEY_S,BTN_A","x":1,"y":"0","width":2,"height":1}]}
        """#,
        ##"""
        {"version":2,"name":"s","sideways":{"columns":8,"rows":3},"controls":[
        {"id":"A","label":"","action":"none","colour":"#F08","shape":"round","icon":"play"},
        {"id":"B","label":"","action":"none","sideways":{"x":1,"y":0,"width":2,"height":3}}]}
        """##,
        #"""
        {"version":2,"name":"b","controls":[{"id":"a","label":"","action":"layer:x+KEY_A","toggle":true,"turbo":9},
        {"id":"b","label":"","action":"BTN_SIDE+gyro","longPress":{"action":"scroll:up","ms":150},"shake":true,
        "doubleTap":"KEY_B","layers":{"x":{"action":"BTN_A","label":"A"}},"pad":"rt"},
        {"id":"c","label":"","action":"stick:mouse","speed":50,"curve":5,"deadZone":0,"touch":"clutch",
        "layers":{"x":"stick:flick"}}]}
        """#,
        #"""
        {"version":1,"name":"g","motion":{"mode":"gyro","gyroSensitivity":50,"countsPerTurn":1e6,
        "gyroAcceleration":10,"gyroAccelerationFrom":5,"gyroAccelerationTo":5,"gyroSmoothing":0,
        "tiltStick":"left","tiltRange":5,"tiltDeadZone":4,"tiltVertical":false},
        "controls":[{"id":"t","label":"","action":"trigger:left"},{"id":"u","label":"","action":"dpad"}]}
        """#,
        #"""
        {"version":1,"name":"p","motion":{"mode":"pointer","sensitivity":1,"pointerFilter":true,
        "pointerCutoff":1,"pointerBeta":0,"pointerWidth":1,"pointerHeight":170,"regionX":0.5,"regionY":0,
        "regionWidth":0.5,"regionHeight":1},"controls":[{"id":"t","label":"","action":"touchpad"}]}
        """#,
    ]
}
