#include "tests/sample/canvas.hpp"

#include <cmath>

namespace mipfs::testing {
namespace {

FloatPicture render(const Painter& painter, uint32_t width, uint32_t height) {
  const auto centre = [](uint32_t at, uint32_t size) {
    return (static_cast<float>(at) + 0.5F) / static_cast<float>(size);
  };
  FloatPicture picture{width, height, {}};
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x)
      picture.pixels.push_back(painter(centre(x, width), centre(y, height)));
  }
  return picture;
}

FloatPicture halved(const FloatPicture& large) {
  const auto at = [&](uint32_t x, uint32_t y) {
    return large.pixels[size_t{std::min(y, large.height - 1)} * large.width + std::min(x, large.width - 1)];
  };
  const auto pair_at = [&](uint32_t x, uint32_t y) { return mix(at(x, y), at(x + 1, y), 0.5F); };
  FloatPicture small{std::max(1U, large.width / 2), std::max(1U, large.height / 2), {}};
  for (uint32_t y = 0; y < small.height; ++y) {
    for (uint32_t x = 0; x < small.width; ++x) {
      small.pixels.push_back(mix(pair_at(2 * x, 2 * y), pair_at(2 * x, 2 * y + 1), 0.5F));
    }
  }
  return small;
}

/// A fixed, random-looking number from 0 to 1 for each point with whole coordinates.
float lattice(float x, float y) {
  const auto bits = [](float whole) { return static_cast<uint32_t>(static_cast<int32_t>(whole)); };
  uint32_t hash = bits(x) * 0x9E3779B1 + bits(y) * 0x7FEB352D;
  for (int round = 0; round < 2; ++round) hash = (hash ^ hash >> 15) * 0x2C1B3C6D;
  return static_cast<float>(hash >> 8) * 0x1p-24F;
}

float smooth_noise(float x, float y) {
  const float left = std::floor(x);
  const float top = std::floor(y);
  const auto row = [&](float at) {
    return std::lerp(lattice(left, at), lattice(left + 1, at), ramp(0, 1, x - left));
  };
  return std::lerp(row(top), row(top + 1), ramp(0, 1, y - top));
}

}  // namespace

MadeTexture paint(Dxgi dxgi, uint32_t width, uint32_t height, const std::vector<Painter>& layers) {
  const auto count = static_cast<uint32_t>(layers.size());
  MadeTexture texture{
      {dxgi, width, height, full_chain(width, height), count == 6 ? Shape::cube : Shape::flat, count}, {}};
  texture.info.check();
  for (const Painter& painter : layers) {
    FloatPicture picture = render(painter, width, height);
    for (uint32_t level = 0; level < texture.info.mips; ++level) {
      const ByteVector encoded = encode_picture(picture, dxgi);
      texture.pixels.insert(texture.pixels.end(), encoded.begin(), encoded.end());
      picture = halved(picture);
    }
  }
  return texture;
}

Rgba mix(const Rgba& from, const Rgba& to, float share) {
  Rgba mixed;
  std::ranges::transform(from, to, mixed.begin(), [&](float a, float b) { return a + (b - a) * share; });
  return mixed;
}

Rgba shade(const Rgba& colour, float light) {
  return {colour[0] * light, colour[1] * light, colour[2] * light, colour[3]};
}

float ramp(float from, float to, float value) {
  const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

float from_whole(float value) { return std::abs(value - std::round(value)); }

float clouds(float x, float y, int octaves) {
  const float coarse = smooth_noise(x, y);
  return octaves == 1 ? coarse : std::lerp(coarse, clouds(2 * x + 17, 2 * y + 5, octaves - 1), 0.45F);
}

}  // namespace mipfs::testing
