/// The product name that goes with a device identifier.
func deviceKind(_ identifier: Int) -> String {
    products.lazy.compactMap { family in family.members[identifier].map { "\($0) \(family.name)" } }.first
        ?? "device of type \(identifier)"
}

private let products: [(name: String, members: [Int: String])] = [
    ("Brick", bricks), ("Brick 2.0", [18: "IMU"]), ("Bricklet", bricklets),
    ("Bricklet 2.0", secondBricklets), ("Bricklet 3.0", thirdBricklets),
]

private let bricks: [Int: String] = [
    11: "DC", 13: "Master", 14: "Servo", 15: "Stepper", 16: "IMU", 17: "RED", 19: "Silent Stepper",
    111: "HAT", 112: "HAT Zero", 113: "ESP32", 115: "ESP32 Ethernet",
]

private let bricklets: [Int: String] = [
    21: "Ambient Light", 23: "Current12", 24: "Current25", 25: "Distance IR", 26: "Dual Relay",
    27: "Humidity", 28: "IO-16", 29: "IO-4", 210: "Joystick", 211: "LCD 16x2", 212: "LCD 20x4",
    213: "Linear Poti", 214: "Piezo Buzzer", 215: "Rotary Poti", 216: "Temperature", 217: "Temperature IR",
    218: "Voltage", 219: "Analog In", 220: "Analog Out", 221: "Barometer", 222: "GPS",
    223: "Industrial Digital In 4", 224: "Industrial Digital Out 4", 225: "Industrial Quad Relay",
    226: "PTC", 227: "Voltage/Current", 228: "Industrial Dual 0-20mA", 229: "Distance US",
    230: "Dual Button", 231: "LED Strip", 232: "Moisture", 233: "Motion Detector", 234: "Multi Touch",
    235: "Remote Switch", 236: "Rotary Encoder", 237: "Segment Display 4x7", 238: "Sound Intensity",
    239: "Tilt", 240: "Hall Effect", 241: "Line", 242: "Piezo Speaker", 243: "Color",
    244: "Solid State Relay", 246: "NFC/RFID", 249: "Industrial Dual Analog In", 250: "Accelerometer",
    253: "Load Cell", 254: "RS232", 255: "Laser Range Finder", 258: "Industrial Analog Out",
    260: "Dust Detector", 262: "CO2", 263: "OLED 128x64", 264: "OLED 64x48", 265: "UV Light",
    266: "Thermocouple", 267: "Motorized Linear Poti", 268: "Real-Time Clock", 270: "CAN", 271: "RGB LED",
    272: "RGB LED Matrix", 277: "RS485", 278: "Thermal Imaging", 279: "XMC1400 Breakout",
    282: "RGB LED Button", 284: "Industrial Dual Relay", 285: "DMX", 286: "NFC", 288: "Outdoor Weather",
    290: "Sound Pressure Level", 293: "Industrial Counter", 297: "Air Quality", 298: "LCD 128x64",
    2110: "Particulate Matter", 2122: "Isolator", 2123: "One Wire", 2146: "E-Paper 296x128",
    2152: "Energy Monitor", 2153: "Compass", 2156: "Performance DC", 2162: "Industrial Dual AC Relay",
    2164: "Industrial PTC", 2174: "Industrial Dual AC In",
]

private let secondBricklets: [Int: String] = [
    251: "Analog In", 256: "Analog Out", 259: "Ambient Light", 276: "GPS", 283: "Humidity",
    289: "Remote Switch", 291: "Temperature IR", 292: "Motion Detector", 294: "Rotary Encoder",
    296: "Solid State Relay", 299: "Distance US", 2100: "Industrial Digital In 4", 2101: "PTC",
    2102: "Industrial Quad Relay", 2103: "LED Strip", 2104: "Load Cell", 2105: "Voltage/Current",
    2106: "Real-Time Clock", 2107: "CAN", 2108: "RS232", 2109: "Thermocouple", 2111: "IO-4",
    2112: "OLED 128x64", 2113: "Temperature", 2114: "IO-16", 2116: "Industrial Analog Out",
    2117: "Barometer", 2118: "UV Light", 2119: "Dual Button", 2120: "Industrial Dual 0-20mA",
    2121: "Industrial Dual Analog In", 2124: "Industrial Digital Out 4", 2125: "Distance IR",
    2127: "RGB LED", 2128: "Color", 2129: "Multi Touch", 2130: "Accelerometer", 2132: "Hall Effect",
    2137: "Segment Display 4x7", 2138: "Joystick", 2139: "Linear Poti", 2140: "Rotary Poti",
    2144: "Laser Range Finder", 2145: "Piezo Speaker", 2147: "CO2", 2157: "Servo", 2165: "DC",
    2166: "Silent Stepper",
]

private let thirdBricklets: [Int: String] = [
    295: "Analog In", 2115: "Analog Out", 2131: "Ambient Light", 2161: "IMU", 2171: "GPS",
]
