// Every file of Sources/Pages. To add one, add its pair of lines.
FILE_NAMED("dashboard/dashboard.css")
#embed "../../Sources/Pages/dashboard/dashboard.css"
FILE_NAMED("dashboard/dashboard.html")
#embed "../../Sources/Pages/dashboard/dashboard.html"
FILE_NAMED("dashboard/dashboard.js")
#embed "../../Sources/Pages/dashboard/dashboard.js"
FILE_NAMED("dashboard/device-row.js")
#embed "../../Sources/Pages/dashboard/device-row.js"
FILE_NAMED("dashboard/invitation.js")
#embed "../../Sources/Pages/dashboard/invitation.js"
FILE_NAMED("dashboard/latency-plot.js")
#embed "../../Sources/Pages/dashboard/latency-plot.js"
FILE_NAMED("dashboard/link-test.js")
#embed "../../Sources/Pages/dashboard/link-test.js"
FILE_NAMED("dashboard/player-card.js")
#embed "../../Sources/Pages/dashboard/player-card.js"
FILE_NAMED("dashboard/seats.js")
#embed "../../Sources/Pages/dashboard/seats.js"
FILE_NAMED("editor/action-chooser.js")
#embed "../../Sources/Pages/editor/action-chooser.js"
FILE_NAMED("editor/action-field.js")
#embed "../../Sources/Pages/editor/action-field.js"
FILE_NAMED("editor/arranger.js")
#embed "../../Sources/Pages/editor/arranger.js"
FILE_NAMED("editor/binding-form.js")
#embed "../../Sources/Pages/editor/binding-form.js"
FILE_NAMED("editor/binding-rules.js")
#embed "../../Sources/Pages/editor/binding-rules.js"
FILE_NAMED("editor/catalogue.js")
#embed "../../Sources/Pages/editor/catalogue.js"
FILE_NAMED("editor/control-form.js")
#embed "../../Sources/Pages/editor/control-form.js"
FILE_NAMED("editor/control-row.js")
#embed "../../Sources/Pages/editor/control-row.js"
FILE_NAMED("editor/editor.css")
#embed "../../Sources/Pages/editor/editor.css"
FILE_NAMED("editor/editor.js")
#embed "../../Sources/Pages/editor/editor.js"
FILE_NAMED("editor/edits.js")
#embed "../../Sources/Pages/editor/edits.js"
FILE_NAMED("editor/fields.js")
#embed "../../Sources/Pages/editor/fields.js"
FILE_NAMED("editor/file-form.js")
#embed "../../Sources/Pages/editor/file-form.js"
FILE_NAMED("editor/forms.js")
#embed "../../Sources/Pages/editor/forms.js"
FILE_NAMED("editor/grid.js")
#embed "../../Sources/Pages/editor/grid.js"
FILE_NAMED("editor/look-fields.js")
#embed "../../Sources/Pages/editor/look-fields.js"
FILE_NAMED("editor/popover.js")
#embed "../../Sources/Pages/editor/popover.js"
FILE_NAMED("editor/search.js")
#embed "../../Sources/Pages/editor/search.js"
FILE_NAMED("editor/settings-form.js")
#embed "../../Sources/Pages/editor/settings-form.js"
FILE_NAMED("editor/edit-screen.js")
#embed "../../Sources/Pages/editor/edit-screen.js"
FILE_NAMED("garage/garage.css")
#embed "../../Sources/Pages/garage/garage.css"
FILE_NAMED("garage/garage.js")
#embed "../../Sources/Pages/garage/garage.js"
FILE_NAMED("garage/relay-form.js")
#embed "../../Sources/Pages/garage/relay-form.js"
FILE_NAMED("garage/taps.js")
#embed "../../Sources/Pages/garage/taps.js"
FILE_NAMED("garage/trigger.js")
#embed "../../Sources/Pages/garage/trigger.js"
FILE_NAMED("phone/accidents.js")
#embed "../../Sources/Pages/phone/accidents.js"
FILE_NAMED("phone/calibration.js")
#embed "../../Sources/Pages/phone/calibration.js"
FILE_NAMED("phone/chooser.js")
#embed "../../Sources/Pages/phone/chooser.js"
FILE_NAMED("phone/clip-on.js")
#embed "../../Sources/Pages/phone/clip-on.js"
FILE_NAMED("phone/fingers.js")
#embed "../../Sources/Pages/phone/fingers.js"
FILE_NAMED("phone/gesture-sums.js")
#embed "../../Sources/Pages/phone/gesture-sums.js"
FILE_NAMED("phone/index.html")
#embed "../../Sources/Pages/phone/index.html"
FILE_NAMED("phone/keyboard.css")
#embed "../../Sources/Pages/phone/keyboard.css"
FILE_NAMED("phone/keyboard.js")
#embed "../../Sources/Pages/phone/keyboard.js"
FILE_NAMED("phone/mixer.js")
#embed "../../Sources/Pages/phone/mixer.js"
FILE_NAMED("phone/motion.js")
#embed "../../Sources/Pages/phone/motion.js"
FILE_NAMED("phone/new-address.js")
#embed "../../Sources/Pages/phone/new-address.js"
FILE_NAMED("phone/owner.js")
#embed "../../Sources/Pages/phone/owner.js"
FILE_NAMED("phone/pad-map.js")
#embed "../../Sources/Pages/phone/pad-map.js"
FILE_NAMED("phone/phone.css")
#embed "../../Sources/Pages/phone/phone.css"
FILE_NAMED("phone/phone.js")
#embed "../../Sources/Pages/phone/phone.js"
FILE_NAMED("phone/play.css")
#embed "../../Sources/Pages/phone/play.css"
FILE_NAMED("phone/pad-lights.js")
#embed "../../Sources/Pages/phone/pad-lights.js"
FILE_NAMED("phone/pad-records.js")
#embed "../../Sources/Pages/phone/pad-records.js"
FILE_NAMED("phone/pad-touchpad.js")
#embed "../../Sources/Pages/phone/pad-touchpad.js"
FILE_NAMED("phone/play.js")
#embed "../../Sources/Pages/phone/play.js"
FILE_NAMED("phone/player.js")
#embed "../../Sources/Pages/phone/player.js"
FILE_NAMED("phone/rotation.js")
#embed "../../Sources/Pages/phone/rotation.js"
FILE_NAMED("phone/rumble.js")
#embed "../../Sources/Pages/phone/rumble.js"
FILE_NAMED("phone/seat.js")
#embed "../../Sources/Pages/phone/seat.js"
FILE_NAMED("phone/sensors.js")
#embed "../../Sources/Pages/phone/sensors.js"
FILE_NAMED("phone/settings.js")
#embed "../../Sources/Pages/phone/settings.js"
FILE_NAMED("phone/stage.js")
#embed "../../Sources/Pages/phone/stage.js"
FILE_NAMED("phone/surface.js")
#embed "../../Sources/Pages/phone/surface.js"
FILE_NAMED("phone/switches.js")
#embed "../../Sources/Pages/phone/switches.js"
FILE_NAMED("phone/touchpad.js")
#embed "../../Sources/Pages/phone/touchpad.js"
FILE_NAMED("phone/typing.js")
#embed "../../Sources/Pages/phone/typing.js"
FILE_NAMED("phone/wake-lock.js")
#embed "../../Sources/Pages/phone/wake-lock.js"
FILE_NAMED("services/services-audio.js")
#embed "../../Sources/Pages/services/services-audio.js"
FILE_NAMED("services/services-handlers.js")
#embed "../../Sources/Pages/services/services-handlers.js"
FILE_NAMED("services/services-measure.js")
#embed "../../Sources/Pages/services/services-measure.js"
FILE_NAMED("services/services-sheet.js")
#embed "../../Sources/Pages/services/services-sheet.js"
FILE_NAMED("services/services.css")
#embed "../../Sources/Pages/services/services.css"
FILE_NAMED("services/services.js")
#embed "../../Sources/Pages/services/services.js"
FILE_NAMED("shared/actions.js")
#embed "../../Sources/Pages/shared/actions.js"
FILE_NAMED("shared/analogue.js")
#embed "../../Sources/Pages/shared/analogue.js"
FILE_NAMED("shared/attitude.js")
#embed "../../Sources/Pages/shared/attitude.js"
FILE_NAMED("shared/base.css")
#embed "../../Sources/Pages/shared/base.css"
FILE_NAMED("shared/bindings.js")
#embed "../../Sources/Pages/shared/bindings.js"
FILE_NAMED("shared/channel.js")
#embed "../../Sources/Pages/shared/channel.js"
FILE_NAMED("shared/connection.js")
#embed "../../Sources/Pages/shared/connection.js"
FILE_NAMED("shared/controller.css")
#embed "../../Sources/Pages/shared/controller.css"
FILE_NAMED("shared/controller.js")
#embed "../../Sources/Pages/shared/controller.js"
FILE_NAMED("shared/dom.js")
#embed "../../Sources/Pages/shared/dom.js"
FILE_NAMED("shared/font.js")
#embed "../../Sources/Pages/shared/font.js"
FILE_NAMED("shared/frame.js")
#embed "../../Sources/Pages/shared/frame.js"
FILE_NAMED("shared/host.js")
#embed "../../Sources/Pages/shared/host.js"
FILE_NAMED("shared/icon.png")
#embed "../../Sources/Pages/shared/icon.png"
FILE_NAMED("shared/icon.svg")
#embed "../../Sources/Pages/shared/icon.svg"
FILE_NAMED("shared/icons.js")
#embed "../../Sources/Pages/shared/icons.js"
FILE_NAMED("shared/layout.js")
#embed "../../Sources/Pages/shared/layout.js"
FILE_NAMED("shared/lost-host.js")
#embed "../../Sources/Pages/shared/lost-host.js"
FILE_NAMED("shared/manifest.webmanifest")
#embed "../../Sources/Pages/shared/manifest.webmanifest"
FILE_NAMED("shared/peer.js")
#embed "../../Sources/Pages/shared/peer.js"
FILE_NAMED("shared/profile-panel.js")
#embed "../../Sources/Pages/shared/profile-panel.js"
FILE_NAMED("shared/session.js")
#embed "../../Sources/Pages/shared/session.js"
FILE_NAMED("shared/transport.js")
#embed "../../Sources/Pages/shared/transport.js"
FILE_NAMED("shared/trust.css")
#embed "../../Sources/Pages/shared/trust.css"
FILE_NAMED("shared/trust.html")
#embed "../../Sources/Pages/shared/trust.html"
FILE_NAMED("shared/widgets.js")
#embed "../../Sources/Pages/shared/widgets.js"
