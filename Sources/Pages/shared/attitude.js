// Rotations. Axes: x to the right, y to the top, z out of the glass. A quaternion is [w, x, y, z].

export const DEGREE = Math.PI / 180;

/**
 * @param {number[]} first
 * @param {number[]} second
 */
function multiply([a, b, c, d], [w, x, y, z]) {
  return [
    a * w - b * x - c * y - d * z,
    a * x + b * w + c * z - d * y,
    a * y - b * z + c * w + d * x,
    a * z + b * y - c * x + d * w,
  ];
}

/**
 * @param {"x" | "y" | "z"} axis
 * @param {number} degrees
 */
function about(axis, degrees) {
  const quaternion = [Math.cos((degrees * DEGREE) / 2), 0, 0, 0];
  quaternion["wxyz".indexOf(axis)] = Math.sin((degrees * DEGREE) / 2);
  return quaternion;
}

/**
 * From the three angles of `deviceorientation`, in degrees.
 * @param {number} alpha
 * @param {number} beta
 * @param {number} gamma
 */
export function attitudeFromAngles(alpha, beta, gamma) {
  return multiply(multiply(about("z", alpha), about("x", beta)), about("y", gamma));
}

/**
 * Sensors are fixed to the casing, but it is the top of the picture that points at the screen.
 * @param {number[]} attitude
 * @param {number} quarterTurns How far the casing is turned anticlockwise from upright.
 */
export function attitudeOfPicture(attitude, quarterTurns) {
  return multiply(attitude, about("z", -90 * quarterTurns));
}

/**
 * @param {number[]} vector In the casing's axes.
 * @param {number} quarterTurns
 */
export function vectorInPicture([x, y, z], quarterTurns) {
  return [
    [x, y, z],
    [-y, x, z],
    [-x, -y, z],
    [y, -x, z],
  ][quarterTurns];
}

/**
 * The unit vector to the sky, in the phone's axes.
 * @param {number[]} attitude
 */
export function upward([w, x, y, z]) {
  return [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)];
}
