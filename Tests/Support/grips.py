"""How people hold a phone."""

import math

# Safari on an iPhone has neither full screen nor an orientation lock.
LIKE_AN_IPHONE = """Object.defineProperty(document, "fullscreenEnabled", {value: undefined});
delete Element.prototype.requestFullscreen;
if (window.ScreenOrientation) delete ScreenOrientation.prototype.lock;"""


def sideways(lean, turned=0, quarter_turns=1):
    """The casing's angles in degrees, when it is raised from flat by `lean` and `turned` clockwise."""
    lean, spin = math.radians(lean), math.radians(90 * quarter_turns - turned)
    x, y, z = math.sin(lean) * math.sin(spin), math.sin(lean) * math.cos(spin), math.cos(lean)
    angles = {
        "yaw": math.atan2(math.sin(spin), z * math.cos(spin)),
        "pitch": math.asin(y),
        "roll": math.atan2(-x, z),
    }
    return {name: round(math.degrees(angle), 6) for name, angle in angles.items()}
