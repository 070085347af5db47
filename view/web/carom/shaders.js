// GLSL. Points are relative to the eye, and colours are linear until display().

const head = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
`;

const air = `
uniform vec3 sunward, sunlight, zenith, horizon, ground;

vec3 sky(vec3 d) {
  vec3 tint = d.y > 0.0 ? mix(horizon, zenith, 1.0 - exp(-3.5 * d.y)) : mix(horizon, ground, 1.0 - exp(5.0 * d.y));
  return tint + sunlight * 0.05 * pow(max(dot(d, sunward), 0.0), 12.0);
}

// Jorge Jimenez's interleaved gradient noise.
float noise() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }

// Krzysztof Narkowicz's fit of the ACES curve, then gamma, dithered so that gradients show no bands.
vec3 display(vec3 c) {
  c *= 0.75;
  return pow(clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0), vec3(1.0 / 2.2)) + (noise() - 0.5) / 255.0;
}
`;

export const posesPerRow = 512;

const solidVertex = (/** @type {string} */ ending) => `${head}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
// One row of a Batch.
layout(location = 2) in vec4 place;  // within its body; its body's number
layout(location = 3) in vec4 turn;
layout(location = 4) in vec4 size;   // half extents; radius
layout(location = 5) in vec4 colour; // and opacity
layout(location = 6) in vec4 finish; // glow, gloss, grid, band
uniform sampler2D poses;
uniform mat4 toClip;
uniform vec3 eye;
uniform float dimSleepers;
out vec3 point, localPoint, localNormal;
flat out vec4 rotation, extent, paint, surface;

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
  int number = int(place.w);
  ivec2 texel = ivec2(number % ${posesPerRow} * 2, number / ${posesPerRow});
  vec4 origin = texelFetch(poses, texel, 0), q = texelFetch(poses, texel + ivec2(1, 0), 0);
  vec3 local = position * size.xyz + normal * size.w;
  vec3 p = (origin.xyz - eye) + rotate(q, place.xyz + rotate(turn, local));
  gl_Position = origin.w < 0.0 ? vec4(2, 2, 2, 1) : toClip * vec4(p, 1);
  ${ending}
}`;

export const depth = [solidVertex(""), `${head}void main() {}`];

export const solid = [solidVertex(`
  point = p, localPoint = local, localNormal = normal, extent = size, paint = colour, surface = finish;
  rotation = vec4(q.w * turn.xyz + turn.w * q.xyz + cross(q.xyz, turn.xyz), q.w * turn.w - dot(q.xyz, turn.xyz));
  if (origin.w * dimSleepers > 0.0 && finish.z == 0.0) paint.rgb = vec3(0.035, 0.06, 0.17);
`), `${head}${air}
uniform sampler2DShadow sunDepth, skyDepth;
uniform mat4 toSun, toSky;
uniform vec3 skylight, bounce;
uniform float span, haze; // half the width of the depth maps; the distance at which the air hides things
uniform int form;         // 0 pill, 1 box, 2 flat mesh, 3 smooth mesh
in vec3 point, localPoint, localNormal;
flat in vec4 rotation, extent, paint, surface;
out vec4 pixel;

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// The share of a disc about p, lying across n, that a depth map's light reaches. Beyond the map all is lit.
float reached(sampler2DShadow map, mat4 toMap, vec3 p, vec3 n, float radius) {
  vec3 u = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))) * radius;
  vec3 centre = (toMap * vec4(p, 1)).xyz, du = mat3(toMap) * u, dv = mat3(toMap) * cross(n, u);
  float start = noise(), sum = 0.0;
  vec2 spoke = vec2(cos(start * 6.2832), sin(start * 6.2832));
  for (float i = 0.0; i < 12.0; i++) {
    spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke; // the golden angle
    sum += textureLod(map, (centre + (du * spoke.x + dv * spoke.y) * sqrt((i + 0.5) / 12.0)) * 0.5 + 0.5, 0.0);
  }
  return mix(sum / 12.0, 1.0, smoothstep(0.85, 1.0, max(max(abs(centre.x), abs(centre.y)), abs(centre.z))));
}

// Lines at whole numbers, which fade out before they would shimmer.
float lines(vec3 p, vec3 n) {
  vec3 step = fwidth(p) + 1e-6, line = clamp(1.0 - abs(fract(p + 0.5) - 0.5) / max(step * 1.1, 0.008), 0.0, 1.0);
  line *= (1.0 - smoothstep(0.05, 0.25, step)) * (1.0 - smoothstep(0.6, 0.75, abs(n)));
  return max(line.x, max(line.y, line.z));
}

void main() {
  vec3 toEye = normalize(-point), albedo = paint.rgb, facet = normalize(cross(dFdx(localPoint), dFdy(localPoint)));
  vec3 local = form == 2 ? facet : normalize(localNormal) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 face = rotate(rotation, local), pixelSize = fwidth(localPoint) + 1e-7;
  float grid = surface.z > 0.0 ? 0.16 * lines(localPoint / surface.z, local) + 0.2 * lines(localPoint / (5.0 * surface.z), local) : 0.0;
  float edge = 0.0;
  if (form == 1) { // a bevel, made of normals alone
    float bevel = min(min(extent.x, min(extent.y, extent.z)) * 0.12, 0.05);
    vec3 inset = extent.xyz - abs(localPoint), aside = 1.0 - abs(local);
    vec3 bend = clamp(1.0 - inset / max(pixelSize, bevel), 0.0, 1.0) * min(bevel / pixelSize, 1.0) * aside;
    vec3 rim = clamp(1.5 - inset / pixelSize, 0.0, 1.0) * aside;
    local = normalize(local + sign(localPoint) * bend);
    edge = max(rim.x, max(rim.y, rim.z));
  } else if (form == 0) {
    float band = clamp((extent.w * 0.16 - abs(extent.y > 0.0 ? localPoint.y : localPoint.x)) / length(pixelSize) + 0.5, 0.0, 1.0);
    albedo = mix(albedo, vec3(0.8), band * surface.w * 0.6);
  }
  albedo *= 1.0 + grid * 1.6;

  vec3 n = rotate(rotation, local);
  float facing = max(dot(n, toEye), 0.0), gloss = surface.y, grazing = pow(1.0 - facing, 4.0);
  float sun = max(dot(n, sunward), 0.0), open = 1.0;
  if (paint.a >= 1.0) {
    if (sun > 0.0) sun *= reached(sunDepth, toSun, point + face * span * 0.0025, face, span * 0.0035);
    open = reached(skyDepth, toSky, point + face * span * 0.016, vec3(0, 1, 0), span * 0.018 * (1.0 - 0.5 * abs(face.y) * length(face.xz)));
  }
  float sharpness = exp2(3.0 + 6.0 * gloss);
  float highlight = pow(max(dot(n, normalize(sunward + toEye)), 0.0), sharpness) * (sharpness + 8.0) * 0.005;
  vec3 ambient = mix(bounce, skylight, n.y * 0.5 + 0.5) * mix(0.42, 1.0, open);
  vec3 c = albedo * (sunlight * sun * mix(0.8, 1.0, open) + ambient) + sunlight * sun * highlight;
  c += mix(sky(reflect(-toEye, n)), skylight, 0.4) * (0.03 + 0.6 * grazing) * gloss * open;
  c += paint.rgb * surface.x * (1.2 + 1.8 * facing);

  float opacity = paint.a;
  if (opacity < 1.0) {
    float outline = form == 0 ? pow(1.0 - facing, 2.5) : edge;
    c = mix(c, paint.rgb * 1.6 + 0.08, outline);
    opacity = min(opacity + 0.45 * outline, 1.0);
  }
  float far = length(point) / haze;
  pixel = vec4(display(mix(sky(-toEye), c, exp(-far * far))), 1) * opacity;
}`];

export const backdrop = [`${head}
uniform vec3 right, up, ahead;
out vec3 direction;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  direction = ahead + right * corner.x + up * corner.y;
  gl_Position = vec4(corner, 1, 1);
}`, `${head}${air}
in vec3 direction;
out vec4 pixel;

void main() { pixel = vec4(display(sky(normalize(direction))), 1); }`];

export const stroke = [`${head}
// One row of a Painter's strokes.
layout(location = 2) in vec4 from;   // and opacity
layout(location = 3) in vec4 to;
layout(location = 4) in vec4 colour; // and whether it glows
layout(location = 5) in vec4 pen;    // pixels, metres, whether its ends are round
uniform mat4 toClip;
uniform vec3 eye;
uniform vec2 canvas;              // half its size, in its own pixels
uniform float near, focus, ratio; // the focal length, and a CSS pixel, in those
out vec4 spot;                    // pixels along and across, the radius, the opacity
flat out vec4 ink;
flat out float span;

void main() {
  vec4 a = toClip * vec4(from.xyz - eye, 1), b = toClip * vec4(to.xyz - eye, 1);
  float front = near * 1.05;
  if (max(a.w, b.w) <= front) {
    gl_Position = vec4(2, 2, 2, 1);
    return;
  }
  if (a.w < front) a = mix(a, b, (front - a.w) / (b.w - a.w));
  if (b.w < front) b = mix(b, a, (front - b.w) / (a.w - b.w));
  bool last = gl_VertexID > 1;
  vec4 end = last ? b : a;
  vec2 along = (b.xy / b.w - a.xy / a.w) * canvas;
  span = length(along);
  along = span > 1e-3 ? along / span : vec2(1, 0);
  float radius = 0.5 * max(pen.x * ratio, pen.y * focus / end.w);
  vec2 offset = vec2((last ? 1.0 : -1.0) * pen.z, (gl_VertexID & 1) * 2 - 1) * (radius + 1.0);
  // It is drawn a little nearer than it is, so that it shows on the surface that it lies on.
  float depth = max(end.w * 0.997 - pen.y * 0.5, front);
  gl_Position = vec4(end.xy / end.w + (along * offset.x + vec2(-along.y, along.x) * offset.y) / canvas, 1.0 - 2.0 * near / depth, 1);
  spot = vec4(offset.x + (last ? span : 0.0), offset.y, radius, last ? to.w : from.w);
  ink = colour;
}`, `${head}
in vec4 spot;
flat in vec4 ink;
flat in float span;
out vec4 pixel;

void main() {
  float away = length(vec2(spot.x - clamp(spot.x, 0.0, span), spot.y)), soft = max(1.0 - away / (spot.z + 1.0), 0.0);
  soft *= soft;
  pixel = spot.w * (ink.a > 0.0 ? vec4(ink.rgb * soft * 1.3 + 0.45 * soft * soft * soft, soft * 0.25) : vec4(ink.rgb, 1) * clamp(spot.z + 0.5 - away, 0.0, 1.0));
}`];
