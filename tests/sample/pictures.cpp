#include "tests/sample/pictures.hpp"

#include <cmath>
#include <numbers>

namespace mipfs::testing {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

constexpr Rgba black{0.05F, 0.05F, 0.06F, 1};
constexpr Rgba white{0.95F, 0.95F, 0.93F, 1};
constexpr Rgba red{0.85F, 0.1F, 0.1F, 1};
constexpr Rgba yellow{1, 0.82F, 0.15F, 1};
constexpr Rgba navy{0.07F, 0.15F, 0.42F, 1};
constexpr Rgba steel{0.78F, 0.8F, 0.84F, 1};

/// How much of a pixel is covered, at this distance outside a shape's edge.
float inside(float distance) { return ramp(0.002F, -0.002F, distance); }

/// Black where it is clear, as a thumbnail shows it.
Rgba cut_out(const Rgba& colour, float cover) { return mix({}, colour, cover); }

struct Polar {
  Polar(float u, float v)
      : radius(std::hypot(u - 0.5F, v - 0.5F)), turns(std::atan2(u - 0.5F, 0.5F - v) / turn) {}

  /// The distance to the nearest of `count` evenly spaced spokes, the first of which points up.
  float to_spoke(float count) const { return from_whole(turns * count) / count * turn * radius; }

  float radius;
  float turns;  ///< clockwise from the top, from -0.5 to 0.5
};

using Vector = std::array<float, 3>;

Vector unit(const Vector& v) {
  const float length = std::hypot(v[0], v[1], v[2]);
  return {v[0] / length, v[1] / length, v[2] / length};
}

/// 1 on a block of the tread, and 0 in a groove.
float tread_height(float u, float v) {
  const float across = std::abs(u - 0.5F);
  const float channel = std::min(std::abs(across - 0.09F), std::abs(across - 0.29F));
  return ramp(0.008F, 0.035F, channel) * ramp(0.04F, 0.2F, from_whole(6 * v + 4 * across));
}

Rgba sky_towards(const Vector& direction, float sun_height) {
  const auto [x, y, z] = unit(direction);
  const Vector sun = unit({0.3F, sun_height, 1});
  const float from_sun = std::hypot(x - sun[0], y - sun[1], z - sun[2]);
  const float day = ramp(0.1F, 0.6F, sun_height);
  const Rgba horizon = mix({1.6F, 0.4F, 0.08F, 1}, {0.7F, 0.9F, 1.2F, 1}, day);
  const Rgba zenith = mix({0.03F, 0.04F, 0.2F, 1}, {0.04F, 0.18F, 0.8F, 1}, day);
  const float up = std::max(y, 0.0F);

  Rgba colour = mix(zenith, horizon, std::exp(-6 * up));
  const float cloud = ramp(0.5F, 0.8F, clouds(2 * x / (up + 0.15F), 2 * z / (up + 0.15F), 5));
  colour = mix(colour, mix({0.9F, 0.25F, 0.2F, 1}, {2, 2, 2, 1}, day), cloud);
  colour = mix(colour, {6, 4, 1.6F, 1}, std::exp(-14 * from_sun));
  colour = mix(colour, {400, 340, 240, 1}, inside(from_sun - 0.035F));
  const float ridge = 0.25F * clouds(3 * x, 3 * z, 5) - 0.08F;
  const Rgba land = mix(mix({0.008F, 0.006F, 0.015F, 1}, {0.02F, 0.07F, 0.02F, 1}, day), horizon,
                        0.08F * ramp(-0.3F, 0.1F, y));
  return mix(colour, land, inside(y - ridge));
}

}  // namespace

Painter car_paint(const Rgba& body, const Rgba& stripes) {
  return [=](float u, float v) {
    const float across = std::abs(u - 0.5F);
    const float stripe =
        inside(std::min(std::abs(across - 0.085F) - 0.06F, std::abs(across - 0.175F) - 0.007F));
    const float flakes = 0.16F * clouds(300 * u, 300 * v, 1);
    return shade(mix(body, stripes, stripe), 0.75F + flakes + 0.15F * std::sin(turn * (v + 0.3F * u)));
  };
}

Rgba carbon_weave(float u, float v) {
  const float x = 16 * u;
  const float y = 16 * v;
  const bool upright = static_cast<int>(std::floor(x) + std::floor(y)) % 4 < 2;
  const float across = upright ? x : y;
  const float fibres = clouds(14 * across, upright ? y : x, 1);
  return shade(steel, (upright ? 0.42F : 0.22F) *
                          (0.3F + 0.3F * fibres + 0.6F * std::sin(turn / 2 * from_whole(across))));
}

Rgba wheel(float u, float v) {
  const Polar at(u, v);
  Rgba colour =
      mix(black, shade(steel, 0.3F + 0.1F * clouds(200 * at.radius, 0, 1)), inside(at.radius - 0.29F));
  colour = mix(colour, red,
               inside(std::abs(at.radius - 0.27F) - 0.05F) * inside(std::abs(at.turns - 0.3F) - 0.08F));
  const float spokes = std::abs(at.to_spoke(5) - 0.01F - 0.08F * at.radius) - 0.014F;
  const float metal = std::min({spokes, at.radius - 0.09F, 0.36F - at.radius});
  colour = mix(colour, shade(steel, 0.7F + 0.35F * ramp(0, -0.014F, metal) - 0.2F * v), inside(metal));
  colour = mix(colour, yellow, inside(at.radius - 0.04F));
  colour = mix(colour, shade(steel, 0.16F + 0.08F * std::sin(35 * at.radius)), inside(0.39F - at.radius));
  return cut_out(colour, inside(at.radius - 0.49F));
}

Rgba dial(float u, float v) {
  const Polar at(u, v);
  const float minor = std::max(at.to_spoke(60) - 0.003F, 0.39F - at.radius);
  const float major = std::max(at.to_spoke(12) - 0.008F, 0.33F - at.radius);
  const float ticks = std::max({std::min(minor, major), at.radius - 0.43F, std::abs(at.turns) - 0.34F});
  Rgba colour =
      mix(mix(navy, black, ramp(0, 0.4F, at.radius)), at.turns > 0.16F ? red : white, inside(ticks));
  const float needle = std::abs(at.turns - 0.11F) * turn * at.radius - 0.016F + 0.035F * at.radius;
  colour = mix(colour, yellow, inside(std::max(needle, at.radius - 0.37F)));
  return cut_out(
      mix(colour, shade(steel, 1.1F - 0.6F * v), inside(std::min(at.radius - 0.04F, 0.46F - at.radius))),
      inside(at.radius - 0.49F));
}

Rgba tyre_occlusion(float u, float v) { return shade(white, 0.15F + 0.85F * tread_height(u, v)); }

Rgba tyre_normals(float u, float v) {
  constexpr float step = 0.002F;
  const Vector normal = unit({tread_height(u - step, v) - tread_height(u + step, v),
                              tread_height(u, v - step) - tread_height(u, v + step), 0.2F});
  return {0.5F + normal[0] / 2, 0.5F + normal[1] / 2, 0.5F + normal[2] / 2, 1};
}

Rgba flames(float u, float v) {
  const float wave = v + 0.06F * u * std::sin(14 * u + 5 * v);
  const float reach = 0.98F - 1.3F * std::abs(v - 0.5F) - 0.6F * std::sqrt(from_whole(7 * wave + 0.5F));
  const float heat = reach - u;
  return cut_out(mix(red, yellow, ramp(0, 0.35F, heat)), ramp(0, 0.008F, heat));
}

Rgba chequered_flag(float u, float v) {
  const float y = v + 0.05F * std::sin(9 * u);
  const float square = ramp(-0.05F, 0.05F, std::sin(turn * 5 * u) * std::sin(turn * 5 * y));
  const Rgba cloth = shade(mix(shade(white, 0.14F), white, square), 0.85F + 0.15F * std::cos(9 * u));
  return cut_out(cloth, inside(std::max(std::abs(u - 0.5F) - 0.4F, std::abs(y - 0.5F) - 0.3F)));
}

Rgba star_roundel(float u, float v) {
  const Polar at(u, v);
  // Each edge of a five-pointed star leans a twentieth of a turn from the line to its tip.
  const float edge = at.radius * std::sin(turn * (from_whole(5 * at.turns) / 5 + 0.05F)) - 0.108F;
  const Rgba ground = mix(yellow, black, inside(at.radius - 0.43F));
  return cut_out(mix(ground, yellow, inside(edge)), inside(at.radius - 0.48F));
}

Rgba sunset_badge(float u, float v) {
  const float slit = 0.9F * (v - 0.42F) - from_whole(12 * v);
  return cut_out(mix(yellow, {0.9F, 0.05F, 0.55F, 1}, ramp(0.05F, 0.9F, v)),
                 inside(std::max(Polar(u, v).radius - 0.46F, slit / 12)));
}

Rgba road(float u, float v) {
  const float across = std::abs(u - 0.5F);
  const float wear = 0.05F * std::cos(turn * 4.5F * across);
  const Rgba asphalt =
      shade(steel, 0.16F + wear / 2 + 0.12F * clouds(5 * u, 3 * v, 4) + 0.16F * clouds(220 * u, 220 * v, 2));
  const float paint_left = ramp(0.15F, 0.4F, clouds(60 * u, 40 * v, 3));
  const float dashes = inside(across - 0.014F) * inside(0.2F - from_whole(2 * v));
  return mix(mix(asphalt, yellow, dashes * paint_left), white,
             inside(std::abs(across - 0.44F) - 0.012F) * paint_left);
}

Rgba kerb(float u, float v) {
  const Rgba paint = mix(red, white, ramp(0.245F, 0.255F, from_whole(2 * v + 0.5F * u)));
  const float rubber = ramp(0.5F, 0.9F, clouds(24 * u, 1.5F * v, 4));
  return shade(mix(paint, black, 0.7F * rubber), 0.85F + 0.15F * clouds(150 * u, 150 * v, 2));
}

Rgba cobbles(float u, float v) {
  const float y = 8 * v + 0.15F * clouds(12 * u, 12 * v, 2);
  const float x = 6 * u + 0.5F * std::floor(y) + 0.15F * clouds(12 * v, 12 * u, 2);
  const float dome = std::sqrt(4 * from_whole(x) * from_whole(y));
  const Rgba stone =
      mix({0.62F, 0.45F, 0.34F, 1}, {0.52F, 0.55F, 0.6F, 1}, clouds(std::floor(x), std::floor(y), 1));
  const Rgba moss{0.13F, 0.17F, 0.09F, 1};
  return shade(mix(moss, stone, ramp(0.1F, 0.45F, dome)),
               0.65F + 0.2F * dome + 0.35F * clouds(70 * u, 70 * v, 3));
}

std::vector<Painter> sky(float sun_height) {
  std::vector<Painter> faces;
  faces.reserve(6);
  for (size_t face = 0; face < 6; ++face) {
    faces.emplace_back([=](float u, float v) {
      const float s = 2 * u - 1;
      const float t = 2 * v - 1;
      // In DDS order: +X, -X, +Y, -Y, +Z, -Z.
      const std::array<Vector, 6> directions{
          {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
      return sky_towards(directions.at(face), sun_height);
    });
  }
  return faces;
}

}  // namespace mipfs::testing
