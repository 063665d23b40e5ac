#include "formats/core/cursor.hpp"
#include "fs/views.hpp"
#include "tests/fixtures/oodle_examples.hpp"
#include "tests/fixtures/pack.hpp"
#include "tests/fuzz/target.hpp"

namespace mipfs::fuzz {
namespace {

using namespace testing;

/// The input is the decoded size in 32 bits, then the stream.
template <Codec Which>
bool decode_stream(Bytes input) {
  if (input.size() < 4) return false;
  // Past two of Oodle's blocks, nothing new happens.
  const size_t size = load<uint32_t>(input.data()) % (1 << 20);
  const Bytes packed = input.subspan(4);
  const CodecTraits& codec = traits_of(Which);

  ByteVector start(size / 2);
  const bool started = codec.decode_start != nullptr && codec.decode_start(packed, start);
  ByteVector first(size, 0x00);
  try {
    codec.decode(packed, first);
  } catch (const FormatError&) {
    return false;
  }
  ByteVector second(size, 0xFF);
  codec.decode(packed, second);
  insist(as_text(first) == as_text(second), "no byte depends on what the buffer held");
  insist(!started || as_text(first).starts_with(as_text(start)), "the start agrees with the whole");
  return true;
}

ByteVector stream_input(size_t size, Bytes packed) { return ByteWriter().u32(size).bytes(packed).take(); }

Inputs lzx_seeds() {
  Inputs seeds;
  Random random(1);
  for (const size_t size : {1U, 40U, 700U, 5000U, 70'000U}) {
    seeds.push_back(stream_input(size, pack(Codec::lzx, repetitive(random, size, 4))));
  }
  return seeds;
}

Inputs oodle_seeds() {
  Inputs seeds;
  for (const OodleExample& example : oodle_examples()) {
    seeds.push_back(stream_input(example.plain.size(), example.stream));
  }
  return seeds;
}

/// In the order of an input's fields.
ByteWriter describe(const TextureInfo& info, bool flip) {
  ByteWriter out;
  out.u8(static_cast<uint8_t>(info.dxgi)).u16(info.width).u16(info.height).u8(info.mips);
  out.u8(static_cast<uint8_t>(info.shape)).u8(info.layers).u8(info.depth).bytes(object_bytes(info.swizzle));
  out.u8(flip ? 1 : 0);
  return out;
}

/// The input describes a texture, and the rest of it is repeated to make the pixels.
bool read_views(Bytes input) {
  Cursor in(input, "the input");
  TextureInfo info;
  ViewOptions options;
  try {
    info = {Dxgi{in.u8()}, in.u16(), in.u16(), in.u8(), Shape{in.u8()}, in.u8(), in.u8()};
    for (Pick& pick : info.swizzle) pick = Pick{in.u8()};
    options.flip = (in.u8() & 1) != 0;
    info.check();
  } catch (const FormatError&) {
    return false;
  }
  const Bytes pattern = in.bytes(in.remaining());
  if (pattern.empty() || uint64_t{info.width} * info.height * info.depth * info.layers > 4096) return false;
  ByteWriter pixels;
  while (pixels.size() < info.total_bytes()) {
    pixels.bytes(pattern.first(std::min(pattern.size(), info.total_bytes() - pixels.size())));
  }

  const Texture texture{info, memory_source(pixels.take())};
  for (const View& view : views()) {
    if (!view.shows(info)) continue;
    const uint32_t part = pattern[0] % std::max(1U, view.parts(info));
    const SourcePtr file = view.open(texture, part, options);
    insist(file->size() == view.size(info, part, options), "sizes are exact");
    read_twice(*file);
  }
  return true;
}

Inputs texture_seeds() {
  Inputs seeds;
  Random random(1);
  for (const PixelFormat& format : pixel_formats()) {
    const Dxgi dxgi = format.dxgi;
    for (const TextureInfo& info :
         {TextureInfo{dxgi, 13, 6, 2}, TextureInfo{dxgi, 261, 2}, TextureInfo{dxgi, 4, 4, 3, Shape::cube, 6},
          TextureInfo{dxgi, 5, 4, 2, Shape::volume, 1, 3, {Pick::alpha, Pick::one, Pick::zero, Pick::red}}}) {
      seeds.push_back(describe(info, info.mips == 2).bytes(noise(random, 128)).take());
    }
  }
  return seeds;
}

}  // namespace

std::vector<Target> decoder_targets() {
  return {{"lzx", decode_stream<Codec::lzx>, lzx_seeds},
          {"oodle", decode_stream<Codec::oodle>, oodle_seeds},
          {"pixels", read_views, texture_seeds}};
}

}  // namespace mipfs::fuzz
