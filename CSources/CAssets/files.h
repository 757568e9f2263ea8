// Every file of Sources/Web. To add one, add its pair of lines.
FILE_NAMED("action-picker.js")
#embed "../../Sources/Web/action-picker.js"
FILE_NAMED("actions.js")
#embed "../../Sources/Web/actions.js"
FILE_NAMED("analogue.js")
#embed "../../Sources/Web/analogue.js"
FILE_NAMED("arranger.js")
#embed "../../Sources/Web/arranger.js"
FILE_NAMED("attitude.js")
#embed "../../Sources/Web/attitude.js"
FILE_NAMED("base.css")
#embed "../../Sources/Web/base.css"
FILE_NAMED("calibration.js")
#embed "../../Sources/Web/calibration.js"
FILE_NAMED("control-form.js")
#embed "../../Sources/Web/control-form.js"
FILE_NAMED("control-row.js")
#embed "../../Sources/Web/control-row.js"
FILE_NAMED("controller.css")
#embed "../../Sources/Web/controller.css"
FILE_NAMED("controller.js")
#embed "../../Sources/Web/controller.js"
FILE_NAMED("dashboard.css")
#embed "../../Sources/Web/dashboard.css"
FILE_NAMED("dashboard.html")
#embed "../../Sources/Web/dashboard.html"
FILE_NAMED("dashboard.js")
#embed "../../Sources/Web/dashboard.js"
FILE_NAMED("device-row.js")
#embed "../../Sources/Web/device-row.js"
FILE_NAMED("dom.js")
#embed "../../Sources/Web/dom.js"
FILE_NAMED("editor.css")
#embed "../../Sources/Web/editor.css"
FILE_NAMED("editor.js")
#embed "../../Sources/Web/editor.js"
FILE_NAMED("edits.js")
#embed "../../Sources/Web/edits.js"
FILE_NAMED("fingers.js")
#embed "../../Sources/Web/fingers.js"
FILE_NAMED("font.js")
#embed "../../Sources/Web/font.js"
FILE_NAMED("forms.js")
#embed "../../Sources/Web/forms.js"
FILE_NAMED("frame.js")
#embed "../../Sources/Web/frame.js"
FILE_NAMED("garage.css")
#embed "../../Sources/Web/garage.css"
FILE_NAMED("garage.js")
#embed "../../Sources/Web/garage.js"
FILE_NAMED("grid.js")
#embed "../../Sources/Web/grid.js"
FILE_NAMED("host.js")
#embed "../../Sources/Web/host.js"
FILE_NAMED("icon.png")
#embed "../../Sources/Web/icon.png"
FILE_NAMED("icon.svg")
#embed "../../Sources/Web/icon.svg"
FILE_NAMED("index.html")
#embed "../../Sources/Web/index.html"
FILE_NAMED("invitation.js")
#embed "../../Sources/Web/invitation.js"
FILE_NAMED("latency-plot.js")
#embed "../../Sources/Web/latency-plot.js"
FILE_NAMED("link.js")
#embed "../../Sources/Web/link.js"
FILE_NAMED("manifest.webmanifest")
#embed "../../Sources/Web/manifest.webmanifest"
FILE_NAMED("motion.js")
#embed "../../Sources/Web/motion.js"
FILE_NAMED("phone.css")
#embed "../../Sources/Web/phone.css"
FILE_NAMED("phone.js")
#embed "../../Sources/Web/phone.js"
FILE_NAMED("play.js")
#embed "../../Sources/Web/play.js"
FILE_NAMED("player-card.js")
#embed "../../Sources/Web/player-card.js"
FILE_NAMED("player.js")
#embed "../../Sources/Web/player.js"
FILE_NAMED("popover.js")
#embed "../../Sources/Web/popover.js"
FILE_NAMED("profile-panel.js")
#embed "../../Sources/Web/profile-panel.js"
FILE_NAMED("relay-form.js")
#embed "../../Sources/Web/relay-form.js"
FILE_NAMED("rumble.js")
#embed "../../Sources/Web/rumble.js"
FILE_NAMED("sensors.js")
#embed "../../Sources/Web/sensors.js"
FILE_NAMED("services-audio.js")
#embed "../../Sources/Web/services-audio.js"
FILE_NAMED("services-handlers.js")
#embed "../../Sources/Web/services-handlers.js"
FILE_NAMED("services-sheet.js")
#embed "../../Sources/Web/services-sheet.js"
FILE_NAMED("services.css")
#embed "../../Sources/Web/services.css"
FILE_NAMED("services.js")
#embed "../../Sources/Web/services.js"
FILE_NAMED("session.js")
#embed "../../Sources/Web/session.js"
FILE_NAMED("settings-form.js")
#embed "../../Sources/Web/settings-form.js"
FILE_NAMED("taps.js")
#embed "../../Sources/Web/taps.js"
FILE_NAMED("transport.js")
#embed "../../Sources/Web/transport.js"
FILE_NAMED("trigger.js")
#embed "../../Sources/Web/trigger.js"
FILE_NAMED("wake-lock.js")
#embed "../../Sources/Web/wake-lock.js"
FILE_NAMED("widgets.js")
#embed "../../Sources/Web/widgets.js"
