#include "formats/tiling/convert.hpp"

#include <algorithm>
#include <array>

namespace mipfs::tiling {
namespace {

constexpr uint32_t opaque_bgra(uint32_t red, uint32_t green, uint32_t blue) {
  return 0xFF000000 | red << 16 | green << 8 | blue;
}

constexpr uint32_t widen(uint32_t value, unsigned bits) {
  return value << (8 - bits) | value >> (2 * bits - 8);
}

constexpr uint16_t swap_16(uint16_t word) { return byte_swap(word); }
constexpr uint32_t swap_halves(uint32_t word) { return std::rotr(word, 16); }
constexpr uint16_t r5g5b5a1(uint16_t word) { return std::rotr(byte_swap(word), 1); }
constexpr uint16_t x1r5g5b5(uint16_t word) { return byte_swap(word) | 0x8000; }
constexpr uint32_t d24x8(uint32_t word) { return std::rotr(byte_swap(word), 8); }

constexpr uint32_t r6g5b5(uint16_t word) {
  const uint32_t pixel = byte_swap(word);
  return opaque_bgra(widen(pixel >> 10, 6), widen(pixel >> 5 & 31, 5), widen(pixel & 31, 5));
}

constexpr uint64_t b8r8g8r8(uint32_t word) {
  const auto [blue, first_red, green, second_red] = std::bit_cast<std::array<uint8_t, 4>>(word);
  return opaque_bgra(first_red, green, blue) | uint64_t{opaque_bgra(second_red, green, blue)} << 32;
}

constexpr uint64_t r8b8r8g8(uint32_t word) { return b8r8g8r8(swap_halves(byte_swap(word))); }

struct Converter {
  WordSizes sizes;
  /// Converts in place the stored words that lie at the end of `bytes`, which they then fill.
  void (*words)(MutableBytes bytes);
};

template <typename In, typename Out, Out (*Convert)(In)>
void convert_words(MutableBytes bytes) {
  const size_t count = bytes.size() / sizeof(Out);
  const uint8_t* from = bytes.last(count * sizeof(In)).data();
  size_t done = 0;
  // At -O2, GCC makes vector code only of loops whose length it knows.
  for (std::array<In, 16 / sizeof(In)> batch{}; done + batch.size() <= count; done += batch.size()) {
    batch = load<decltype(batch)>(from + done * sizeof(In));
#pragma GCC unroll 8
    for (size_t index = 0; index < batch.size(); ++index)
      store(&bytes[(done + index) * sizeof(Out)], Convert(batch[index]));
  }
  for (; done < count; ++done) store(&bytes[done * sizeof(Out)], Convert(load<In>(from + done * sizeof(In))));
}

template <typename In, auto Convert, typename Out = decltype(Convert(In{}))>
constexpr Converter converter{{sizeof(In), sizeof(Out)}, convert_words<In, Out, Convert>};

/// SSE2 cannot reverse four bytes in one step, and two vector passes beat one scalar pass.
void swap_32(MutableBytes bytes) {
  converter<uint16_t, swap_16>.words(bytes);
  converter<uint32_t, swap_halves>.words(bytes);
}

Converter converter_for(Conversion conversion) {
  switch (conversion) {
    case Conversion::none:
      break;
    case Conversion::swap_16:
      return converter<uint16_t, swap_16>;
    case Conversion::swap_32:
      return {{4, 4}, swap_32};
    case Conversion::swap_halves:
      return converter<uint32_t, swap_halves>;
    case Conversion::r5g5b5a1:
      return converter<uint16_t, r5g5b5a1>;
    case Conversion::x1r5g5b5:
      return converter<uint16_t, x1r5g5b5>;
    case Conversion::d24x8:
      return converter<uint32_t, d24x8>;
    case Conversion::r6g5b5:
      return converter<uint16_t, r6g5b5>;
    case Conversion::b8r8g8r8:
      return converter<uint32_t, b8r8g8r8>;
    case Conversion::r8b8r8g8:
      return converter<uint32_t, r8b8r8g8>;
  }
  return {};
}

class Converted final : public ByteSource {
 public:
  Converted(SourcePtr stored, Converter converter)
      : ByteSource(stored->size() / converter.sizes.stored * converter.sizes.converted),
        stored_(std::move(stored)),
        converter_(converter) {}

  void verify() const override { stored_->verify(); }
  void prepare() const override { stored_->prepare(); }
  void release() const override { stored_->release(); }

  std::string origin(uint64_t offset) const override {
    return stored_->origin(offset / converter_.sizes.converted * converter_.sizes.stored);
  }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    const size_t word = converter_.sizes.converted;
    while (!out.empty()) {
      const size_t skip = offset % word;
      size_t size = std::min(word - skip, out.size());
      if (size == word) {
        size = out.size() / word * word;
        read_words(offset / word, out.first(size));
      } else {
        std::array<uint8_t, sizeof(uint64_t)> cut_word{};
        read_words(offset / word, MutableBytes(cut_word).first(word));
        std::memcpy(out.data(), &cut_word.at(skip), size);
      }
      offset += size;
      out = out.subspan(size);
    }
  }

  void read_words(uint64_t first, MutableBytes out) const {
    const auto [stored, converted] = converter_.sizes;
    stored_->read(first * stored, out.last(out.size() / converted * stored));
    converter_.words(out);
  }

  SourcePtr stored_;
  Converter converter_;
};

}  // namespace

WordSizes word_sizes(Conversion conversion) { return converter_for(conversion).sizes; }

SourcePtr convert(SourcePtr stored, Conversion conversion) {
  if (conversion == Conversion::none) return stored;
  return std::make_shared<Converted>(std::move(stored), converter_for(conversion));
}

}  // namespace mipfs::tiling
